// The parts that rules for several kinds share: constants, custom keywords, clauses and sizes.
#include <algorithm>

#include "plan/builder.h"

namespace assay::plan {

const ValueSet* Builder::make_set(std::span<const Value> values) {
  fuel_.make(values.size());
  return arena_.keep(ValueSet(values, arena_, comparer_, fuel_.budget()));
}

// The values of the recipe's kind that every `const` and `enum` lists; null if there is no such keyword.
const ValueSet* Builder::allowed_values(const Recipe& recipe) {
  const ValueSet* allowed = nullptr;
  each_keyword(recipe.members, [&](const Keyword& keyword) {
    if (!is_constant(keyword.op)) return;
    std::vector<Value> values;
    values.reserve(keyword.op == Op::enumeration ? keyword.value.size() : 1);
    fuel_.look(values.capacity());
    each_constant(keyword, [&](Value value) {
      if ((kinds_equal_to(value) & bit(recipe.kind)) == 0) return;
      if (allowed == nullptr || allowed->find(value, comparer_, fuel_.budget()) != ValueSet::missing)
        values.push_back(value);
    });
    allowed = make_set(values);
  });
  return allowed;
}

// Numbers and strings hold their constants themselves, and null and booleans were settled by kind.
std::vector<Test> Builder::keyword_tests(const Recipe& recipe) {
  std::vector<Test> tests;
  if (const ValueSet* values = recipe.kind >= Kind::array ? allowed_values(recipe) : nullptr) {
    tests.push_back({.op = Op::enumeration, .values = values});
  }
  each_keyword(recipe.members, [&](const Keyword& keyword) {
    if (keyword.op == Op::custom) tests.push_back({.op = Op::custom, .custom = keyword.custom});
  });
  return tests;
}

// For any kind but objects, whose tests also use the names that were seen.
std::span<const Test> Builder::make_tests(const Recipe& recipe) {
  std::vector<Test> tests = keyword_tests(recipe);
  for (const Clause& clause : recipe.clauses) {
    fuel_.make(clause.branches.size());
    const auto operands = arena_.array<Operand>(clause.branches.size());
    for (std::size_t i = 0; i < operands.size(); ++i) {
      operands[i].rule = operand_rule(clause.branches[i], recipe.kind, clause.marks);
    }
    tests.push_back({clause.op, clause.marks, operands});
  }
  return arena_.copy(tests);
}

void Builder::fill_container_rule(ContainerRule& rule, const Recipe& recipe) {
  const Op min = recipe.kind == Kind::array ? Op::min_items : Op::min_properties;
  const Op max = recipe.kind == Kind::array ? Op::max_items : Op::max_properties;
  each_keyword(recipe.members, [&](const Keyword& keyword) {
    if (keyword.op == min) rule.size.min = std::max(rule.size.min, keyword.count);
    if (keyword.op == max) rule.size.max = std::min(rule.size.max, keyword.count);
  });
  rule.marking = recipe.marking;
  rule.marks_all = recipe.marks_all;
  if (recipe.marking == Marking::for_itself) rule.unevaluated = child_for(recipe.unevaluated);
}

}  // namespace assay::plan
