// The checks of a rule that apply no other rule.
#pragma once

#include <string_view>

#include "plan/plan.h"
#include "support/text.h"

namespace assay::plan {

inline bool is_well_within(const NumberRule& rule, const json::Number& number) {
  return rule.above < number.nearest && number.nearest < rule.below;
}

inline bool meets_bounds(const NumberRule& rule, const json::Number& number, Budget& budget) {
  for (const NumberRule::Bound& bound : rule.bounds) {
    const std::strong_ordering order = compare(number, bound.number, &budget);
    const bool is_lower = bound.op == schema::Op::minimum || bound.op == schema::Op::exclusive_minimum;
    const bool inclusive = bound.op == schema::Op::minimum || bound.op == schema::Op::maximum;
    if (std::is_eq(order) ? !inclusive : std::is_gt(order) != is_lower) return false;
  }
  return true;
}

inline bool passes(const NumberRule& rule, const json::Number& number, Budget& budget) {
  if (rule.integers != json::Integers::not_required && !json::is_integer(number, rule.integers, &budget))
    return false;
  if (!is_well_within(rule, number) && !meets_bounds(rule, number, budget)) return false;
  for (const json::Divisor& divisor : rule.divisors) {
    if (!divisor.divides(number, budget)) return false;
  }
  return rule.values == nullptr || rule.values->find(number, budget) != ValueSet::missing;
}

inline constexpr std::size_t text_bytes_per_step = 16;

[[gnu::noinline]] inline bool has_counted_length(const StringRule& rule, std::string_view text,
                                                 Budget& budget) {
  budget.spend(text.size() / text_bytes_per_step);
  return rule.length.holds(count_code_points(text));
}

// A code point takes one to four bytes, which often settles the length without counting. So does seeing from
// its ends that a short string is ASCII.
template <bool padded>
[[gnu::always_inline]] inline bool has_length(const StringRule& rule, std::string_view text, Budget& budget) {
  if ((text.size() + 3) / 4 >= rule.length.min && text.size() <= rule.length.max) [[likely]] {
    return true;
  }
  const Ends ends = ends_of<padded>(text);
  const bool is_short_ascii = text.size() <= 12 && ((ends.head | ends.tail) & 0x8080808080808080) == 0;
  return is_short_ascii ? rule.length.holds(text.size()) : has_counted_length(rule, text, budget);
}

template <bool padded>
bool passes(const StringRule& rule, std::string_view text, Budget& budget) {
  if (rule.values != nullptr && rule.values->find_string<padded>(text) == ValueSet::missing) return false;
  if (!has_length<padded>(rule, text, budget)) return false;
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
