// Generated stand-ins for real corpora, and the same work at 1, 10 and 100 times the size.
#include <fmt/format.h>

#include "workloads/templates.h"

namespace assay::bench {
namespace {

// Records, as an API or an export has them.
Items orders() {
  const std::string line = R"({"sku":"%w-%x","quantity":%n,"price":%n.%m})";
  const std::string customer = R"("customer":{"name":"%w %w","email":"%w@example.com","member":%b})";
  return {R"({"type":"object","required":["id","status","customer","lines"],"additionalProperties":false,
              "properties":{
                "id":{"type":"integer","minimum":1},
                "status":{"enum":["open","paid","shipped","cancelled"]},
                "note":{"type":["string","null"],"maxLength":200},
                "customer":{"type":"object","required":["name"],"properties":{
                  "name":{"type":"string","minLength":1},"email":{"type":"string"},"member":{"type":"boolean"}}},
                "lines":{"type":"array","minItems":1,"items":{
                  "type":"object","required":["sku","quantity","price"],"properties":{
                    "sku":{"type":"string","pattern":"^[a-z]+-[0-9a-f]{4}$"},
                    "quantity":{"type":"integer","minimum":1},"price":{"type":"number","minimum":0}}}}}})",
          {R"({"id":%n%n,"status":"open",)" + customer + R"(,"lines":[)" + line + "]}",
           R"({"id":%n%n,"status":"shipped","note":"Leave the %w with the %w next to the %w.",)" + customer +
               R"(,"lines":[)" + repeat(line, 3) + "]}"},
          R"({"id":%n,"status":"lost",)" + customer + R"(,"lines":[)" + line + R"(,{"sku":"%w"}]})"};
}

// A configuration file: a few of many documented settings.
Items settings(std::size_t count) {
  const std::string setting = R"("%p":{"description":"Sets %p for the project, or turns it off.","anyOf":[
      {"type":"boolean"},{"type":"string","minLength":1},
      {"type":"array","uniqueItems":true,"items":{"type":"string"}}]})";
  const std::string first = R"({"$schema":"https://example.com/settings.json",)";
  Items items{R"({"type":"object","additionalProperties":false,"properties":{"$schema":{"type":"string"},)" +
                  repeat(setting, count) + "}}",
              {},
              first + numbered(R"("%p":%n,"colour":"%w"})", 1)};
  for (std::size_t index = 0; index + 3 < count; ++index) {
    items.valid.push_back(first + numbered(R"("%p":%b,)", index) + numbered(R"("%p":"./%w/%w",)", index + 3) +
                          numbered(R"("%p":["%w/*.js","%w/%w.ts"]})", index + 1));
  }
  return items;
}

// A tree of user interface components, told apart by a tag.
Items components() {
  const std::string branch = R"({"type":"object","required":["component","id"],"additionalProperties":false,
      "properties":{"component":{"const":"Widget%i"},"id":{"type":"string"},"%p":{"type":["string","number"]},
                    "children":{"type":"array","items":{"$ref":"#"}}}})";
  const std::string leaf = R"({"id":"%w-%n","component":"Widget%i","%p":"The %w of the %w"})";
  const std::string parent = R"({"id":"%w","component":"Widget%i","%p":%n,"children":[)";
  Items items{
      R"({"oneOf":[)" + repeat(branch, 12) + "]}", {}, numbered(parent, 5) + R"({"component":"Widget7"}]})"};
  for (std::size_t index = 0; index < 12; ++index) {
    items.valid.push_back(numbered(parent, index) + repeat(leaf, 1 + index % 4) + "," +
                          numbered(leaf, 11 - index) + "]}");
  }
  return items;
}

// Each item is a document of its own.
Job document_job(const Items& items) {
  Random random;
  Job job{.schema = items.schema};
  job.valid.resize(1000);
  job.invalid.resize(100);
  for (std::string& document : job.valid) document = draw(items.valid, random);
  for (std::string& document : job.invalid) document = draw({items.invalid}, random);
  return job;
}

Job unique_job(std::size_t count) {
  Random random;
  return {.schema = R"({"uniqueItems":true})",
          .valid = {draw({"[" + repeat(R"({"name":"%w","id":%i})", count) + "]"}, random)},
          .invalid = {"[{},{}]"}};
}

// The plan tabulates this formula for each set of names that may be present, which must not cost their
// length.
Job formula_job(std::size_t name_length) {
  const std::string branches = repeat(R"({"required":[")" + std::string(name_length, 'n') + R"(%i"]})", 8);
  return {.schema = R"({"oneOf":[{"anyOf":[)" + branches + R"(]},{"not":{"oneOf":[)" + branches + "]}}]}"};
}

// A description of `count` kinds of event, and a batch of them as its entry point.
Job openapi_job(std::string_view version, std::size_t count) {
  const std::string events = repeat(R"("Event%i":{"allOf":[{"$ref":"#/components/schemas/Base"},
      {"required":["%p"],"properties":{"kind":{"enum":["kind-%i"]},"%p":{"type":"string","maxLength":40}}}]})",
                                    count);
  const std::string_view nullable =
      version.starts_with("3.0") ? R"("string","nullable":true)" : R"(["string","null"])";
  Job job = array_job(
      {"{}",
       each_numbered(R"({"id":%n,"kind":"kind-%i","at":"20%m-%m-%mT%m:%m:%mZ","note":null,"%p":"%w %w"})",
                     count),
       R"({"id":1,"kind":"kind-1"})"});
  job.schema =
      fmt::format(R"({{"openapi":"{}","info":{{"title":"Events","version":"1"}},"paths":{{}},
      "components":{{"schemas":{{{},
        "Base":{{"type":"object","required":["id","kind"],"properties":{{"id":{{"type":"integer","format":"int32"}},
          "kind":{{"type":"string"}},"at":{{"type":"string","format":"date-time"}},"note":{{"type":{}}}}}}},
        "Batch":{{"type":"array","items":{{"discriminator":{{"propertyName":"kind"}},"oneOf":[{}]}}}}}}}}}})",
                  version, events, nullable, repeat(R"({"$ref":"#/components/schemas/Event%i"})", count));
  job.options.fragment = "/components/schemas/Batch";
  return job;
}

void add_growth(Workloads& workloads, std::size_t scale) {
  const auto name = [&](std::string_view what) { return fmt::format("growth/{}/{}x", what, scale); };
  workloads.push_back(
      {name("document"), check_modes, [=] { return std::vector{array_job(orders(), 100 * scale, 1)}; }});
  workloads.push_back(
      {name("uniqueItems"), check_modes, [=] { return std::vector{unique_job(100 * scale)}; }});
  workloads.push_back(
      {name("schema"), compile_modes, [=] { return std::vector{document_job(settings(10 * scale))}; }});
  workloads.push_back(
      {name("formula"), compile_modes, [=] { return std::vector{formula_job(100 * scale)}; }});
}

}  // namespace

void add_samples(Workloads& workloads) {
  const Modes modes = join({corpus_modes, thread_modes});
  workloads.push_back({"sample/orders", modes, [] { return std::vector{document_job(orders())}; }});
  workloads.push_back({"sample/settings", modes, [] { return std::vector{document_job(settings(60))}; }});
  workloads.push_back({"sample/components", modes, [] { return std::vector{document_job(components())}; }});
  for (const std::size_t scale : {1, 10, 100}) add_growth(workloads, scale);
  for (const std::string_view version : {"3.0.3", "3.1.0"}) {
    for (const std::size_t count : {10, 1000}) {
      workloads.push_back({fmt::format("openapi/{}/{}", version, count), join({check_modes, compile_modes}),
                           [=] { return std::vector{openapi_job(version, count)}; }});
    }
  }
}

}  // namespace assay::bench
