// Lowering: turns a recipe into a rule. The keywords of all its parts are merged, and the rule gets the
// simplest shape that can run it. Objects have a file of their own, lower_objects.cpp.
//
//   parts {"minLength": 1, "maxLength": 9} and {"maxLength": 5}   ->   string_length, from 1 to 5
//   parts {"prefixItems": [A]} and {"items": B}                   ->   item 0: A and B; other items: B
#include <algorithm>
#include <cmath>

#include "plan/builder.h"

namespace assay::plan {
namespace {

const ValueSet* make_set(Builder& builder, std::span<const Value> values) {
  builder.fuel.make(values.size());
  return builder.arena.keep(ValueSet(values, builder.arena, builder.comparer, builder.fuel.budget()));
}

// The values of the recipe's kind that every `const` and `enum` lists; null if there is no such keyword.
const ValueSet* allowed_values(Builder& builder, const Recipe& recipe) {
  const ValueSet* allowed = nullptr;
  builder.each_keyword(recipe.parts, [&](const Keyword& keyword, NodeId) {
    if (!is_constant(keyword.op)) return;
    std::vector<Value> values;
    values.reserve(keyword.op == Op::enumeration ? keyword.value.size() : 1);
    builder.fuel.look(values.capacity());
    each_constant(keyword, [&](Value value) {
      if ((schema::kinds_equal_to(value) & bit(recipe.kind)) == 0) return;
      if (allowed == nullptr ||
          allowed->find(value, builder.comparer, builder.fuel.budget()) != ValueSet::missing)
        values.push_back(value);
    });
    allowed = make_set(builder, values);
  });
  return allowed;
}

// For any kind but objects, whose tests also use the names that were seen.
std::span<const Test> make_tests(Builder& builder, const Recipe& recipe) {
  std::vector<Test> tests = keyword_tests(builder, recipe);
  for (const Clause& clause : recipe.clauses) {
    builder.fuel.make(clause.branches.size());
    const auto operands = builder.arena.array<Operand>(clause.branches.size());
    for (std::size_t i = 0; i < operands.size(); ++i) {
      operands[i].rule = builder.operand_rule(clause.branches[i], recipe.kind, clause.marks);
    }
    tests.push_back({clause.op, clause.marks, operands});
  }
  return builder.arena.copy(tests);
}

// Numbers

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

const Rule* lower_number(Builder& builder, const Recipe& recipe) {
  NumberRule rule;
  std::vector<NumberRule::Bound> bounds;
  std::vector<json::Divisor> divisors;
  builder.each_keyword(recipe.parts, [&](const Keyword& keyword, NodeId) {
    if (keyword.op == Op::type) rule.integers = std::max(rule.integers, keyword.integers);
    if (keyword.op == Op::minimum || keyword.op == Op::exclusive_minimum || keyword.op == Op::maximum ||
        keyword.op == Op::exclusive_maximum)
      bounds.push_back({keyword.op, json::number_of(keyword.value)});
    if (keyword.op != Op::multiple_of) return;
    // Every integer is a multiple of what divides 1, such as 0.01.
    const json::Divisor divisor(json::number_of(keyword.value));
    if (recipe.kind != Kind::integer || !divisor.surely_divides_one()) divisors.push_back(divisor);
  });
  for (const NumberRule::Bound& bound : bounds) {
    // For an integer, "at least 3" is "above 2.5", which spares the bound itself the exact comparison.
    const bool has_slack =
        bound.is_inclusive() && is_small_integer(bound.number) && recipe.kind == Kind::integer;
    const double slack = has_slack ? 0.5 : 0.0;
    if (bound.is_lower()) rule.above = std::max(rule.above, bound.number.nearest - slack);
    if (!bound.is_lower()) rule.below = std::min(rule.below, bound.number.nearest + slack);
  }
  if (recipe.kind == Kind::integer) rule.integers = json::Integers::not_required;
  rule.bounds = builder.arena.copy(bounds);
  rule.divisors = builder.arena.copy(divisors);
  rule.values = allowed_values(builder, recipe);
  rule.tests = make_tests(builder, recipe);
  const bool has_sure_range =
      divisors.empty() && rule.integers == json::Integers::not_required &&
      (rule.values == nullptr || (recipe.kind == Kind::integer && narrow_to_values(rule)));
  rule.shape = !rule.tests.empty() ? Shape::scalar : has_sure_range ? Shape::number_range : Shape::number;
  return builder.arena.keep(rule);
}

// Strings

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

// A union of string sets is one set: of the strings in any of them, or for `oneOf`, in exactly one.
// Null if the test is anything else.
const ValueSet* merge_string_sets(Builder& builder, const Test& test) {
  if (!builder.fuel.fusing() || (test.op != Op::any_of && test.op != Op::one_of)) return nullptr;
  const auto is_set = [](const Operand& operand) { return operand.rule->shape == Shape::string_set; };
  if (!std::all_of(test.operands.begin(), test.operands.end(), is_set)) return nullptr;

  std::vector<Value> listed;
  for (const Operand& operand : test.operands) {
    const auto values = static_cast<const StringRule*>(operand.rule)->values->values().subspan(1);
    builder.fuel.look(values.size());
    listed.insert(listed.end(), values.begin(), values.end());
  }
  const ValueSet* any = make_set(builder, listed);
  if (test.op == Op::any_of || any->values().size() == listed.size() + 1) return any;

  std::vector<std::size_t> counts(any->values().size());
  for (const Value& value : listed) ++counts[any->find(value, builder.comparer, builder.fuel.budget())];
  std::erase_if(listed, [&](Value value) {
    return counts[any->find(value, builder.comparer, builder.fuel.budget())] > 1;
  });
  return make_set(builder, listed);
}

const Rule* lower_string(Builder& builder, const Recipe& recipe) {
  StringRule rule;
  std::vector<const regex::Pattern*> patterns;
  std::vector<const FormatCheck*> formats;
  builder.each_keyword(recipe.parts, [&](const Keyword& keyword, NodeId) {
    switch (keyword.op) {
      case Op::min_length: rule.length.min = std::max(rule.length.min, keyword.count); break;
      case Op::max_length: rule.length.max = std::min(rule.length.max, keyword.count); break;
      case Op::pattern: patterns.push_back(keyword.edges[0].pattern); break;
      case Op::format: formats.push_back(keyword.format); break;
      default: break;
    }
  });
  rule.patterns = builder.arena.copy(patterns);
  if (!patterns.empty()) rule.first_pattern = patterns[0];
  rule.formats = builder.arena.copy(formats);
  rule.values = allowed_values(builder, recipe);
  rule.tests = make_tests(builder, recipe);
  if (rule.values == nullptr && !rule.tests.empty()) {
    rule.values = merge_string_sets(builder, rule.tests.back());
    if (rule.values != nullptr) rule.tests = rule.tests.first(rule.tests.size() - 1);
  }
  if (const format::Check* check = formats.empty() ? nullptr : formats[0]->target<format::Check>()) {
    rule.built_in_format = *check;
  }
  if (rule.values != nullptr) rule.strings = rule.values->strings();
  rule.shape = string_shape(rule);
  return builder.arena.keep(rule);
}

// Arrays

// A subschema for every item from an index on.
struct Tail {
  std::size_t from;
  NodeId schema;
};

Shape array_shape(const ArrayRule& rule) {
  if (!rule.contains.empty() || rule.marking != Marking::none || rule.marks_all) return Shape::array;
  if (rule.prefix.empty() && rule.rest.is_trivial() && rule.size.is_unbounded() && !rule.unique)
    return Shape::tests;
  if (!rule.tests.empty()) return Shape::array;
  const auto is_typed = [](const Child& child) { return child.is_typed(); };
  if (rule.rest.is_trivial()) return Shape::plain_array;
  if (is_typed(rule.rest) && std::all_of(rule.prefix.begin(), rule.prefix.end(), is_typed))
    return rule.prefix.empty() ? Shape::typed_array : Shape::typed_tuple;
  return rule.unique || !rule.prefix.empty() ? Shape::plain_array : Shape::uniform_array;
}

const Rule* lower_array(Builder& builder, const Recipe& recipe) {
  ArrayRule rule;
  fill_container_rule(builder, recipe, rule);
  const auto longest_prefix = [&](const Ids& parts) {
    std::size_t length = 0;
    builder.each_keyword(parts, [&](const Keyword& keyword, NodeId) {
      if (keyword.op == Op::prefix_items) length = std::max(length, keyword.edges.size());
    });
    return length;
  };

  std::vector<std::span<const Edge>> prefixes;
  std::vector<Tail> tails;
  std::vector<ArrayRule::Contains> contains;
  builder.each_keyword(recipe.parts, [&](const Keyword& keyword, NodeId part) {
    if (keyword.op == Op::unique_items) rule.unique = true;
    if (keyword.op == Op::prefix_items) prefixes.push_back(keyword.edges);
    if (keyword.op == Op::items) tails.push_back({keyword.count, keyword.edges[0].node});
    if (keyword.op != Op::contains) return;
    contains.push_back({builder.child_for(keyword.edges[0].node), {keyword.count, keyword.max_count}});
    contains.back().child.marks = keyword.marks_items && recipe.is_marking(part);
  });
  // What `unevaluatedItems` finds evaluated is the longest prefix in its scope.
  for (const auto& [schema, scope] : recipe.fixed) tails.push_back({longest_prefix(scope), schema});

  Ids schemas;
  const auto child_at = [&](std::size_t index) {
    builder.fuel.make(1 + (prefixes.size() + tails.size()) / 4);
    schemas.clear();
    for (const auto prefix : prefixes) {
      if (index < prefix.size()) schemas.push_back(prefix[index].node);
    }
    for (const Tail& tail : tails) {
      if (index >= tail.from) schemas.push_back(tail.schema);
    }
    return builder.child_for(schemas);
  };
  const auto prefix = builder.arena.array<LoopChild>(longest_prefix(recipe.parts));
  const std::size_t marked = longest_prefix(recipe.marking_parts);
  for (std::size_t i = 0; i < prefix.size(); ++i) {
    prefix[i] = child_at(i);
    prefix[i].marks = i < marked;
    builder.copy_rules_later(prefix[i]);
  }
  rule.prefix = prefix;
  rule.rest = child_at(prefix.size());
  rule.contains = builder.arena.copy(contains);
  rule.tests = make_tests(builder, recipe);

  rule.shape = array_shape(rule);
  ArrayRule* kept = builder.arena.keep(rule);
  builder.copy_rules_later(kept->rest);
  return kept;
}

}  // namespace

// Numbers and strings hold their constants themselves, and null and booleans were settled by kind.
std::vector<Test> keyword_tests(Builder& builder, const Recipe& recipe) {
  std::vector<Test> tests;
  if (const ValueSet* values =
          (bit(recipe.kind) & json::container_kinds) != 0 ? allowed_values(builder, recipe) : nullptr) {
    tests.push_back({.op = Op::enumeration, .values = values});
  }
  builder.each_keyword(recipe.parts, [&](const Keyword& keyword, NodeId) {
    if (keyword.op == Op::custom) tests.push_back({.op = Op::custom, .custom = keyword.custom});
  });
  return tests;
}

void fill_container_rule(Builder& builder, const Recipe& recipe, ContainerRule& rule) {
  const Op min = recipe.kind == Kind::array ? Op::min_items : Op::min_properties;
  const Op max = recipe.kind == Kind::array ? Op::max_items : Op::max_properties;
  builder.each_keyword(recipe.parts, [&](const Keyword& keyword, NodeId) {
    if (keyword.op == min) rule.size.min = std::max(rule.size.min, keyword.count);
    if (keyword.op == max) rule.size.max = std::min(rule.size.max, keyword.count);
  });
  rule.marking = recipe.marking;
  rule.marks_all = recipe.marks_all;
  if (recipe.marking == Marking::for_itself) rule.unevaluated = builder.child_for(recipe.unevaluated);
}

const Rule* lower(Builder& builder, const Recipe& recipe) {
  switch (recipe.kind) {
    case Kind::integer:
    case Kind::real: return lower_number(builder, recipe);
    case Kind::string: return lower_string(builder, recipe);
    case Kind::array: return lower_array(builder, recipe);
    case Kind::object: return lower_object(builder, recipe);
    default: return builder.arena.keep(Rule{Shape::tests, make_tests(builder, recipe)});
  }
}

const Rule* lower_dispatch(Builder& builder, std::string_view tag, const ValueSet& values,
                           std::span<const Rule* const> cases, const Rule* absent) {
  builder.fuel.make(1 + cases.size());
  std::vector<std::string_view> strings;
  for (const Name& string : values.strings().entries().subspan(1)) strings.push_back(string.text());
  const NameTable<Dispatch::Case> string_cases(strings, builder.arena);
  for (std::size_t number = 0; number <= strings.size(); ++number)
    string_cases.entries()[number].rule = RuleRef(*cases[number]);
  const Shape shape = cases.size() == 1 ? Shape::presence : Shape::dispatch;
  return builder.arena.keep(Dispatch{{shape}, Name(tag), string_cases, &values, cases.data(), absent});
}

}  // namespace assay::plan
