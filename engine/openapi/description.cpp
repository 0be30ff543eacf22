// Reads OpenAPI descriptions: their dialect, where their schemas lie, and the rules that they add.
#include "openapi/openapi.h"

#include <algorithm>
#include <string>
#include <vector>

#include "assay/json.h"

namespace assay::openapi {
namespace {

using schema::Keyword;
using schema::Op;

// The fields that lead to schemas. A name means the same in every OpenAPI object that has it.
struct Field {
  std::string_view name;
  int containers = 0;  // the maps or lists between the field and what it holds
  bool holds_schemas = false;
};
// clang-format off
constexpr Field fields[] = {
    {"schema", 0, true}, {"itemSchema", 0, true}, {"schemas", 1, true},
    {"components"}, {"requestBody"}, {"itemEncoding"},
    {"get"}, {"put"}, {"post"}, {"delete"}, {"options"}, {"head"}, {"patch"}, {"trace"}, {"query"},
    {"paths", 1}, {"webhooks", 1}, {"pathItems", 1}, {"additionalOperations", 1}, {"callbacks", 2},
    {"parameters", 1}, {"requestBodies", 1}, {"responses", 1}, {"headers", 1},
    {"content", 1}, {"mediaTypes", 1}, {"encoding", 1}, {"prefixEncoding", 1}};
// clang-format on

void visit_field(Value value, Field field, std::string& pointer, Budget& budget, const SchemaVisitor& visit) {
  budget.spend(8);
  if (field.containers == 0 && field.holds_schemas) return visit(value, pointer);
  const auto descend = [&, length = pointer.size()](std::string_view token, Value child, Field next) {
    append_pointer_token(pointer, token);
    visit_field(child, next, pointer, budget, visit);
    pointer.resize(length);
  };
  const Field inner{field.name, field.containers - 1, field.holds_schemas};
  if (value.type() == Type::array && field.containers > 0) {
    std::size_t index = 0;
    for (const Value item : value.items()) descend(std::to_string(index++), item, inner);
  }
  if (value.type() != Type::object) return;
  const bool has_extensions = field.name == "paths" || field.name == "responses";
  for (const Member& member : value.members()) {
    if (field.containers > 0) {
      if (!has_extensions || !member.name.starts_with("x-")) descend(member.name, member.value, inner);
    } else if (const Field* known = std::ranges::find(fields, member.name, &Field::name);
               known != std::end(fields)) {
      descend(member.name, member.value, *known);
    }
  }
}

bool has_type(Value schema, std::string_view name) {
  const Value type = schema.find("type").value_or(Value{});
  return type.type() == Type::string && type.string() == name;
}

}  // namespace

std::optional<Declaration> declaration_of(Value document, Value version) {
  const auto text_of = [](Value value) { return value.type() == Type::string ? value.string() : ""; };
  // YAML reads an unquoted 3.1 as a number.
  const std::string digits =
      version.type() == Type::number ? version.to_json() : std::string(text_of(version));
  if (digits.size() <= 2 || !digits.starts_with("3.")) return std::nullopt;
  if (digits[2] == '0') return Declaration{"openapi", meta_schema_uri(Dialect::openapi_3_0)};
  if (const std::optional<Value> other = document.find("jsonSchemaDialect"))
    return Declaration{"jsonSchemaDialect", text_of(*other)};
  return Declaration{"openapi", meta_schema_uri(Dialect::openapi_3_1)};
}

void for_each_schema_object(Value description, Budget& budget, const SchemaVisitor& visit) {
  std::string pointer;
  visit_field(description, {}, pointer, budget, visit);
}

bool has_identifiers(Value value, Budget& budget) {
  budget.spend();
  if (value.type() == Type::array) {
    for (const Value item : value.items()) {
      if (has_identifiers(item, budget)) return true;
    }
  } else if (value.type() == Type::object) {
    for (const auto& [name, child] : value.members()) {
      if (name == "$id" || name == "$anchor" || name == "$dynamicAnchor" || name == "$schema") return true;
      if (has_identifiers(child, budget)) return true;
    }
  }
  return false;
}

std::vector<Keyword> bounds_of_format(std::string_view format, Value schema) {
  // A minimum, a maximum and perhaps a multiple. Those of float and double are rounded up, so that each way
  // of printing the largest one fits.
  static const json::Document ranges(R"({
    "int32": [-2147483648, 2147483647, 1], "int64": [-9223372036854775808, 9223372036854775807, 1],
    "float": [-3.4028235e38, 3.4028235e38], "double": [-1.7976931348623158e308, 1.7976931348623158e308]})");
  constexpr Op ops[] = {Op::minimum, Op::maximum, Op::multiple_of};
  const std::optional<Value> range = ranges.root().find(format);
  if (!range) return {};
  std::vector<Keyword> bounds;
  for (const Value value : range->items())
    bounds.push_back(
        {.op = ops[bounds.size()], .kinds = json::number_kinds, .name = "format", .value = value});
  if (has_type(schema, "integer")) bounds.resize(2);
  return bounds;
}

void check_3_0(Value schema, const std::function<void(std::string_view, std::string_view)>& report) {
  if (has_type(schema, "array") && !schema.find("items"))
    report("type", R"(must have "items" beside it where it is "array", in OpenAPI 3.0)");
  if (json::has_true(schema, "readOnly") && json::has_true(schema, "writeOnly"))
    report("writeOnly", R"(must not be true where "readOnly" is, in OpenAPI 3.0)");
}

}  // namespace assay::openapi
