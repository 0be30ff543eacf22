// The rules for numbers and strings.
#include <algorithm>

#include "plan/builder.h"

namespace assay::plan {
namespace {

Shape string_shape(const StringRule& rule) {
  const bool has_length = !rule.length.is_unbounded();
  const bool has_values = rule.values != nullptr;
  const std::size_t checks =
      rule.patterns.size() + rule.formats.size() + (has_length ? 1 : 0) + (has_values ? 1 : 0);
  if (!rule.tests.empty()) return checks == 0 ? Shape::tests : Shape::scalar;
  if (checks != 1) return Shape::string;
  if (has_length) return Shape::string_length;
  if (has_values) return Shape::string_set;
  if (!rule.patterns.empty()) return Shape::string_pattern;
  return rule.built_in_format != nullptr ? Shape::string_format : Shape::string;
}

bool is_small_integer(const json::Number& number) {
  return number.form == json::Number::Form::int64 && std::abs(number.nearest) < 1e15;
}

// To an integer, the values 1, 2, 3 are a range. False unless they are all in a row.
bool narrow_to_values(NumberRule& rule) {
  const std::span<const Value> values = rule.values->values().subspan(1);  // distinct and in order
  const auto is_small = [](Value value) { return is_small_integer(json::number_of(value)); };
  if (values.empty() || !std::all_of(values.begin(), values.end(), is_small)) return false;
  const double first = values.front().number();
  const double last = values.back().number();
  if (last - first + 1 != static_cast<double>(values.size())) return false;
  rule.above = std::max(rule.above, first - 0.5);
  rule.below = std::min(rule.below, last + 0.5);
  return true;
}

}  // namespace

const Rule* Builder::make_number_rule(const Recipe& recipe) {
  NumberRule rule;
  std::vector<NumberRule::Bound> bounds;
  std::vector<json::Divisor> divisors;
  // For an integer, "at least 3" is "above 2.5", which spares the bound itself the exact comparison.
  const auto slack = [&](const NumberRule::Bound& bound) {
    const bool inclusive = bound.op == Op::minimum || bound.op == Op::maximum;
    return inclusive && is_small_integer(bound.number) && recipe.kind == Kind::integer ? 0.5 : 0.0;
  };
  each_keyword(recipe.members, [&](const Keyword& keyword) {
    switch (keyword.op) {
      case Op::type: rule.integers = std::max(rule.integers, keyword.integers); break;
      case Op::multiple_of: {
        // Every integer is a multiple of what divides 1, such as 0.01.
        const json::Divisor divisor(json::number_of(keyword.value));
        if (recipe.kind != Kind::integer || !divisor.surely_divides_one()) divisors.push_back(divisor);
        break;
      }
      case Op::minimum:
      case Op::exclusive_minimum:
        bounds.push_back({keyword.op, json::number_of(keyword.value)});
        rule.above = std::max(rule.above, bounds.back().number.nearest - slack(bounds.back()));
        break;
      case Op::maximum:
      case Op::exclusive_maximum:
        bounds.push_back({keyword.op, json::number_of(keyword.value)});
        rule.below = std::min(rule.below, bounds.back().number.nearest + slack(bounds.back()));
        break;
      default: break;
    }
  });
  if (recipe.kind == Kind::integer) rule.integers = json::Integers::not_required;
  rule.bounds = arena_.copy(bounds);
  rule.divisors = arena_.copy(divisors);
  rule.values = allowed_values(recipe);
  rule.tests = make_tests(recipe);
  const bool has_sure_range =
      divisors.empty() && rule.integers == json::Integers::not_required &&
      (rule.values == nullptr || (recipe.kind == Kind::integer && narrow_to_values(rule)));
  rule.shape = !rule.tests.empty() ? Shape::scalar : has_sure_range ? Shape::number_range : Shape::number;
  return arena_.keep(rule);
}

// A union of string sets is one set: of the strings in any of them, or for `oneOf`, in exactly one.
// Null if the test is anything else.
const ValueSet* Builder::merge_string_sets(const Test& test) {
  if (!fuel_.fusing() || (test.op != Op::any_of && test.op != Op::one_of)) return nullptr;
  const auto is_set = [](const Operand& operand) { return operand.rule->shape == Shape::string_set; };
  if (!std::all_of(test.operands.begin(), test.operands.end(), is_set)) return nullptr;

  std::vector<Value> listed;
  for (const Operand& operand : test.operands) {
    const auto values = static_cast<const StringRule*>(operand.rule)->values->values().subspan(1);
    fuel_.look(values.size());
    listed.insert(listed.end(), values.begin(), values.end());
  }
  const ValueSet* any = make_set(listed);
  if (test.op == Op::any_of || any->values().size() == listed.size() + 1) return any;

  std::vector<std::size_t> counts(any->values().size());
  for (const Value& value : listed) ++counts[any->find_string(value.string())];
  std::erase_if(listed, [&](Value value) { return counts[any->find_string(value.string())] > 1; });
  return make_set(listed);
}

const Rule* Builder::make_string_rule(const Recipe& recipe) {
  StringRule rule;
  std::vector<const regex::Pattern*> patterns;
  std::vector<const FormatCheck*> formats;
  each_keyword(recipe.members, [&](const Keyword& keyword) {
    switch (keyword.op) {
      case Op::min_length: rule.length.min = std::max(rule.length.min, keyword.count); break;
      case Op::max_length: rule.length.max = std::min(rule.length.max, keyword.count); break;
      case Op::pattern: patterns.push_back(keyword.edges[0].pattern); break;
      case Op::format: formats.push_back(keyword.format); break;
      default: break;
    }
  });
  rule.patterns = arena_.copy(patterns);
  if (!patterns.empty()) rule.first_pattern = patterns[0];
  rule.formats = arena_.copy(formats);
  rule.values = allowed_values(recipe);
  rule.tests = make_tests(recipe);
  if (rule.values == nullptr && !rule.tests.empty()) {
    rule.values = merge_string_sets(rule.tests.back());
    if (rule.values != nullptr) rule.tests = rule.tests.first(rule.tests.size() - 1);
  }
  if (const format::Check* check = formats.empty() ? nullptr : formats[0]->target<format::Check>()) {
    rule.built_in_format = *check;
  }
  if (rule.values != nullptr) rule.strings = rule.values->strings();
  rule.shape = string_shape(rule);
  return arena_.keep(rule);
}

}  // namespace assay::plan
