// Keyword dispatch: one workload for each family of keywords, and for each shape that grows.
#include <fmt/format.h>

#include <utility>

#include "workloads/templates.h"

namespace assay::bench {
namespace {

void add_assertions(Workloads& workloads) {
  add_items(workloads, "dispatch/type",
            {R"({"type":["string","integer","boolean","null"]})", {R"("%w")", "%n", "%b", "null"}, "1.5"});
  add_items(workloads, "dispatch/bounds",
            {R"({"type":"number","minimum":0.5,"exclusiveMaximum":1000})", {"%n", "%n.25"}, "1000"});
  add_items(workloads, "dispatch/multipleOf", {R"({"multipleOf":0.25})", {"%n", "%n.25", "%n.5"}, "1.1"});
  add_items(workloads, "dispatch/length",
            {R"({"type":"string","minLength":3,"maxLength":40})",
             {R"("%w")", R"("%w %w %w")", R"("größe %w")"},
             R"("ab")"});
  add_items(workloads, "dispatch/const",
            {R"({"const":{"unit":"px","scale":[1,2]}})",
             {R"({"unit":"px","scale":[1,2]})", R"({"scale":[1,2],"unit":"px"})"},
             R"({"unit":"px","scale":[2,1]})"});
  add_items(workloads, "dispatch/enum-mixed",
            {R"({"enum":[0,1,2,"off","warn","error",true,null]})",
             {"0", "2", R"("off")", R"("error")", "true", "null"},
             "false"});
  for (const std::size_t count : {8, 500}) {
    add_items(workloads, fmt::format("dispatch/enum-{}", count),
              {R"({"enum":[)" + repeat(R"("%p")", count) + "]}", each_numbered(R"("%p")", count), R"("x")"});
  }
}

void add_array_keywords(Workloads& workloads) {
  add_items(workloads, "dispatch/items",
            {R"({"type":"array","minItems":2,"maxItems":8,"items":{"type":"integer"},
                 "prefixItems":[{"type":"string"},{"type":"boolean"}]})",
             {R"(["%w",%b])", R"(["%w",%b,%n,%n,%n])"},
             R"(["a",true,"b"])"});
  add_items(workloads, "dispatch/contains",
            {R"({"contains":{"type":"string"},"minContains":2,"maxContains":3})",
             {R"([%n,"%w",%n,"%w"])", R"(["%w",%b,"%w",%n,"%w"])"},
             R"([1,"a"])"});
  add_items(workloads, "dispatch/uniqueItems",
            {R"({"uniqueItems":true})",
             {"[" + repeat(R"("%w-%i")", 12) + "]", "[" + repeat(R"({"id":%i,"name":"%w"})", 6) + "]"},
             R"([{"a":1,"b":2},{"b":2,"a":1}])"});
}

void add_object_keywords(Workloads& workloads) {
  const std::vector<std::string> users = {R"({"id":%n,"name":"%w","admin":%b,"team":"%w"})",
                                          R"({"name":"%w","id":%n,"admin":%b})"};
  add_items(workloads, "dispatch/properties",
            {R"({"type":"object","additionalProperties":false,"properties":{"id":{"type":"integer"},
                 "name":{"type":"string"},"admin":{"type":"boolean"},"team":{"type":"string"}}})",
             users, R"({"id":"1"})"});
  add_items(workloads, "dispatch/required",
            {R"({"required":["id","name","admin"],"maxProperties":4})", users, R"({"id":1})"});
  add_items(workloads, "dispatch/additionalProperties",
            {R"({"additionalProperties":{"type":["string","integer","boolean"]}})", users, R"({"id":[]})"});
  add_items(workloads, "dispatch/propertyNames",
            {R"({"propertyNames":{"minLength":2,"maxLength":8}})", users, R"({"x":1})"});
  add_items(workloads, "dispatch/dependencies",
            {R"({"dependentRequired":{"team":["id","name"]},
                 "dependentSchemas":{"admin":{"properties":{"id":{"minimum":1}}}}})",
             users, R"({"team":"a"})"});
}

// Closed objects that have all their `names`. Every document has 1,000 members, whatever the width.
Job object_job(std::size_t names, bool shuffled) {
  std::vector<std::string> properties(names);
  std::vector<std::string> members(names);
  for (std::size_t index = 0; index < names; ++index) {
    const bool text = index % 2 == 0;
    properties[index] = numbered(text ? R"("%p":{"type":"string"})" : R"("%p":{"type":"integer"})", index);
    members[index] = numbered(text ? R"("%p":"%w")" : R"("%p":%n)", index);
  }
  Items items{R"({"type":"object","additionalProperties":false,"required":[)" + repeat(R"("%p")", 2) +
                  R"(],"properties":{)" + comma_separated(properties) + "}}",
              {},
              "{}"};
  Random random;
  for (int order = 0; order < 64; ++order) {
    items.valid.push_back(fmt::format("{{{}}}", comma_separated(members)));
    for (std::size_t left = names; shuffled && left > 1; --left) {
      std::swap(members[left - 1], members[random() % left]);
    }
  }
  return array_job(items, 1000 / names);
}

void add_objects(Workloads& workloads) {
  for (const bool shuffled : {false, true}) {
    for (const std::size_t names : {4, 20, 100, 250, 1000}) {
      workloads.push_back({fmt::format("dispatch/object/{}-{}", shuffled ? "shuffled" : "declared", names),
                           check_modes, [=] { return std::vector{object_job(names, shuffled)}; }});
    }
  }
}

void add_combinations(Workloads& workloads) {
  add_items(
      workloads, "dispatch/allOf",
      {R"({"allOf":[)" + repeat(R"({"required":["%p"],"properties":{"%p":{"type":"integer"}}})", 6) + "]}",
       {"{" + repeat(R"("%p":%n)", 6) + "}"},
       "{}"});
  add_items(workloads, "dispatch/not",
            {R"({"not":{"required":["secret"]},"properties":{"name":{"not":{"enum":["","root"]}}}})",
             {R"({"id":%n,"name":"%w"})"},
             R"({"name":"root"})"});
  add_items(workloads, "dispatch/union-by-type",
            {R"({"anyOf":[{"type":"string"},{"type":"array","items":{"type":"string"}},
                          {"type":"object","required":["path"]}]})",
             {R"("%w")", R"(["%w","%w"])", R"({"path":"%w"})"},
             "[1]"});

  const std::vector<std::string> tagged = each_numbered(R"({"id":%n,"kind":"kind-%i","%p":"%w"})", 16);
  const std::string mistagged = R"({"id":1,"kind":"kind-3"})";
  const std::string tagged_branch = R"({"type":"object","required":["kind","%p"],"properties":{
      "id":{"type":"integer"},"kind":{"const":"kind-%i"},"%p":{"type":"string"}}})";
  const std::string untagged_branch = R"({"type":"object","required":["%p"],"properties":{
      "id":{"type":"integer"},"%p":{"type":"string"}}})";
  const std::string condition = R"({"if":{"required":["kind"],"properties":{"kind":{"const":"kind-%i"}}},
      "then":{"required":["%p"],"properties":{"%p":{"type":"string"}}}})";
  add_items(workloads, "dispatch/union-tagged",
            {R"({"oneOf":[)" + repeat(tagged_branch, 16) + "]}", tagged, mistagged});
  add_items(workloads, "dispatch/union-untagged",
            {R"({"oneOf":[)" + repeat(untagged_branch, 16) + "]}", tagged, mistagged});
  add_items(workloads, "dispatch/if-chain",
            {R"({"allOf":[)" + repeat(condition, 16) + "]}", tagged, mistagged});
}

void add_references(Workloads& workloads) {
  for (const std::size_t depth : {1, 8, 64}) {
    const std::string links = repeat(R"("d%i":{"type":"object","$ref":"#/items/$defs/d%j"})", depth);
    const std::string last = numbered(R"("d%i":{"properties":{"id":{"type":"integer"}}})", depth);
    add_items(workloads, fmt::format("dispatch/ref-{}", depth),
              {fmt::format(R"({{"$ref":"#/items/$defs/d0","$defs":{{{},{}}}}})", links, last),
               {R"({"id":%n})"},
               R"({"id":"1"})"});
  }
  add_items(workloads, "dispatch/ref-recursive",
            {R"({"type":"object","properties":{"id":{"type":"integer"},"next":{"$ref":"#/items"}}})",
             {R"({"id":%n,"next":{"id":%n}})", R"({"id":%n,"next":{"next":{"id":%n,"next":{"next":{}}}}})"},
             R"({"next":{"next":1}})"});
}

}  // namespace

void add_dispatch(Workloads& workloads) {
  add_assertions(workloads);
  add_array_keywords(workloads);
  add_object_keywords(workloads);
  add_objects(workloads);
  add_combinations(workloads);
  add_references(workloads);
}

}  // namespace assay::bench
