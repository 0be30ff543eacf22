// What the walk asks of nearly every value, without a call where the value is on a parser's tape.
#pragma once

#include <string_view>

#include "assay/value.h"
#include "json/equality.h"
#include "json/tape.h"
#include "support/hash.h"

namespace assay::explain {

inline json::Kind read_kind(const Value& value) { return json::kind_of(value); }

inline std::string_view read_string(const Value& value) { return json::TapeView(value).string(); }

inline bool same_value(const Value& a, const Value& b, json::Comparer& comparer, Budget& budget) {
  if (read_kind(a) != json::Kind::string) return comparer.equal(a, b, budget);
  const std::string_view text = read_string(a);
  const bool alike = read_kind(b) == json::Kind::string && read_string(b).size() == text.size();
  budget.spend(1 + (alike ? text.size() / 64 : 0));
  return alike && same_text(text, read_string(b));
}

}  // namespace assay::explain
