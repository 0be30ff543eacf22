// Schemas with `unevaluatedProperties` or `unevaluatedItems`, each beside one that accepts the same documents
// without them. The name starts with "static" where what is evaluated does not depend on the document.
#include "workloads/templates.h"

namespace assay::bench {
namespace {

void add_pair(Workloads& workloads, const std::string& name, Items tracked, const std::string& untracked) {
  add_items(workloads, "unevaluated/" + name + "/tracked", tracked);
  tracked.schema = untracked;
  add_items(workloads, "unevaluated/" + name + "/untracked", tracked);
}

void add_static_pairs(Workloads& workloads) {
  add_pair(workloads, "static-properties",
           {R"({"allOf":[{"properties":{"id":{"type":"integer"},"name":{"type":"string"}}},
                         {"properties":{"admin":{"type":"boolean"}}}],
                "properties":{"team":{"type":"string"}},"unevaluatedProperties":false})",
            {R"({"id":%n,"name":"%w","admin":%b,"team":"%w"})", R"({"name":"%w","id":%n})"},
            R"({"id":1,"other":1})"},
           R"({"properties":{"id":{"type":"integer"},"name":{"type":"string"},"admin":{"type":"boolean"},
                             "team":{"type":"string"}},"additionalProperties":false})");
  add_pair(workloads, "static-items",
           {R"({"allOf":[{"prefixItems":[{"type":"string"},{"type":"boolean"}]}],
                "unevaluatedItems":{"type":"integer"}})",
            {R"(["%w",%b])", R"(["%w",%b,%n,%n,%n])"},
            R"(["a",true,"b"])"},
           R"({"prefixItems":[{"type":"string"},{"type":"boolean"}],"items":{"type":"integer"}})");
  add_pair(workloads, "static-nested",
           {R"({"$defs":{"named":{"properties":{"name":{"type":"string"}}},
                         "entity":{"$ref":"#/items/$defs/named","properties":{"id":{"type":"integer"}}}},
                "$ref":"#/items/$defs/entity","properties":{"child":{"$ref":"#/items"}},
                "unevaluatedProperties":false})",
            {R"({"id":%n,"name":"%w","child":{"id":%n,"child":{"name":"%w","child":{"id":%n}}}})"},
            R"({"child":{"child":{"other":1}}})"},
           R"({"properties":{"name":{"type":"string"},"id":{"type":"integer"},"child":{"$ref":"#/items"}},
               "additionalProperties":false})");
  add_pair(workloads, "static-dynamic-ref",
           {R"({"$id":"https://example.com/strict-tree","$dynamicAnchor":"node","$ref":"tree",
                "unevaluatedProperties":false,
                "$defs":{"tree":{"$id":"tree","$dynamicAnchor":"node","type":"object","properties":{
                  "id":{"type":"integer"},"children":{"type":"array","items":{"$dynamicRef":"#node"}}}}}})",
            {R"({"id":%n,"children":[{"id":%n},{"id":%n,"children":[{"id":%n}]}]})"},
            R"({"children":[{"other":1}]})"},
           R"({"type":"object","additionalProperties":false,"properties":{
                 "id":{"type":"integer"},"children":{"type":"array","items":{"$ref":"#/items"}}}})");
}

void add_branching_pairs(Workloads& workloads) {
  const std::string open_branch = R"({"required":["kind"],"properties":{
      "kind":{"const":"kind-%i"},"%p":{"type":"string"}}})";
  const std::string closed_branch = R"({"required":["kind"],"additionalProperties":false,"properties":{
      "id":{"type":"integer"},"kind":{"const":"kind-%i"},"%p":{"type":"string"}}})";
  add_pair(workloads, "branch-oneOf",
           {R"({"properties":{"id":{"type":"integer"}},"unevaluatedProperties":false,"oneOf":[)" +
                repeat(open_branch, 8) + "]}",
            each_numbered(R"({"id":%n,"kind":"kind-%i","%p":"%w"})", 8),
            numbered(R"({"kind":"kind-1","%p":"a"})", 2)},
           R"({"oneOf":[)" + repeat(closed_branch, 8) + "]}");
  add_pair(
      workloads, "branch-anyOf",
      {R"({"unevaluatedProperties":false,"anyOf":[
                  {"required":["host"],"properties":{"host":{"type":"string"},"port":{"type":"integer"}}},
                  {"required":["path"],"properties":{"path":{"type":"string"},"mode":{"type":"integer"}}}]})",
       {R"({"host":"%w","port":%n})", R"({"path":"%w","mode":%n})", R"({"host":"%w","port":%n,"path":"%w"})"},
       R"({"host":"a","mode":1})"},
      R"({"additionalProperties":false,"anyOf":[{"required":["host"]},{"required":["path"]}],
               "dependentRequired":{"port":["host"],"mode":["path"]},
               "properties":{"host":{"type":"string"},"port":{"type":"integer"},
                             "path":{"type":"string"},"mode":{"type":"integer"}}})");
  add_pair(
      workloads, "branch-if",
      {R"({"properties":{"id":{"type":"integer"},"paid":{"type":"boolean"}},"unevaluatedProperties":false,
                "if":{"properties":{"paid":{"const":true}}},
                "then":{"properties":{"receipt":{"type":"string"}}},
                "else":{"properties":{"due":{"type":"integer"}}}})",
       {R"({"id":%n,"paid":true,"receipt":"%w"})", R"({"id":%n,"paid":false,"due":%n})"},
       R"({"paid":true,"due":1})"},
      R"({"if":{"properties":{"paid":{"const":true}}},
               "then":{"additionalProperties":false,"properties":{
                 "id":{"type":"integer"},"paid":{"type":"boolean"},"receipt":{"type":"string"}}},
               "else":{"additionalProperties":false,"properties":{
                 "id":{"type":"integer"},"paid":{"type":"boolean"},"due":{"type":"integer"}}}})");
  add_pair(workloads, "branch-contains",
           {R"({"contains":{"type":"string"},"unevaluatedItems":{"type":"integer"}})",
            {R"([%n,"%w",%n,"%w"])", R"([%n,%n,%n,%n,"%w"])"},
            R"(["a",true])"},
           R"({"contains":{"type":"string"},"items":{"type":["string","integer"]}})");
}

}  // namespace

void add_unevaluated(Workloads& workloads) {
  add_static_pairs(workloads);
  add_branching_pairs(workloads);
}

}  // namespace assay::bench
