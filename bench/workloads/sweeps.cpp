// Each family of keywords at sizes that grow by tens, to find where the cost of an item jumps.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "workloads/templates.h"

namespace assay::bench {
namespace {

// The texts are templates, in which what stands in <angles> is repeated with commas, and what stands in
// `backticks` without. Elsewhere, %i is the size in the schema, and any index below the size in a valid item.
struct Family {
  std::string_view name;
  std::size_t largest;
  std::string_view schema;
  std::string_view valid;
  std::string_view invalid;
};

constexpr std::string_view tagged_item = R"({"id":%n,"kind":"kind-%i","field-%i":"%w"})";
constexpr std::string_view mistagged_item = R"({"id":1,"kind":"kind-3","field-3":3})";

// Where an item costs as much as the schema is wide, the largest size is one that ends in good time.
constexpr Family widths[] = {
    {"union-tagged", 20'000,
     R"({"oneOf":[<{"type":"object","required":["kind","field-%i"],"properties":{
         "id":{"type":"integer"},"kind":{"const":"kind-%i"},"field-%i":{"type":"string"}}}>]})",
     tagged_item, mistagged_item},
    {"union-inherited", 2'000,
     R"({"$defs":{"base":{"required":["kind"],"properties":{"kind":{"enum":[<"kind-%i">]}}}},
         "unevaluatedProperties":{"type":"integer"},"anyOf":[<{"$ref":"#/items/$defs/base",
         "properties":{"kind":{"const":"kind-%i"},"field-%i":{"type":"string"}}}>]})",
     tagged_item, mistagged_item},
    {"union-untagged", 2'000,
     R"({"oneOf":[<{"type":"object","required":["field-%i"],"additionalProperties":false,
         "properties":{"field-%i":{"type":"string"}}}>]})",
     R"({"field-%i":"%w"})", R"({"field-3":3})"},
    {"conditions", 20'000,
     R"({"properties":{"id":{"type":"integer"}},"allOf":[<{
         "if":{"required":["kind"],"properties":{"kind":{"const":"kind-%i"}}},
         "then":{"required":["field-%i"],"properties":{"field-%i":{"type":"string"}}}}>]})",
     tagged_item, mistagged_item},
    {"enum", 20'000, R"({"enum":[<"kind-%i">]})", R"("kind-%i")", R"("other")"},
    {"const-strings", 20'000, R"({"oneOf":[<{"const":"kind-%i","title":"%p"}>]})", R"("kind-%i")",
     R"("other")"},
    {"const-integers", 20'000, R"({"oneOf":[<{"type":"integer","const":1%i007,"title":"%p"}>]})", "1%i007",
     "5"},
    {"const-reals", 2'000, R"({"oneOf":[<{"const":%i.25,"title":"%p"}>]})", "%i.25", "0.5"},
    {"const-objects", 2'000, R"({"oneOf":[<{"const":{"code":[%i]},"title":"%p"}>]})", R"({"code":[%i]})",
     "{}"},
    {"const-and-range", 2'000, R"({"anyOf":[<{"const":1%i007}>,{"maximum":0}]})", "1%i007", "5"},
    {"properties", 20'000, R"({"additionalProperties":false,"properties":{<"field-%i":{"type":"string"}>}})",
     R"({"field-%i":"%w"})", R"({"field-3":3})"},
    {"required", 2'000, R"({"required":[<"field-%i">]})", R"({<"field-%i":%n>})", "{}"},
    {"allOf", 2'000, R"({"allOf":[<{"properties":{"field-%i":{"type":"string"}}}>]})", R"({"field-%i":"%w"})",
     R"({"field-3":3})"},
    {"dependentRequired", 2'000, R"({"dependentRequired":{<"field-%i":["id"]>}})",
     R"({"id":%n,"field-%i":%b})", R"({"field-3":3})"},
    {"dependentSchemas", 2'000, R"({"dependentSchemas":{<"field-%i":{"properties":{"id":{"minimum":1}}}>}})",
     R"({"id":%n,"field-%i":%b})", R"({"id":0,"field-3":3})"},
    {"patternProperties", 200, R"({"patternProperties":{<"^field-%i-":{"type":"string"}>}})",
     R"({"field-%i-%w":"%w"})", R"({"field-3-a":3})"},
    {"pattern", 200, R"({"anyOf":[<{"pattern":"^kind-%i-"}>]})", R"("kind-%i-%w")", R"("other")"},
    {"bounds", 200, R"({"anyOf":[<{"minimum":%i,"maximum":%i.5}>]})", "%i.25", "-1"},
    {"prefixItems", 2'000, R"({"prefixItems":[<{"maximum":1%i00}>],"unevaluatedItems":false})", "[<%n>]",
     "[2000]"},
    {"contains", 200, R"({"allOf":[<{"contains":{"const":%i}}>]})", "[<%i>]", "[]"},
    {"uniqueItems", 2'000, R"({"uniqueItems":true})", R"([<{"kind":"%w","id":%i}>])", "[1,1]"},
    // The exponents are multiples of 2^64.
    {"uniqueItems-exponents", 2'000, R"({"uniqueItems":true})",
     "[<1e%j0000000000000000000000000000000000000000000000000000000000000000>]", "[1,1]"},
};

constexpr Family depths[] = {
    {"properties", 200, R"(`{"properties":{"next":`{"type":"integer"}`}}`)", R"(`{"next":`%n`}`)",
     R"(`{"next":`null`}`)"},
    {"items", 200, R"(`{"items":`{"type":"integer"}`}`)", "`[`%n`]`", "`[`null`]`"},
    {"allOf", 200, R"(`{"minimum":-%j,"allOf":[`{"type":"integer"}`]}`)", "%n", "null"},
    {"anyOf", 200, R"(`{"anyOf":[{"const":"kind-%i"},`false`]}`)", R"("kind-%i")", R"("other")"},
    {"not", 20, R"(`{"not":{"not":`{"minimum":0}`}}`)", "%n", "-1"},
    {"else", 200,
     R"(`{"if":{"properties":{"kind":{"const":"kind-%i"}}},
          "then":{"properties":{"field-%i":{"type":"string"}}},"else":`false`}`)",
     tagged_item, mistagged_item},
    {"ref", 2'000,
     R"({"$ref":"#/items/$defs/d0","$defs":{<"d%i":{"type":"object","$ref":"#/items/$defs/d%j"}>,
         "d%i":{"required":["id"]}}})",
     R"({"id":%n})", "{}"},
    {"recursive-union", 200,
     R"({"anyOf":[{"type":"integer"},{"type":"array","items":{"$ref":"#/items"},"minItems":2},
                  {"type":"array","items":{"$ref":"#/items"},"maxItems":1}]})",
     "`[`%n`]`", "[null]"},
    {"unevaluatedProperties", 200,
     R"({"unevaluatedProperties":false,"anyOf":[{"properties":{"next":{"$ref":"#/items"}}},
                                                {"properties":{"id":{"type":"integer"}}}]})",
     R"(`{"id":%n,"next":`{}`}`)", R"({"other":1})"},
    {"uniqueItems", 200, R"({"uniqueItems":true,"items":{"$ref":"#/items"}})", "`[[],`[%n]`]`", "[1,1]"},
};

std::string expand(std::string_view text, std::size_t size) {
  const std::size_t open = text.find_first_of("<`");
  if (open == std::string_view::npos) return std::string(text);
  const bool with_commas = text[open] == '<';
  const std::size_t close = text.find(with_commas ? '>' : '`', open + 1);
  const std::vector<std::string> parts = each_numbered(text.substr(open + 1, close - open - 1), size);
  return fmt::format("{}{}{}", text.substr(0, open), fmt::join(parts, with_commas ? "," : ""),
                     expand(text.substr(close + 1), size));
}

// One document, of about the same length at every size.
Job sweep_job(const Family& family, std::size_t size) {
  constexpr std::size_t document_bytes = 30'000;
  const std::string valid = expand(family.valid, size);
  const bool is_numbered = valid.find("%i") != std::string::npos;
  const Items items{numbered(expand(family.schema, size), size), each_numbered(valid, is_numbered ? size : 1),
                    expand(family.invalid, size)};
  return array_job(items, std::max<std::size_t>(1, document_bytes / valid.size()), 1);
}

void add_sizes(Workloads& workloads, std::string_view direction, const Family& family, std::size_t smallest) {
  for (std::size_t size = smallest; size <= family.largest; size *= 10) {
    workloads.push_back({fmt::format("sweep/{}/{}/{}", direction, family.name, size),
                         {"text", "compile"},
                         [=] { return std::vector{sweep_job(family, size)}; }});
  }
}

}  // namespace

void add_sweeps(Workloads& workloads) {
  for (const Family& family : widths) add_sizes(workloads, "width", family, 20);
  for (const Family& family : depths) add_sizes(workloads, "depth", family, 2);
}

}  // namespace assay::bench
