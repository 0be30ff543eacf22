// Running the rules that apply several rules to one value: their tests, their marks and their memo.
#pragma once

#include <type_traits>

#include "plan/evaluator.h"

namespace assay::plan {

// Only these rules can multiply work, and the memo is paid for only once they have.
template <class View>
template <class Struct, bool (Evaluator<View>::*function)(const Struct&, View, BitSets::Set)>
[[gnu::always_inline]] inline bool Evaluator<View>::run_compound(const Struct& rule, View value,
                                                                 Marks marks) {
  if (budget_.laborious()) [[unlikely]] {
    return run_memoised<Struct, function>(rule, value, marks);
  }
  return (this->*function)(rule, value, marks);
}

// Cheap results are not kept, which holds the memo to a fraction of the work done.
template <class View>
template <class Struct, bool (Evaluator<View>::*function)(const Struct&, View, BitSets::Set)>
[[gnu::noinline]] bool Evaluator<View>::run_memoised(const Struct& rule, View value, Marks marks) {
  constexpr std::uint64_t worth_keeping = 64;
  if constexpr (std::is_base_of_v<ContainerRule, Struct>) {
    if (!rule.marks_all && rule.marking != Marking::for_caller) marks = {};
  } else {
    marks = {};
  }
  const void* address = name_ != nullptr ? name_ : value.address();
  budget_.spend(1 + marks.words / 4);
  if (const Memo::Entry* known = scratch_.memo.find(&rule, address)) {
    scratch_.sets.add_from(marks, scratch_.memo.marks(*known));
    return known->passed;
  }
  const std::uint64_t before = budget_.spent();
  const Marks own = scratch_.sets.push(64 * std::size_t{marks.words});
  const bool passed = (this->*function)(rule, value, own);
  if (budget_.spent() - before >= worth_keeping) {
    scratch_.memo.add(&rule, address, passed, scratch_.sets.words(own), own.words);
  }
  scratch_.sets.add_from(marks, scratch_.sets.words(own));
  scratch_.sets.pop(own);
  return passed;
}

template <class View>
template <class Struct, bool (Evaluator<View>::*function)(const Struct&, View, BitSets::Set)>
[[gnu::always_inline]] inline bool Evaluator<View>::run_marking(const Struct& rule, View value,
                                                                Marks callers_marks) {
  if (rule.marks_all) scratch_.sets.add_all(callers_marks);
  const bool for_itself = rule.marking == Marking::for_itself;
  const Marks marks = for_itself ? scratch_.sets.push(value.size()) : callers_marks;
  bool passed = (this->*function)(rule, value, marks);
  if (for_itself) {
    passed =
        passed && (scratch_.sets.has_first(marks, value.size()) || passes_unevaluated(rule, value, marks));
    scratch_.sets.pop(marks);
  }
  return passed;
}

// A lone negation or constant is too little work to be worth the general loop.
template <class View>
[[gnu::always_inline]] inline bool Evaluator<View>::run_tests(const Rule& rule, View value, Marks) {
  if (rule.tests.size() == 1) {
    const Test& test = rule.tests[0];
    if (test.op == Op::enumeration) return find_value(*test.values, value) != ValueSet::missing;
    if (test.op == Op::negation) {
      budget_.spend();
      return !run(*test.operands[0].rule, value, {});
    }
  }
  return passes_tests(rule, value, 0);
}

template <class View>
bool Evaluator<View>::run_scalar(const Rule& rule, View value, Marks) {
  const json::Kinds kind = value.kind_bit();
  if ((kind & json::number_kinds) != 0 && !run_number(static_cast<const NumberRule&>(rule), value, {}))
    return false;
  if (kind == bit(Kind::string) && !run_string(static_cast<const StringRule&>(rule), value, {})) return false;
  return passes_tests(rule, value, 0);
}

template <class View>
template <class Passes>
[[gnu::always_inline]] inline bool Evaluator<View>::passes_test(const Test& test, View value, Passes passes) {
  if (test.operands.empty()) return passes_keyword_test(test, value);
  budget_.spend(test.operands.size());
  if (test.op == Op::property_dependencies && !has_string_member(*test.edge, value)) return true;
  return test.combines(passes);
}

template <class View>
[[gnu::noinline]] bool Evaluator<View>::passes_keyword_test(const Test& test, View value) {
  budget_.spend();
  if (test.op == Op::enumeration) return find_value(*test.values, value) != ValueSet::missing;
  refuse_repeats_within(value);
  return (*test.custom)(to_value(value));
}

// For a rule with no marks to make and no flags beyond the word.
template <class View>
[[gnu::noinline]] bool Evaluator<View>::passes_tests(const Rule& rule, View value, std::uint64_t seen) {
  const auto passes = [=, this](const Operand& operand) {
    if (!operand.admits(seen)) return false;
    return operand.rule == &accept || ((seen | always_seen) & operand.run_bits) == 0 ||
           run(*operand.rule, value, {});
  };
  for (const Test& test : rule.tests) {
    if (!passes_test(test, value, passes)) return false;
  }
  return true;
}

template <class View>
[[gnu::noinline]] bool Evaluator<View>::passes_noted_tests(const Rule& rule, View value, Marks marks,
                                                           Seen seen) {
  for (const Test& test : rule.tests) {
    const auto passes = [&](const Operand& operand) {
      return operand.admits(seen.bits) &&
             passes_noted_operand(operand, value, test.marks ? marks : Marks(), seen);
    };
    if (!passes_test(test, value, passes)) return false;
  }
  return true;
}

// What an operand marks counts only if it passes.
template <class View>
[[gnu::noinline]] bool Evaluator<View>::passes_noted_operand(const Operand& operand, View value, Marks marks,
                                                             Seen seen) {
  for (const std::uint32_t flag : operand.further_flags) {
    if (!scratch_.sets.has(seen.all, flag)) return false;
  }
  const Marks own = scratch_.sets.push(64 * std::size_t{marks.words});
  const bool passed = run(*operand.rule, value, own);
  if (passed) scratch_.sets.add_from(marks, scratch_.sets.words(own));
  scratch_.sets.pop(own);
  return passed;
}

// A value that equals a constant has no more members than it, and so no repeats.
template <class View>
[[gnu::noinline]] std::uint32_t Evaluator<View>::find_value(const ValueSet& values, View value) {
  const json::Kinds kind = value.kind_bit();
  if ((kind & json::number_kinds) != 0) return values.find(value.number(), budget_);
  if ((kind & json::container_kinds) == 0) return values.find(to_value(value), scratch_.comparer, budget_);
  const std::uint32_t number = values.find_container(to_value(value), scratch_.comparer, budget_);
  if (number == ValueSet::missing) refuse_repeats_within(value);
  return number;
}

template <class View>
void Evaluator<View>::refuse_repeats_within(View value) {
  if (View::names_can_repeat && scratch_.comparer.find_repeated_name_within(to_value(value), budget_))
    throw RepeatedName{};
}

}  // namespace assay::plan
