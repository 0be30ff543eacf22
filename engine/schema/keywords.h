// The keyword table: which dialects define each keyword, its shape, where its subschemas are and what it
// does. Identifier discovery, the preflight and graph building all read it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "assay/value.h"
#include "schema/dialect.h"
#include "schema/graph.h"

namespace assay::schema {

enum class Shape : std::uint8_t {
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

  // These hold subschemas.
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
  Shape shape;
  std::optional<Op> op = std::nullopt;  // none if it is only checked, or only read by another keyword
};

// Null if the keyword is unknown in this grammar.
const KeywordSpec* find_keyword(std::string_view name, const Grammar& grammar);

// A place in a keyword's value that must hold a subschema, and the way to it.
struct Slot {
  Value value;
  std::optional<std::size_t> index = std::nullopt;
  std::optional<std::string_view> name = std::nullopt;
  std::optional<std::string_view> second_name = std::nullopt;
};

// Passes over a container of the wrong type.
template <class Visit>
void for_each_slot(Shape shape, Value value, Visit visit) {
  const bool takes_one =
      shape == Shape::schema || shape == Shape::schema_or_boolean || shape == Shape::schema_or_list;
  const bool takes_list =
      shape == Shape::schema_or_list || shape == Shape::schema_list || shape == Shape::types_or_schemas;
  const bool takes_map =
      shape == Shape::schema_map || shape == Shape::schema_map_map || shape == Shape::dependencies;
  if (takes_list && value.type() == Type::array) {
    std::size_t index = 0;
    for (const Value item : value.items()) visit(Slot{item, index++});
  } else if (takes_one) {
    visit(Slot{value});
  } else if (takes_map && value.type() == Type::object) {
    for (const Member& member : value.members()) {
      if (shape != Shape::schema_map_map) {
        visit(Slot{member.value, std::nullopt, member.name});
      } else if (member.value.type() == Type::object) {
        for (const Member& inner : member.value.members()) {
          visit(Slot{inner.value, std::nullopt, member.name, inner.name});
        }
      }
    }
  }
}

}  // namespace assay::schema
