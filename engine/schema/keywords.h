// The keyword table: which dialects define each keyword, what it takes, where its subschemas are and what it
// does. Identifier discovery, the preflight and graph building all read it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "assay/value.h"
#include "json/equality.h"
#include "json/tape.h"
#include "schema/dialect.h"
#include "schema/graph.h"
#include "support/budget.h"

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
  json::Kinds kinds = json::all_kinds;  // the values that the `op` looks at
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

// The preflight, in preflight.cpp.

// "must be ..., not ...", or nothing if the value is right.
using Objection = std::optional<std::string>;

struct Preflight {
  // A keyword's value, but not the subschemas in it.
  Objection check(Takes takes, Value value) const;
  // One place in that value, which must hold a schema.
  Objection check(const KeywordSpec& spec, const Slot& slot) const;
  // Whether the draft has the keyword, and both checks pass.
  bool allows(std::string_view keyword, Value value) const;

  Dialect draft;
  json::Comparer& comparer;
  Budget& budget;
};

bool is_schema(Value value, Dialect draft);
bool is_count(Value value);
// Zero if it names no type. "integer" is Kind::integer alone.
json::Kinds kinds_named(std::string_view name, Dialect draft);

// Schema text for a message: clipped and escaped. URIs get more room, since their ends tell them apart.
std::string excerpt(Value value);
std::string excerpt(std::string_view text);
std::string excerpt_uri(std::string_view uri);

}  // namespace assay::schema
