// The keyword table: which dialects define each keyword, what it takes, where its subschemas are and what it
// does. Identifier discovery, the preflight and graph building all read it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "assay/value.h"
#include "schema/dialect.h"
#include "schema/graph.h"

namespace assay::schema {

// What a keyword's value must be.
enum class Takes : std::uint8_t {
  any,
  boolean,
  string,
  number,
  exclusive_bound,  // a number that was a boolean until draft 4
  positive_number,
  count,
  array,
  filled_array,
  object,
  names,
  filled_names,
  name_lists,
  types,
  one_type,
  identifier,
  anchor,
  vocabularies,
  schema,
  schema_or_boolean,  // also in drafts 3 and 4, where no other schema may be a boolean
  schema_or_list,
  schema_list,
  schema_map,
  schema_map_map,
  dependencies,
  types_or_schemas,
};

struct KeywordSpec {
  std::string_view name;
  Dialect first;
  Dialect last;
  Vocabularies vocabulary;
  Takes takes;
  std::optional<Op> op = std::nullopt;  // none if it is only checked, or only read by another keyword
};

// A keyword has a row for each meaning that it has had.
std::span<const KeywordSpec> keyword_table();

// Null if the keyword is unknown in this grammar.
const KeywordSpec* find_keyword(std::string_view name, const Grammar& grammar);

// A place in a keyword's value that must hold a subschema, and the way to it.
struct Slot {
  Value value;
  std::optional<std::size_t> index = std::nullopt;
  std::optional<std::string_view> name = std::nullopt;
  std::optional<std::string_view> second_name = std::nullopt;
};

// Passes over a container of the wrong type, and over the names that may stand among the schemas of
// `dependencies` and of draft 3's `type`.
template <class Visit>
void for_each_slot(Takes takes, Value value, Visit visit) {
  const auto is = [takes](auto... some) { return ((takes == some) || ...); };
  if (is(Takes::schema_or_list, Takes::schema_list, Takes::types_or_schemas) && value.type() == Type::array) {
    std::size_t index = 0;
    for (const Value item : value.items()) {
      if (takes != Takes::types_or_schemas || item.type() == Type::object) visit(Slot{item, index});
      ++index;
    }
  } else if (is(Takes::schema, Takes::schema_or_boolean, Takes::schema_or_list)) {
    visit(Slot{value});
  } else if (is(Takes::schema_map, Takes::schema_map_map, Takes::dependencies) &&
             value.type() == Type::object) {
    for (const auto& [name, child] : value.members()) {
      const Type type = child.type();
      if (takes == Takes::schema_map_map && type == Type::object) {
        for (const Member& inner : child.members()) visit(Slot{inner.value, std::nullopt, name, inner.name});
      } else if (takes == Takes::schema_map ||
                 (takes == Takes::dependencies && (type == Type::object || type == Type::boolean))) {
        visit(Slot{child, std::nullopt, name});
      }
    }
  }
}

}  // namespace assay::schema
