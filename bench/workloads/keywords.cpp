// Generated workloads that each isolate one family of keywords.
#include <utility>

#include <fmt/format.h>

#include "assay/regex.h"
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

void add_with_options(Workloads& workloads, std::string name, const Items& items, const Options& options) {
  workloads.push_back({std::move(name), check_modes, [=] {
                         Job job = array_job(items);
                         job.options = options;
                         return std::vector{job};
                       }});
}

// Lookarounds on ordinary strings, and on long ones, where a backtracking matcher has no answer.
void add_lookarounds(Workloads& workloads) {
  const Items ordinary = {
      R"j({"properties":{"password":{"pattern":"(?=.*[a-z])(?=.*[A-Z])(?=.*\\d).{8,}"},
                         "name":{"pattern":"^(?!tmp_)[a-z_]+$"},"host":{"pattern":"^[a-z0-9.-]+(?<!-)$"},
                         "text":{"pattern":"^((?!<script).)*$"}}})j",
      {R"({"password":"%w-X%n-%w-","name":"a%w_%w","host":"%w-%n.example","text":"%w <b>%w</b> %w"})"},
      R"({"text":"a <script>"})"};
  add_items(workloads, "lookaround/short", ordinary);
  const std::string filler(2'000, 'a');
  const Items long_strings = {
      R"j({"not":{"pattern":"(?=.*[a-z])(?=.*[A-Z])(?=.*\\d).{8,}"},"pattern":"^((?!<script).)*$"})j",
      {fmt::format(R"("{} %w")", filler)},
      fmt::format(R"("{}<script>")", filler)};
  workloads.push_back(
      {"lookaround/long", check_modes, [=] { return std::vector{array_job(long_strings, 100, 2)}; }});
}

void add_format(Workloads& workloads, std::string_view format, std::vector<std::string> valid,
                std::string invalid) {
  Options options;
  options.formats = Formats::assert;
  const std::string schema = fmt::format(R"({{"type":"string","format":"{}"}})", format);
  add_with_options(workloads, fmt::format("format/{}", format),
                   {schema, std::move(valid), std::move(invalid)}, options);
}

}  // namespace

// Keyword dispatch: one workload for each family of keywords, and for each shape that grows.
void add_dispatch(Workloads& workloads) {
  add_assertions(workloads);
  add_array_keywords(workloads);
  add_object_keywords(workloads);
  add_objects(workloads);
  add_combinations(workloads);
  add_references(workloads);
}

// Schemas with `unevaluatedProperties` or `unevaluatedItems`, each beside one that accepts the same documents
// without them. The name starts with "static" where what is evaluated does not depend on the document.
void add_unevaluated(Workloads& workloads) {
  add_static_pairs(workloads);
  add_branching_pairs(workloads);
}

// The same patterns on each regex backend.
void add_patterns(Workloads& workloads, const Options& with_backends) {
  const Items values = {
      R"({"properties":{
            "name":{"pattern":"^[a-z][a-z0-9_-]*$"},
            "version":{"pattern":"^(0|[1-9]\\d*)\\.(0|[1-9]\\d*)\\.(0|[1-9]\\d*)(-[0-9A-Za-z.]+)?$"},
            "colour":{"pattern":"^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6})$"},
            "file":{"pattern":"\\.(json|ya?ml|toml)$"}}})",
      {R"({"name":"%w-%w","version":"%n.%o.%o","colour":"#%x%m","file":"%w/%w.yaml"})",
       R"({"name":"%w","version":"0.%o.%o-rc.%n","colour":"#a%m","file":"%w/%w/%w.json"})"},
      R"({"version":"1.02.3"})"};
  const Items names = {R"({"additionalProperties":false,"patternProperties":{
                             "^x-":{"type":"string"},"^[A-Z]+_[0-9]+$":{"type":"integer"},
                             "^[a-z]+(\\.[a-z]+)+$":{"type":"boolean"}}})",
                       {R"({"x-%w":"%w","PORT_%n":%n,"%w.%w":%b})", R"({"%w.%w.%w":%b,"x-%w-%w":"%w"})"},
                       R"({"PORT_":1})"};
  for (const std::string& backend : regex_backend_names(with_backends)) {
    Options options = with_backends;
    options.regex = backend;
    add_with_options(workloads, fmt::format("regex/{}/pattern", backend), values, options);
    add_with_options(workloads, fmt::format("regex/{}/patternProperties", backend), names, options);
  }
}

// Lookarounds, and the common formats.
void add_strings(Workloads& workloads) {
  add_lookarounds(workloads);
  add_format(workloads, "date-time", {R"("20%m-%m-%mT%m:%m:%mZ")", R"("19%m-%m-28T%m:45:%m.%n+%m:00")"},
             R"("2024-02-30T10:00:00Z")");
  add_format(workloads, "date", {R"("20%m-%m-%m")", R"("19%m-%m-28")"}, R"("2023-02-29")");
  add_format(
      workloads, "uri",
      {R"("https://%w.example.com/%w/%w?%w=%n")", R"("http://example.org:%n/%w#%w")", R"("urn:%w:%n")"},
      R"("no scheme")");
  add_format(workloads, "email", {R"("%w.%w@example.com")", R"("%w+%n@%w.example.org")"},
             R"("a..b@example.com")");
  add_format(workloads, "uuid", {R"("%x%x-%x-%x-%x-%x%x%x")"}, R"("1234-5678")");
  add_format(workloads, "ipv4", {R"("%o.%o.%o.%o")"}, R"("1.2.3.256")");
  add_format(workloads, "hostname", {R"("%w.example.com")", R"("%w-%n.%w.example.org")"},
             R"("-a.example.com")");
}

}  // namespace assay::bench
