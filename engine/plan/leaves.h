// The checks of a rule that apply no other rule.
#pragma once

#include <string_view>

#include "plan/plan.h"
#include "support/text.h"

namespace assay::plan {

inline bool meets_bounds(const NumberRule& rule, const json::Number& number) {
  for (const NumberRule::Bound& bound : rule.bounds) {
    const std::strong_ordering order = compare(number, bound.number);
    const bool is_lower = bound.op == schema::Op::minimum || bound.op == schema::Op::exclusive_minimum;
    const bool inclusive = bound.op == schema::Op::minimum || bound.op == schema::Op::maximum;
    if (std::is_eq(order) ? !inclusive : std::is_gt(order) != is_lower) return false;
  }
  return true;
}

inline bool passes(const NumberRule& rule, const json::Number& number, Budget& budget) {
  if (number.form == json::Number::Form::real && !json::is_integer(number, rule.integers)) return false;
  const bool well_within = rule.above < number.nearest && number.nearest < rule.below;
  if (!well_within && !meets_bounds(rule, number)) return false;
  for (const json::Number& divisor : rule.divisors) {
    if (!json::is_multiple_of(number, divisor, budget)) return false;
  }
  return rule.values == nullptr || rule.values->find(number) != ValueSet::missing;
}

inline constexpr std::size_t text_bytes_per_step = 16;

template <bool padded>
bool passes(const StringRule& rule, std::string_view text, Budget& budget) {
  if (rule.values != nullptr && rule.values->strings().find<padded>(text) == ValueSet::missing) return false;
  // A code point takes one to four bytes, which often settles the length without counting.
  if ((text.size() + 3) / 4 < rule.length.min || text.size() > rule.length.max) {
    budget.spend(text.size() / text_bytes_per_step);
    if (!rule.length.holds(count_code_points(text))) return false;
  }
  for (const regex::Pattern* pattern : rule.patterns) {
    if (!pattern->matches(text, budget)) return false;
  }
  for (const FormatCheck* format : rule.formats) {
    budget.spend(1 + text.size() / text_bytes_per_step);
    if (!(*format)(text)) return false;
  }
  return true;
}

}  // namespace assay::plan
