#include "schema/keywords.h"

#include <array>

namespace assay::schema {
namespace {

namespace table {

constexpr Dialect d3 = Dialect::draft3, d4 = Dialect::draft4, d6 = Dialect::draft6, d7 = Dialect::draft7,
                  d2019 = Dialect::draft2019_09, d2020 = Dialect::draft2020_12, v1 = Dialect::v1;
using namespace vocabulary;

// The first row that fits counts.
constexpr KeywordSpec rows[] = {
    {"type", d4, d4, openapi, Shape::one_type, Op::type},
    {"items", d4, d4, openapi, Shape::schema, Op::items},
    {"nullable", d4, d4, openapi, Shape::boolean},
    {"readOnly", d4, d4, openapi, Shape::boolean},
    {"writeOnly", d4, d4, openapi, Shape::boolean},
    {"deprecated", d4, d4, openapi, Shape::boolean},
    {"discriminator", d4, v1, openapi, Shape::object},
    {"xml", d4, v1, openapi, Shape::object},
    {"externalDocs", d4, v1, openapi, Shape::object},
    {"example", d4, v1, openapi, Shape::any},

    {"$schema", d3, v1, core, Shape::string},
    {"id", d3, d4, core, Shape::string},
    {"$id", d6, v1, core, Shape::identifier},
    {"$anchor", d2019, v1, core, Shape::anchor},
    {"$dynamicAnchor", d2020, v1, core, Shape::anchor},
    {"$recursiveAnchor", d2019, d2019, core, Shape::boolean},
    {"$ref", d3, v1, core, Shape::string, Op::ref},
    {"$dynamicRef", d2020, v1, core, Shape::string, Op::dynamic_ref},
    {"$recursiveRef", d2019, d2019, core, Shape::string, Op::dynamic_ref},
    {"$vocabulary", d2019, d2020, core, Shape::vocabularies},
    {"$comment", d7, v1, core, Shape::string},
    {"$defs", d2019, v1, core, Shape::schema_map},
    {"definitions", d3, v1, core, Shape::schema_map},

    {"extends", d3, d3, applicator, Shape::schema_or_list, Op::all_of},
    {"disallow", d3, d3, applicator, Shape::types_or_schemas, Op::negation},
    {"allOf", d4, v1, applicator, Shape::schema_list, Op::all_of},
    {"anyOf", d4, v1, applicator, Shape::schema_list, Op::any_of},
    {"oneOf", d4, v1, applicator, Shape::schema_list, Op::one_of},
    {"not", d4, v1, applicator, Shape::schema, Op::negation},
    {"if", d7, v1, applicator, Shape::schema, Op::condition},
    {"then", d7, v1, applicator, Shape::schema, Op::condition},
    {"else", d7, v1, applicator, Shape::schema, Op::condition},
    {"dependencies", d3, v1, applicator, Shape::dependencies, Op::dependent_schemas},
    {"dependentSchemas", d2019, v1, applicator, Shape::schema_map, Op::dependent_schemas},
    {"propertyDependencies", v1, v1, applicator, Shape::schema_map_map, Op::property_dependencies},
    {"prefixItems", d2020, v1, applicator, Shape::schema_list, Op::prefix_items},
    {"items", d3, d2019, applicator, Shape::schema_or_list, Op::items},
    {"items", d2020, v1, applicator, Shape::schema, Op::items},
    {"additionalItems", d3, d2019, applicator, Shape::schema_or_boolean, Op::items},
    {"contains", d6, v1, applicator, Shape::schema, Op::contains},
    {"properties", d3, v1, applicator, Shape::schema_map, Op::properties},
    {"patternProperties", d3, v1, applicator, Shape::schema_map, Op::pattern_properties},
    {"additionalProperties", d3, v1, applicator, Shape::schema_or_boolean, Op::additional_properties},
    {"propertyNames", d6, v1, applicator, Shape::schema, Op::property_names},
    {"unevaluatedItems", d2019, v1, unevaluated, Shape::schema, Op::unevaluated_items},
    {"unevaluatedProperties", d2019, v1, unevaluated, Shape::schema, Op::unevaluated_properties},

    {"type", d3, d3, validation, Shape::types_or_schemas, Op::type},
    {"type", d4, v1, validation, Shape::types, Op::type},
    {"const", d6, v1, validation, Shape::any, Op::constant},
    {"enum", d3, d4, validation, Shape::filled_array, Op::enumeration},
    {"enum", d6, v1, validation, Shape::array, Op::enumeration},
    {"minimum", d3, v1, validation, Shape::number, Op::minimum},
    {"maximum", d3, v1, validation, Shape::number, Op::maximum},
    {"exclusiveMinimum", d3, d4, validation, Shape::boolean, Op::exclusive_minimum},
    {"exclusiveMaximum", d3, d4, validation, Shape::boolean, Op::exclusive_maximum},
    {"exclusiveMinimum", d6, v1, validation, Shape::exclusive_bound, Op::exclusive_minimum},
    {"exclusiveMaximum", d6, v1, validation, Shape::exclusive_bound, Op::exclusive_maximum},
    {"divisibleBy", d3, d3, validation, Shape::positive_number, Op::multiple_of},
    {"multipleOf", d4, v1, validation, Shape::positive_number, Op::multiple_of},
    {"minLength", d3, v1, validation, Shape::count, Op::min_length},
    {"maxLength", d3, v1, validation, Shape::count, Op::max_length},
    {"pattern", d3, v1, validation, Shape::string, Op::pattern},
    {"minItems", d3, v1, validation, Shape::count, Op::min_items},
    {"maxItems", d3, v1, validation, Shape::count, Op::max_items},
    {"uniqueItems", d3, v1, validation, Shape::boolean, Op::unique_items},
    {"minContains", d2019, v1, validation, Shape::count},
    {"maxContains", d2019, v1, validation, Shape::count},
    {"minProperties", d4, v1, validation, Shape::count, Op::min_properties},
    {"maxProperties", d4, v1, validation, Shape::count, Op::max_properties},
    {"required", d3, d3, validation, Shape::boolean},
    {"required", d4, d4, validation, Shape::filled_names, Op::required},
    {"required", d6, v1, validation, Shape::names, Op::required},
    {"dependentRequired", d2019, v1, validation, Shape::name_lists, Op::dependent_required},

    // The keywords of these three vocabularies are annotations.
    {"title", d3, v1, meta_data, Shape::string},
    {"description", d3, v1, meta_data, Shape::string},
    {"default", d3, v1, meta_data, Shape::any},
    {"examples", d6, v1, meta_data, Shape::array},
    {"readOnly", d7, v1, meta_data, Shape::boolean},
    {"writeOnly", d7, v1, meta_data, Shape::boolean},
    {"deprecated", d2019, v1, meta_data, Shape::boolean},
    {"format", d3, v1, vocabulary::format, Shape::string, Op::format},
    {"contentEncoding", d6, d7, content, Shape::string, Op::format},
    {"contentMediaType", d6, d7, content, Shape::string, Op::format},
    {"contentEncoding", d2019, v1, content, Shape::string},
    {"contentMediaType", d2019, v1, content, Shape::string},
    {"contentSchema", d2019, v1, content, Shape::schema},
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

const KeywordSpec* find_keyword(std::string_view name, const Grammar& grammar) {
  if (name.size() < 2 || (grammar.is_openapi_3_0() && is_left_out_of_openapi_3_0(name))) return nullptr;
  for (std::uint8_t at = table::hash(name); table::by_hash[at] != 0; ++at) {
    const KeywordSpec& spec = table::rows[table::by_hash[at] - 1];
    const bool is_defined = spec.first <= grammar.dialect && grammar.dialect <= spec.last &&
                            (spec.vocabulary & grammar.vocabularies) != 0;
    if (is_defined && spec.name == name) return &spec;
  }
  return nullptr;
}

}  // namespace assay::schema
