#include "schema/keywords.h"

#include <array>

namespace assay::schema {
namespace {

namespace table {

constexpr Dialect d3 = Dialect::draft3, d4 = Dialect::draft4, d6 = Dialect::draft6, d7 = Dialect::draft7,
                  d2019 = Dialect::draft2019_09, d2020 = Dialect::draft2020_12, v1 = Dialect::v1;
constexpr json::Kinds numbers = json::number_kinds, strings = bit(json::Kind::string),
                      arrays = bit(json::Kind::array), objects = bit(json::Kind::object);
using namespace vocabulary;

// The first row that fits counts.
constexpr KeywordSpec rows[] = {
    {"type", d4, d4, openapi, Takes::one_type, Op::type},
    {"items", d4, d4, openapi, Takes::schema, Op::items, arrays},
    {"nullable", d4, d4, openapi, Takes::boolean},
    {"readOnly", d4, d4, openapi, Takes::boolean},
    {"writeOnly", d4, d4, openapi, Takes::boolean},
    {"deprecated", d4, d4, openapi, Takes::boolean},
    {"discriminator", d4, v1, openapi, Takes::object},
    {"xml", d4, v1, openapi, Takes::object},
    {"externalDocs", d4, v1, openapi, Takes::object},
    {"example", d4, v1, openapi, Takes::any},

    {"$schema", d3, v1, core, Takes::string},
    {"id", d3, d4, core, Takes::string},
    {"$id", d6, v1, core, Takes::identifier},
    {"$anchor", d2019, v1, core, Takes::anchor},
    {"$dynamicAnchor", d2020, v1, core, Takes::anchor},
    {"$recursiveAnchor", d2019, d2019, core, Takes::boolean},
    {"$ref", d3, v1, core, Takes::string, Op::ref},
    {"$dynamicRef", d2020, v1, core, Takes::string, Op::dynamic_ref},
    {"$recursiveRef", d2019, d2019, core, Takes::string, Op::dynamic_ref},
    {"$vocabulary", d2019, d2020, core, Takes::vocabularies},
    {"$comment", d7, v1, core, Takes::string},
    {"$defs", d2019, v1, core, Takes::schema_map},
    {"definitions", d3, v1, core, Takes::schema_map},

    {"extends", d3, d3, applicator, Takes::schema_or_list, Op::all_of},
    {"disallow", d3, d3, applicator, Takes::types_or_schemas, Op::negation},
    {"allOf", d4, v1, applicator, Takes::schema_list, Op::all_of},
    {"anyOf", d4, v1, applicator, Takes::schema_list, Op::any_of},
    {"oneOf", d4, v1, applicator, Takes::schema_list, Op::one_of},
    {"not", d4, v1, applicator, Takes::schema, Op::negation},
    {"if", d7, v1, applicator, Takes::schema, Op::condition},
    {"then", d7, v1, applicator, Takes::schema, Op::condition},
    {"else", d7, v1, applicator, Takes::schema, Op::condition},
    {"dependencies", d3, v1, applicator, Takes::dependencies, Op::dependent_schemas},
    {"dependentSchemas", d2019, v1, applicator, Takes::schema_map, Op::dependent_schemas},
    {"propertyDependencies", v1, v1, applicator, Takes::schema_map_map, Op::property_dependencies},
    {"prefixItems", d2020, v1, applicator, Takes::schema_list, Op::prefix_items, arrays},
    {"items", d3, d2019, applicator, Takes::schema_or_list, Op::items, arrays},
    {"items", d2020, v1, applicator, Takes::schema, Op::items, arrays},
    {"additionalItems", d3, d2019, applicator, Takes::schema_or_boolean, Op::items, arrays},
    {"contains", d6, v1, applicator, Takes::schema, Op::contains, arrays},
    {"properties", d3, v1, applicator, Takes::schema_map, Op::properties, objects},
    {"patternProperties", d3, v1, applicator, Takes::schema_map, Op::pattern_properties, objects},
    {"additionalProperties", d3, v1, applicator, Takes::schema_or_boolean, Op::additional_properties,
     objects},
    {"propertyNames", d6, v1, applicator, Takes::schema, Op::property_names, objects},
    {"unevaluatedItems", d2019, v1, unevaluated, Takes::schema, Op::unevaluated_items, arrays},
    {"unevaluatedProperties", d2019, v1, unevaluated, Takes::schema, Op::unevaluated_properties, objects},

    {"type", d3, d3, validation, Takes::types_or_schemas, Op::type},
    {"type", d4, v1, validation, Takes::types, Op::type},
    {"const", d6, v1, validation, Takes::any, Op::constant},
    {"enum", d3, d4, validation, Takes::filled_array, Op::enumeration},
    {"enum", d6, v1, validation, Takes::array, Op::enumeration},
    {"minimum", d3, v1, validation, Takes::number, Op::minimum, numbers},
    {"maximum", d3, v1, validation, Takes::number, Op::maximum, numbers},
    {"exclusiveMinimum", d3, d4, validation, Takes::boolean, Op::exclusive_minimum, numbers},
    {"exclusiveMaximum", d3, d4, validation, Takes::boolean, Op::exclusive_maximum, numbers},
    {"exclusiveMinimum", d6, v1, validation, Takes::exclusive_bound, Op::exclusive_minimum, numbers},
    {"exclusiveMaximum", d6, v1, validation, Takes::exclusive_bound, Op::exclusive_maximum, numbers},
    {"divisibleBy", d3, d3, validation, Takes::positive_number, Op::multiple_of, numbers},
    {"multipleOf", d4, v1, validation, Takes::positive_number, Op::multiple_of, numbers},
    {"minLength", d3, v1, validation, Takes::count, Op::min_length, strings},
    {"maxLength", d3, v1, validation, Takes::count, Op::max_length, strings},
    {"pattern", d3, v1, validation, Takes::string, Op::pattern, strings},
    {"minItems", d3, v1, validation, Takes::count, Op::min_items, arrays},
    {"maxItems", d3, v1, validation, Takes::count, Op::max_items, arrays},
    {"uniqueItems", d3, v1, validation, Takes::boolean, Op::unique_items, arrays},
    {"minContains", d2019, v1, validation, Takes::count},
    {"maxContains", d2019, v1, validation, Takes::count},
    {"minProperties", d4, v1, validation, Takes::count, Op::min_properties, objects},
    {"maxProperties", d4, v1, validation, Takes::count, Op::max_properties, objects},
    {"required", d3, d3, validation, Takes::boolean},
    {"required", d4, d4, validation, Takes::filled_names, Op::required, objects},
    {"required", d6, v1, validation, Takes::names, Op::required, objects},
    {"dependentRequired", d2019, v1, validation, Takes::name_lists, Op::dependent_required, objects},

    // The keywords of these three vocabularies are annotations.
    {"title", d3, v1, meta_data, Takes::string},
    {"description", d3, v1, meta_data, Takes::string},
    {"default", d3, v1, meta_data, Takes::any},
    {"examples", d6, v1, meta_data, Takes::array},
    {"readOnly", d7, v1, meta_data, Takes::boolean},
    {"writeOnly", d7, v1, meta_data, Takes::boolean},
    {"deprecated", d2019, v1, meta_data, Takes::boolean},
    {"format", d3, v1, vocabulary::format, Takes::string, Op::format, strings},
    {"contentEncoding", d6, d7, content, Takes::string, Op::format, strings},
    {"contentMediaType", d6, d7, content, Takes::string, Op::format, strings},
    {"contentEncoding", d2019, v1, content, Takes::string},
    {"contentMediaType", d2019, v1, content, Takes::string},
    {"contentSchema", d2019, v1, content, Takes::schema},
};

constexpr std::uint8_t hash(std::string_view name) {
  return static_cast<std::uint8_t>(name.size() * 29 + name[0] * 13 + name[1] * 7 + name.back());
}

// Open addressing. An entry is a row's index plus one.
constexpr std::array<std::uint8_t, 256> by_hash = [] {
  std::array<std::uint8_t, 256> entries{};
  for (std::size_t row = 0; row < std::size(rows); ++row) {
    std::uint8_t at = hash(rows[row].name);
    while (entries[at] != 0) ++at;
    entries[at] = static_cast<std::uint8_t>(row + 1);
  }
  return entries;
}();

}  // namespace table

bool is_left_out_of_openapi_3_0(std::string_view name) {
  return name == "id" || name == "additionalItems" || name == "patternProperties" || name == "dependencies";
}

}  // namespace

std::span<const KeywordSpec> keyword_table() { return table::rows; }

const KeywordSpec* find_keyword(std::string_view name, const Grammar& grammar) {
  if (name.size() < 2 || (grammar.is_openapi_3_0() && is_left_out_of_openapi_3_0(name))) return nullptr;
  for (std::uint8_t at = table::hash(name); table::by_hash[at] != 0; ++at) {
    const KeywordSpec& spec = table::rows[table::by_hash[at] - 1];
    const bool is_defined = spec.first <= grammar.draft && grammar.draft <= spec.last &&
                            (spec.vocabulary & grammar.vocabularies) != 0;
    if (is_defined && spec.name == name) return &spec;
  }
  return nullptr;
}

}  // namespace assay::schema
