#include "generate/translate.h"

#include <set>

namespace assay::generate {
namespace {

const std::set<std::string_view> holds_a_schema = {"not",
                                                   "if",
                                                   "then",
                                                   "else",
                                                   "items",
                                                   "additionalProperties",
                                                   "contains",
                                                   "propertyNames",
                                                   "unevaluatedItems",
                                                   "unevaluatedProperties"};
const std::set<std::string_view> holds_schemas = {
    "allOf",        "anyOf", "oneOf", "prefixItems", "properties", "patternProperties", "dependentSchemas",
    "dependencies", "$defs"};

void rename_keyword(Tree& schema, std::string_view from, const char* to) {
  if (!schema.has(from)) return;
  schema.erase(to);
  schema.names[schema.find(from) - schema.children.data()] = to;
}

void to_2019_09(Tree& schema) {
  if (schema.has("prefixItems")) {
    rename_keyword(schema, "items", "additionalItems");
    rename_keyword(schema, "prefixItems", "items");
  }
  rename_keyword(schema, "$dynamicAnchor", "$recursiveAnchor");
  rename_keyword(schema, "$dynamicRef", "$recursiveRef");
  if (Tree* anchor = schema.find("$recursiveAnchor")) *anchor = Tree::boolean(true);
  if (Tree* reference = schema.find("$recursiveRef")) reference->text = "#";
}

void to_draft7(Tree& schema) {
  rename_keyword(schema, "$defs", "definitions");
  if (Tree* reference = schema.find("$ref")) {
    const std::size_t at = reference->text.find("$defs");
    if (at != std::string::npos) reference->text.replace(at, 5, "definitions");
  }
  if (Tree* anchor = schema.find("$anchor")) anchor->text = '#' + anchor->text;
  rename_keyword(schema, "$anchor", "$id");
  for (const char* keyword : {"dependentRequired", "dependentSchemas"}) {
    const Tree entries = schema.at(keyword);
    schema.erase(keyword);
    for (std::size_t i = 0; i < entries.names.size(); ++i) {
      schema["dependencies"][entries.names[i]] = entries.children[i];
    }
  }
}

void to_draft4(Tree& schema) {
  rename_keyword(schema, "$id", "id");
  if (Tree* constant = schema.find("const")) *constant = Tree::array({*constant});
  rename_keyword(schema, "const", "enum");
  for (const auto& [exclusive, bound] :
       {std::pair{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}}) {
    if (!schema.has(exclusive)) continue;
    rename_keyword(schema, exclusive, bound);
    schema[exclusive] = Tree::boolean(true);
  }
}

void to_draft3(Tree& schema) {
  rename_keyword(schema, "allOf", "extends");
  rename_keyword(schema, "multipleOf", "divisibleBy");
  if (Tree* negated = schema.find("not")) *negated = Tree::array({*negated});
  rename_keyword(schema, "not", "disallow");
  for (const char* keyword : {"anyOf", "oneOf"}) {
    Tree* branches = schema.find(keyword);
    if (branches == nullptr) continue;
    // The members of a union type must differ.
    for (std::size_t i = 0; i < branches->children.size(); ++i) {
      branches->children[i]["title"] = Tree::string(std::to_string(i));
    }
    rename_keyword(schema, keyword, "type");
  }
  const Tree required = schema.at("required");
  schema.erase("required");
  for (const Tree& name : required.children)
    schema["properties"][name.text]["required"] = Tree::boolean(true);
}

void translate_in_place(Tree& schema, Dialect dialect) {
  if (schema.type == Type::boolean && dialect <= Dialect::draft4) {
    schema = schema.is_false() ? Tree::object({{"not", Tree::object()}}) : Tree::object();
  }
  if (schema.type != Type::object) return;
  for (std::size_t i = 0; i < schema.names.size(); ++i) {
    const std::string& keyword = schema.names[i];
    Tree& value = schema.children[i];
    const bool additional =
        keyword == "additionalProperties" || (keyword == "items" && schema.has("prefixItems"));
    if (additional && value.type == Type::boolean) continue;
    if (holds_a_schema.contains(keyword)) translate_in_place(value, dialect);
    if (!holds_schemas.contains(keyword)) continue;
    for (Tree& child : value.children) translate_in_place(child, dialect);
  }
  if (dialect <= Dialect::draft2019_09) to_2019_09(schema);
  if (dialect <= Dialect::draft7) to_draft7(schema);
  if (dialect <= Dialect::draft4) to_draft4(schema);
  if (dialect == Dialect::draft3) to_draft3(schema);
}

}  // namespace

Tree translate(Tree schema, Dialect dialect) {
  translate_in_place(schema, dialect);
  return schema;
}

}  // namespace assay::generate
