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

// Numbers

bool is_small_integer(const json::Number& number) {
  return number.form == json::Number::Form::int64 && std::abs(number.nearest) < 1e15;
}

const Rule* lower_number(Builder& builder, const Recipe& recipe, const ValueSet* values) {
  NumberRule rule;
  std::vector<NumberRule::Bound> bounds;
  std::vector<json::Divisor> divisors;
  builder.each_keyword(recipe.parts, [&](const Keyword& keyword, NodeId) {
    if (keyword.op == Op::type) rule.integers = std::max(rule.integers, keyword.integers);
    if (is_bound(keyword.op)) bounds.push_back({keyword.op, json::number_of(keyword.value)});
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
  const auto is_whole = [](Value value) { return is_integer(json::number_of(value)); };
  const bool are_whole = values != nullptr && rule.integers == json::Integers::by_value &&
                         std::ranges::all_of(values->values().subspan(1), is_whole);
  if (recipe.kind == Kind::integer || are_whole) rule.integers = json::Integers::not_required;
  rule.bounds = builder.arena.copy(bounds);
  rule.divisors = builder.arena.copy(divisors);
  rule.values = values;
  rule.tests = make_tests(builder, recipe);
  if (!rule.tests.empty()) {
    rule.shape = Shape::scalar;
  } else if (!divisors.empty() || rule.integers != json::Integers::not_required) {
    rule.shape = Shape::number;
  } else if (values == nullptr) {
    rule.shape = Shape::number_range;
  } else {
    rule.shape = bounds.empty() ? Shape::value_set : Shape::number;
  }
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

const Rule* lower_string(Builder& builder, const Recipe& recipe, const ValueSet* values) {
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
  rule.values = values;
  rule.tests = make_tests(builder, recipe);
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

// Constants

// The rule for the recipe's keywords other than `const` and `enum`, and for these values if there are any.
const Rule* lower_with(Builder& builder, Recipe recipe, const ValueSet* values) {
  if (recipe.kind == Kind::string) return lower_string(builder, recipe, values);
  if ((bit(recipe.kind) & json::number_kinds) != 0) return lower_number(builder, recipe, values);
  if (values != nullptr)
    recipe.clauses.push_back(
        {.op = Op::all_of, .rule = builder.arena.keep(Rule{Shape::value_set, {}, values})});
  const Rule* rule = recipe.kind == Kind::object ? lower_object(builder, recipe)
                     : recipe.kind == Kind::array
                         ? lower_array(builder, recipe)
                         : builder.arena.keep(Rule{Shape::tests, make_tests(builder, recipe)});
  const bool only_calls =
      rule->shape == Shape::tests && rule->tests.size() == 1 && rule->tests[0].op == Op::all_of;
  return only_calls ? rule->tests[0].operands[0].rule : rule;
}

// Takes from a union the branches that are sets, and gives one set: of the values in any of them, or for
// `oneOf`, in exactly one. Null if it takes none.
const ValueSet* take_sets(Builder& builder, Clause& clause, Kind kind) {
  std::vector<Value> listed;
  Ids others;
  for (const NodeId branch : clause.branches) {
    if (!builder.fuel.can_spare()) return nullptr;
    const Rule& rule = *builder.operand_rule(branch, kind, clause.marks);
    if (rule.shape == Shape::string_set || rule.shape == Shape::value_set) {
      builder.fuel.look(rule.values->values().size());
      listed.insert(listed.end(), rule.values->values().begin() + 1, rule.values->values().end());
    } else {
      others.push_back(branch);
    }
  }
  if (clause.branches.size() - others.size() < 2) return nullptr;
  const ValueSet* set = builder.make_set(listed);
  if (clause.op == Op::one_of && set->values().size() != listed.size() + 1) {
    // A value in two sets must fail even if one other branch passes it.
    if (!others.empty()) return nullptr;
    std::vector<std::size_t> counts(set->values().size());
    for (const Value& value : listed) ++counts[builder.number_in(*set, value)];
    std::erase_if(listed, [&](Value value) { return counts[builder.number_in(*set, value)] > 1; });
    set = builder.make_set(listed);
  }
  clause.branches = std::move(others);
  return set;
}

}  // namespace

const Rule* lower(Builder& builder, Recipe recipe) {
  // The values of the recipe's kind that every union of sets, `const` and `enum` lists.
  const ValueSet* allowed = nullptr;
  for (Clause& clause : recipe.clauses) {
    const ValueSet* set = is_union(clause.op) ? take_sets(builder, clause, recipe.kind) : nullptr;
    if (set != nullptr && clause.branches.empty() && allowed == nullptr) {
      allowed = set;
    } else if (set != nullptr) {
      clause.rule = lower_with(builder, {{recipe.kind}}, set);
    }
  }
  std::erase_if(recipe.clauses,
                [](const Clause& clause) { return clause.branches.empty() && clause.rule == nullptr; });
  builder.each_keyword(recipe.parts, [&](const Keyword& keyword, NodeId) {
    if (!is_constant(keyword.op)) return;
    std::vector<Value> values;
    values.reserve(keyword.op == Op::enumeration ? keyword.value.size() : 1);
    builder.fuel.look(values.capacity());
    each_constant(keyword, [&](Value value) {
      if ((schema::kinds_equal_to(value) & bit(recipe.kind)) == 0) return;
      if (allowed == nullptr || builder.number_in(*allowed, value) != ValueSet::missing)
        values.push_back(value);
    });
    allowed = builder.make_set(values);
  });
  return lower_with(builder, std::move(recipe), allowed);
}

std::span<const Test> make_tests(Builder& builder, const Recipe& recipe) {
  std::vector<Test> tests;
  builder.each_keyword(recipe.parts, [&](const Keyword& keyword, NodeId) {
    if (keyword.op == Op::custom) tests.push_back({.op = Op::custom, .custom = keyword.custom});
  });
  for (const Clause& clause : recipe.clauses) {
    std::vector<Operand> operands;
    for (const NodeId branch : clause.branches)
      operands.push_back({builder.operand_rule(branch, recipe.kind, clause.marks)});
    if (clause.rule != nullptr) operands.push_back({clause.rule});
    builder.fuel.make(operands.size());
    tests.push_back({clause.op, clause.marks, builder.arena.copy(operands), nullptr, clause.edge});
  }
  return builder.arena.copy(tests);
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

}  // namespace assay::plan
