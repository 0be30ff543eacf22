// Runs the rules that can apply several others to one value, and so need tests, marks and the memo.
//
//   {"anyOf": [A, B], "unevaluatedProperties": false}        where no tag tells A from B
//
//   run_object   pushes a bit set, and loops over the members
//                runs A and B, each into a set of its own, which is added to the first if the operand passes
//                applies `false` to each member that is still not marked
//
// Only such rules can multiply work, as when A and B both descend into the same member of a recursive schema.
// Once the steps taken have outgrown the input, their results are remembered.
#include "plan/run.h"

namespace assay::plan {
namespace {

// Cheap results are not kept, which holds the memo to a fraction of the work done.
[[gnu::noinline]] bool run_memoised(Runner& runner, const Rule& rule, TapeView value, Marks marks,
                                    RunFunction function) {
  constexpr std::uint64_t worth_keeping = 64;
  BitSets& sets = runner.sets;
  Memo& memo = runner.memo;
  runner.budget.spend(1 + marks.words / 4);
  if (const Memo::Result* known = memo.results.find({&rule, value.address()})) {
    sets.add_from(marks, memo.marks.data() + known->marks);
    return known->passed;
  }
  const std::uint64_t before = runner.budget.spent();
  const Marks own = sets.push(64 * std::size_t{marks.words});
  const bool passed = function(runner, rule, value, own);
  if (runner.budget.spent() - before >= worth_keeping) {
    memo.results[{&rule, value.address()}] = {passed, memo.marks.size()};
    memo.marks.insert(memo.marks.end(), sets.words(own), sets.words(own) + own.words);
  }
  sets.add_from(marks, sets.words(own));
  sets.pop(own);
  return passed;
}

template <RunFunction function>
[[gnu::always_inline]] inline bool with_memo(Runner& runner, const Rule& rule, TapeView value, Marks marks) {
  if (runner.budget.laborious()) [[unlikely]] {
    return run_memoised(runner, rule, value, marks, function);
  }
  return function(runner, rule, value, marks);
}

// Tests

[[gnu::noinline]] bool passes_custom_test(Runner& runner, const Test& test, TapeView value) {
  runner.budget.spend();
  refuse_repeats_within(runner, value);
  return (*test.custom)(value);
}

[[gnu::noinline]] bool has_string_member(Runner& runner, const schema::Edge& edge, TapeView object) {
  runner.budget.spend(object.rough_size() / 2);
  const void* member = find_member(edge.name, object);
  return member != nullptr && object.at(member).kind() == Kind::string &&
         object.at(member).string() == edge.second_name;
}

template <class Passes>
[[gnu::always_inline]] inline bool passes_test(Runner& runner, const Test& test, TapeView value,
                                               Passes passes) {
  if (test.operands.empty()) return passes_custom_test(runner, test, value);
  runner.budget.spend(test.operands.size());
  if (test.op == Op::property_dependencies && !has_string_member(runner, *test.edge, value)) return true;
  return test.combines(passes);
}

// What an operand marks counts only if it passes.
[[gnu::noinline]] bool passes_marking_operand(Runner& runner, const Operand& operand, TapeView value,
                                              Marks marks, Seen seen) {
  for (const std::uint32_t flag : operand.further_flags) {
    if (!runner.sets.has(seen.all, flag)) return false;
  }
  const Marks own = runner.sets.push(64 * std::size_t{marks.words});
  const bool passed = runner.run(*operand.rule, value, own);
  if (passed) runner.sets.add_from(marks, runner.sets.words(own));
  runner.sets.pop(own);
  return passed;
}

// A lone negation is too little work to be worth the general loop.
inline bool check_tests(Runner& runner, const Rule& rule, TapeView value, Marks) {
  if (rule.tests.size() != 1 || rule.tests[0].op != Op::negation) return passes_tests(runner, rule, value, 0);
  runner.budget.spend();
  return !runner.run(*rule.tests[0].operands[0].rule, value);
}

inline bool check_scalar(Runner& runner, const Rule& rule, TapeView value, Marks) {
  return run_as(value.kind() == Kind::string ? Shape::string : Shape::number, runner, rule, value) &&
         passes_tests(runner, rule, value, 0);
}

// Arrays

bool passes_contains(Runner& runner, const ArrayRule::Contains& contains, TapeView array, Marks marks) {
  const bool can_stop = !contains.child.marks && contains.matches.max == UINT64_MAX;
  const std::uint64_t enough = can_stop ? contains.matches.min : UINT64_MAX;
  std::uint64_t matches = 0;
  std::size_t index = 0;
  runner.budget.spend(1 + array.rough_size());
  for (auto item = array.items(); item.more() && matches < enough; item.next(), ++index) {
    // Many items may fail here, so a kind that cannot pass is not worth a call.
    if (!contains.child.may_accept(item.value().kind_bit()) || !runner.accepts(contains.child, item.value()))
      continue;
    ++matches;
    if (contains.child.marks) runner.sets.add(marks, index);
  }
  return contains.matches.holds(matches);
}

inline bool check_container(Runner& runner, const ArrayRule& rule, TapeView array, Marks marks) {
  if (!run_as(Shape::plain_array, runner, rule, array)) return false;
  const std::size_t prefix = std::min(rule.prefix.size(), array.rough_size());
  for (std::size_t i = 0; i < prefix && rule.prefix[i].marks; ++i) runner.sets.add(marks, i);
  for (const ArrayRule::Contains& contains : rule.contains) {
    if (!passes_contains(runner, contains, array, marks)) return false;
  }
  return rule.tests.empty() || passes_marking_tests(runner, rule, array, marks, {});
}

[[gnu::noinline]] bool passes_unevaluated(Runner& runner, const ArrayRule& rule, TapeView array,
                                          Marks marks) {
  std::size_t index = 0;
  for (auto item = array.items(); item.more(); item.next(), ++index) {
    if (!runner.sets.has(marks, index) && !runner.accepts(rule.unevaluated, item.value())) return false;
  }
  return true;
}

// Objects

// The object has a member too many or too few only if that is so without its repeats.
bool has_allowed_size(Runner& runner, const ObjectRule& rule, TapeView object) {
  const std::size_t size = object.size();
  if (size != object.rough_size()) runner.budget.spend(size / 4);  // millions had to be counted
  if (size < rule.size.min) return false;
  const bool count_matters = size > rule.size.max || rule.size.min > 1;
  if (count_matters && runner.comparer.find_repeated_name(object, runner.budget)) throw RepeatedName{};
  return size <= rule.size.max;
}

inline bool passes_size_and_names(Runner& runner, const ObjectRule& rule, TapeView object) {
  return (rule.size.is_unbounded() || has_allowed_size(runner, rule, object)) &&
         (rule.each_name.is_trivial() || passes_names(runner, rule.each_name, object));
}

inline bool check_unmarked_object(Runner& runner, const Rule& any_rule, TapeView object, Marks) {
  const auto& rule = static_cast<const ObjectRule&>(any_rule);
  if (!passes_size_and_names(runner, rule, object)) return false;
  if (rule.loop != Shape::tests) return run_as(rule.loop, runner, rule, object);
  return rule.tests.empty() || passes_tests(runner, rule, object, 0);
}

inline bool check_container(Runner& runner, const ObjectRule& rule, TapeView object, Marks marks) {
  if (rule.marking == Marking::none && rule.flag_count <= word_flags)
    return check_unmarked_object(runner, rule, object, {});
  return passes_size_and_names(runner, rule, object) && passes_marking_loop(runner, rule, object, marks);
}

[[gnu::noinline]] bool passes_unevaluated(Runner& runner, const ObjectRule& rule, TapeView object,
                                          Marks marks) {
  std::size_t index = 0;
  for (auto member = object.members(); member.more(); member.next(), ++index) {
    if (!runner.sets.has(marks, index) && !runner.accepts(rule.unevaluated, member.value()))
      return fail_at(member.name(), object);
  }
  return true;
}

// A rule is always given marks or never, so that what the memo keeps suits every caller.
Marks marks_if_used(const Rule& rule, Marks marks) {
  const auto& container = static_cast<const ContainerRule&>(rule);
  return container.marks_all || container.marking == Marking::for_caller ? marks : Marks();
}

// For an ArrayRule or an ObjectRule.
template <class Struct>
inline bool check_with_marks(Runner& runner, const Rule& any_rule, TapeView value, Marks callers_marks) {
  const auto& rule = static_cast<const Struct&>(any_rule);
  if (rule.marks_all) runner.sets.add_all(callers_marks);
  const bool for_itself = rule.marking == Marking::for_itself;
  const Marks marks = for_itself ? runner.sets.push(value.size()) : callers_marks;
  bool passed = check_container(runner, rule, value, marks);
  if (for_itself) {
    passed = passed &&
             (runner.sets.has_first(marks, value.size()) || passes_unevaluated(runner, rule, value, marks));
    runner.sets.pop(marks);
  }
  return passed;
}

}  // namespace

bool run_tests(Runner& runner, const Rule& rule, TapeView value, Marks) {
  return with_memo<check_tests>(runner, rule, value, {});
}
bool run_scalar(Runner& runner, const Rule& rule, TapeView value, Marks) {
  return with_memo<check_scalar>(runner, rule, value, {});
}
bool run_array(Runner& runner, const Rule& rule, TapeView array, Marks marks) {
  return with_memo<check_with_marks<ArrayRule>>(runner, rule, array, marks_if_used(rule, marks));
}
bool run_object(Runner& runner, const Rule& rule, TapeView object, Marks marks) {
  return with_memo<check_with_marks<ObjectRule>>(runner, rule, object, marks_if_used(rule, marks));
}
bool run_checked_object(Runner& runner, const Rule& rule, TapeView object, Marks) {
  return with_memo<check_unmarked_object>(runner, rule, object, {});
}

// For a rule with no marks to make and no flags beyond the word.
[[gnu::noinline]] bool passes_tests(Runner& runner, const Rule& rule, TapeView value, std::uint64_t seen) {
  const auto passes = [=, &runner](const Operand& operand) {
    if (!operand.admits(seen)) return false;
    return operand.rule == &accept || ((seen | always_seen) & operand.run_bits) == 0 ||
           runner.run(*operand.rule, value);
  };
  for (const Test& test : rule.tests) {
    if (!passes_test(runner, test, value, passes)) return false;
  }
  return true;
}

[[gnu::noinline]] bool passes_marking_tests(Runner& runner, const Rule& rule, TapeView value, Marks marks,
                                            Seen seen) {
  for (const Test& test : rule.tests) {
    const auto passes = [&](const Operand& operand) {
      return operand.admits(seen.bits) &&
             passes_marking_operand(runner, operand, value, test.marks ? marks : Marks(), seen);
    };
    if (!passes_test(runner, test, value, passes)) return false;
  }
  return true;
}

// A value that equals a constant has no more members than it, and so no repeats.
[[gnu::noinline]] std::uint32_t find_value(Runner& runner, const ValueSet& values, TapeView value) {
  if ((value.kind_bit() & json::number_kinds) != 0) return values.find(value.number(), runner.budget);
  const std::uint32_t number = values.find(value, runner.comparer, runner.budget);
  if (number == ValueSet::missing) refuse_repeats_within(runner, value);
  return number;
}

void refuse_repeats_within(Runner& runner, TapeView value) {
  if (runner.comparer.find_repeated_name_within(value, runner.budget)) throw RepeatedName{};
}

void Runner::forget() {
  memo.results.clear();
  memo.marks.clear();
  sets.pop({});
}

}  // namespace assay::plan
