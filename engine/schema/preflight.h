// The rules for the value of each keyword. A schema that breaks one is unusable, because any guess at what
// {"minLength": "3"} means could pass documents that its author wanted rejected.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "json/equality.h"
#include "json/tape.h"
#include "schema/keywords.h"
#include "support/budget.h"

namespace assay::schema {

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
