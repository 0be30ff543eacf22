// The preflight's rules for the value of each keyword.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "json/equality.h"
#include "json/kind.h"
#include "schema/keywords.h"
#include "support/budget.h"

namespace assay::schema {

// "must be ..., not ..." if the value has the wrong shape. Subschemas are judged one by one, by `slot_fault`.
std::optional<std::string> shape_fault(Shape shape, Value value, Dialect dialect, json::Comparer& comparer,
                                       Budget& budget);

bool is_schema(Value value, Dialect dialect);
std::optional<std::string> slot_fault(const KeywordSpec& spec, const Slot& slot, Dialect dialect);

bool is_count(Value value);
// Zero if it names no type. "integer" is Kind::integer alone.
json::Kinds kinds_named(std::string_view name, Dialect dialect);

// Schema text for a message: clipped and escaped.
std::string excerpt(Value value);
std::string excerpt(std::string_view text);
// URIs get more room, since their ends tell them apart.
std::string excerpt_uri(std::string_view uri);

}  // namespace assay::schema
