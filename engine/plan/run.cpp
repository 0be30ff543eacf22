// The function for each shape of rule: those for single values, then tests, then the loops over items and
// members, and last the compound rules, which need marks or the memo.
//
//   {"id": 7, "tags": ["a", "b"]}
//
//   run_plain_object   finds "id" in the table; an integer is settled, so one bit test passes it
//                      finds "tags"; its rule for arrays is `typed_array`, whose loop is inlined here
//                      then checks that the required flags were seen
//
// The loops are where nearly all the time goes, so what is inlined and what is not has been measured.
#include "plan/run.h"

#include "support/text.h"

namespace assay::plan {
namespace {

// Each shape gets a function of its own, which saves only the registers that it needs.
template <class Struct, bool (*function)(Runner&, const Struct&, TapeView)>
[[gnu::noinline]] bool call(Runner& runner, const Rule& rule, TapeView value, Marks) {
  return function(runner, static_cast<const Struct&>(rule), value);
}

// Repeated names

// The address of the member's value, or null. Throws if there are two.
[[gnu::always_inline]] inline const void* find_tag(const Name& name, TapeView object) {
  const void* found = nullptr;
  for (auto member = object.members(); member.more(); member.next()) {
    if (!name.is(member.key())) continue;
    if (found != nullptr) throw RepeatedName{};
    found = member.value().address();
  }
  return found;
}

// A member that fails makes its object fail for every reader, unless another member has its name.
[[gnu::noinline]] bool fail_at(std::string_view name, TapeView object) {
  find_tag(Name(name), object);
  return false;
}

[[gnu::noinline]] void refuse_repeats_within(Runner& runner, TapeView value) {
  if (runner.comparer.find_repeated_name_within(value, runner.budget)) throw RepeatedName{};
}

// Constants

// A value that equals a constant has no more members than it, and so no repeats.
[[gnu::noinline]] std::uint32_t find_value(Runner& runner, const ValueSet& values, TapeView value) {
  if ((value.kind_bit() & json::number_kinds) != 0) return values.find(value.number(), runner.budget);
  const std::uint32_t number = values.find(value, runner.comparer, runner.budget);
  if (number == ValueSet::missing) refuse_repeats_within(runner, value);
  return number;
}

bool run_constant(Runner&, const Rule& rule, TapeView, Marks) { return rule.shape == Shape::accept; }

bool run_value_set(Runner& runner, const Rule& rule, TapeView value, Marks) {
  return find_value(runner, *rule.values, value) != ValueSet::missing;
}

// Numbers

bool is_well_within(const NumberRule& rule, const json::Number& number) {
  return rule.above < number.nearest && number.nearest < rule.below;
}

bool meets_bounds(const NumberRule& rule, const json::Number& number, Budget& budget) {
  for (const NumberRule::Bound& bound : rule.bounds) {
    const std::strong_ordering order = compare(number, bound.number, &budget);
    if (std::is_eq(order) ? !bound.is_inclusive() : std::is_gt(order) != bound.is_lower()) return false;
  }
  return true;
}

[[gnu::noinline]] bool run_number(Runner& runner, const NumberRule& rule, TapeView value) {
  const json::Number number = value.number();
  Budget& budget = runner.budget;
  if (rule.integers != json::Integers::not_required && !json::is_integer(number, rule.integers, &budget))
    return false;
  if (!is_well_within(rule, number) && !meets_bounds(rule, number, budget)) return false;
  for (const json::Divisor& divisor : rule.divisors) {
    if (!divisor.divides(number, budget)) return false;
  }
  return rule.values == nullptr || rule.values->find(number, budget) != ValueSet::missing;
}

[[gnu::always_inline]] inline bool run_number_range(Runner& runner, const NumberRule& rule, TapeView value) {
  return is_well_within(rule, value.number()) || run_number(runner, rule, value);
}

// Strings

constexpr std::size_t text_bytes_per_step = 16;

[[gnu::noinline]] bool has_counted_length(const StringRule& rule, std::string_view text, Budget& budget) {
  budget.spend(text.size() / text_bytes_per_step);
  return rule.length.holds(count_code_points(text));
}

// A code point takes one to four bytes, which often settles the length without counting. So does seeing from
// its ends that a short string is ASCII.
[[gnu::always_inline]] inline bool run_string_length(Runner& runner, const StringRule& rule, TapeView value) {
  const std::string_view text = value.string();
  if ((text.size() + 3) / 4 >= rule.length.min && text.size() <= rule.length.max) [[likely]] {
    return true;
  }
  const Ends ends = ends_of<true>(text);
  const bool is_short_ascii = text.size() <= 12 && ((ends.head | ends.tail) & 0x8080808080808080) == 0;
  return is_short_ascii ? rule.length.holds(text.size()) : has_counted_length(rule, text, runner.budget);
}

[[gnu::always_inline]] inline bool run_string_set(Runner&, const StringRule& rule, TapeView value) {
  return rule.strings.contains(value);
}

bool run_string_pattern(Runner& runner, const StringRule& rule, TapeView value) {
  return rule.first_pattern->matches(value.string(), runner.budget);
}

[[gnu::noinline]] bool run_string(Runner& runner, const StringRule& rule, TapeView value) {
  if (rule.values != nullptr && !run_string_set(runner, rule, value)) return false;
  if (!run_string_length(runner, rule, value)) return false;
  const std::string_view text = value.string();
  for (const regex::Pattern* pattern : rule.patterns) {
    if (!pattern->matches(text, runner.budget)) return false;
  }
  for (const FormatCheck* format : rule.formats) {
    runner.budget.spend(1 + text.size() / text_bytes_per_step);
    if (!(*format)(text)) return false;
  }
  return true;
}

// The step that the container spent on this value covers a short string.
[[gnu::always_inline]] inline bool run_string_format(Runner& runner, const StringRule& rule, TapeView value) {
  const std::string_view text = value.string();
  return text.size() <= 4 * text_bytes_per_step ? rule.built_in_format(text)
                                                : run_string(runner, rule, value);
}

// Tests

[[gnu::noinline]] bool passes_custom_test(Runner& runner, const Test& test, TapeView value) {
  runner.budget.spend();
  refuse_repeats_within(runner, value);
  return (*test.custom)(value);
}

[[gnu::noinline]] bool has_string_member(Runner& runner, const schema::Edge& edge, TapeView object) {
  runner.budget.spend(object.rough_size() / 2);
  const void* member = find_tag(Name(edge.name), object);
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

// One child of a loop. The commonest shapes are picked by a branch, and not through the table of functions.
// The processor predicts the branch, and so need not wait for a name's lookup to know what comes next.

template <bool has_prefix>
[[gnu::always_inline]] inline bool run_typed_array(Runner& runner, const ArrayRule& rule, TapeView array);
[[gnu::always_inline]] inline bool run_plain_object(Runner& runner, const ObjectRule& rule, TapeView object);

[[gnu::always_inline]] inline bool call_plain_object(Runner& runner, const ObjectRule& rule,
                                                     TapeView object) {
  return call<ObjectRule, run_plain_object>(runner, rule, object, {});
}

[[gnu::always_inline]] inline bool passes_number(Runner& runner, RuleRef rule, TapeView value) {
  if (rule.shape() == Shape::number_range) return run_number_range(runner, rule.as<NumberRule>(), value);
  return runner.run(rule, value);
}

[[gnu::always_inline]] inline bool passes_string(Runner& runner, RuleRef rule, TapeView value) {
  if (rule.shape() == Shape::string_set) [[likely]] {
    return run_string_set(runner, rule.as<StringRule>(), value);
  }
  if (rule.shape() == Shape::string_length) return run_string_length(runner, rule.as<StringRule>(), value);
  if (rule.shape() == Shape::string_pattern) return run_string_pattern(runner, rule.as<StringRule>(), value);
  if (rule.shape() == Shape::string_format) return run_string_format(runner, rule.as<StringRule>(), value);
  return runner.run(rule, value);
}

[[gnu::always_inline]] inline bool passes_array(Runner& runner, RuleRef rule, TapeView value) {
  if (rule.shape() == Shape::typed_array) return run_typed_array<false>(runner, rule.as<ArrayRule>(), value);
  return runner.run(rule, value);
}

[[gnu::always_inline]] inline bool passes_object(Runner& runner, RuleRef rule, TapeView value) {
  if (rule.shape() == Shape::plain_object) return call_plain_object(runner, rule.as<ObjectRule>(), value);
  return runner.run(rule, value);
}

// Checks the value at the cursor and, if it passes, moves on. The first branch is on the kind, which is known
// long before the rule is, so a wrong prediction of it costs less.
template <class Cursor>
[[gnu::always_inline]] inline bool takes(Runner& runner, const LoopChild& child, Cursor& cursor) {
  const TapeView value = cursor.value();
  const Kinds kind = value.kind_bit();
  const bool settled = (child.bits & kind) != 0;
  if ((kind & (json::number_kinds | json::container_kinds)) == 0) [[likely]] {
    if (!settled) {
      if (kind != bit(Kind::string)) [[unlikely]] {
        if (!runner.run(child.rule(value.kind()), value)) return false;
      } else if (!passes_string(runner, child.string, value)) {
        return false;
      }
    }
    cursor.next(bit(Kind::string));
  } else if ((kind & json::container_kinds) != 0) {
    if (!settled) {
      if (kind == bit(Kind::object)) {
        if (!passes_object(runner, child.object, value)) return false;
      } else if (!passes_array(runner, child.array, value)) {
        return false;
      }
    }
    cursor.next(json::container_kinds);
  } else {
    if (!settled &&
        !passes_number(runner, kind == bit(Kind::integer) ? child.integer : RuleRef(child.rule(Kind::real)),
                       value))
      return false;
    cursor.next(json::number_kinds);
  }
  return true;
}

// Arrays

[[gnu::noinline]] bool has_unique_items(Runner& runner, TapeView array) {
  if (runner.comparer.has_distinct_items(array, runner.budget)) return true;
  refuse_repeats_within(runner, array);
  return !runner.comparer.find_equal_items(array, runner.budget);
}

[[gnu::noinline]] bool run_plain_array(Runner& runner, const ArrayRule& rule, TapeView array) {
  const std::size_t size = array.size();
  if (size != array.rough_size()) runner.budget.spend(size / 4);  // millions had to be counted
  if (!rule.size.holds(size)) return false;
  runner.budget.spend(1 + size);
  auto item = array.items();
  for (const LoopChild& child : rule.prefix) {
    if (!item.more()) break;
    if (!takes(runner, child, item)) return false;
  }
  if (!rule.rest.is_trivial()) {
    while (item.more()) {
      if (!takes(runner, rule.rest, item)) return false;
    }
  }
  return !rule.unique || size < 2 || has_unique_items(runner, array);
}

// Passes over the leading items that are arrays of numbers, as coordinates are. Where a row ends follows from
// predicted branches, so the next need not wait for a load.
[[gnu::noinline]] TapeView::Items past_rows(Runner& runner, const ArrayRule& row, TapeView array) {
  const Kinds numbers = row.unique ? 0 : row.rest.settled & json::number_kinds;
  const Range size = row.size;
  auto item = array.items();
  while (item.value().kind_bit() == bit(Kind::array) && size.holds(item.value().size())) {
    auto cell = item.value().items();
    while ((cell.value().kind_bit() & numbers) != 0) cell.next(json::number_kinds);
    if (cell.more()) break;
    item.next_after(cell);
  }
  runner.budget.spend((item.value().index() - array.index()) / 4);
  return item;
}

// Most such arrays are lists of records, so a record's loop is inlined here, where it needs no call.
[[gnu::always_inline]] inline bool run_uniform_array(Runner& runner, const ArrayRule& rule, TapeView array) {
  runner.budget.spend(1 + array.rough_size());
  const RuleRef record = rule.rest.object;
  const bool inlined = record.shape() == Shape::plain_object || record.shape() == Shape::typed_object ||
                       record.shape() == Shape::sparse_object;
  const RuleRef row = rule.rest.array;
  auto item =
      row.shape() == Shape::typed_array ? past_rows(runner, row.as<ArrayRule>(), array) : array.items();
  while (item.more()) {
    const TapeView value = item.value();
    if (value.kind_bit() == bit(Kind::object) && inlined) {
      if (!run_plain_object(runner, record.as<ObjectRule>(), value)) return false;
      item.next(json::container_kinds);
    } else if (!takes(runner, rule.rest, item)) {
      return false;
    }
  }
  return rule.size.holds(array.size());
}

// It calls nothing until it is done, and so has no registers to save. Anything unusual goes the general way,
// as does any array so long that its rough size could be wrong.
template <bool has_prefix>
[[gnu::always_inline]] inline bool run_typed_array(Runner& runner, const ArrayRule& rule, TapeView array) {
  const std::size_t size = array.rough_size();
  if (!runner.budget.try_spend(1 + size)) return run_plain_array(runner, rule, array);
  const auto allows = [](const Child& child, TapeView value) {
    return (child.settled & value.kind_bit()) != 0;
  };
  auto item = array.items();
  for (std::size_t index = 0; has_prefix && index < rule.prefix.size() && item.more(); item.next(), ++index) {
    if (!allows(rule.prefix[index], item.value())) return run_plain_array(runner, rule, array);
  }
  for (; item.more(); item.next()) {
    if (!allows(rule.rest, item.value())) return run_plain_array(runner, rule, array);
  }
  return rule.size.holds(size) && (!rule.unique || size < 2 || has_unique_items(runner, array));
}

// Objects

// The end of every loop over members.
[[gnu::always_inline]] inline bool passes_seen(Runner& runner, const ObjectRule& rule, TapeView object,
                                               std::uint64_t seen) {
  if ((~seen & rule.required_bits) != 0) return false;
  if (((seen | always_seen) & rule.test_bits) == 0) return true;
  return rule.verdicts != nullptr ? rule.verdicts[seen >> rule.verdict_shift]
                                  : passes_tests(runner, rule, object, seen);
}

[[gnu::noinline]] bool passes_patterns(Runner& runner, const ObjectRule& rule, TapeView::Members member,
                                       Marks marks, std::size_t index) {
  const TapeView value = member.value();
  for (const ObjectRule::PatternGroup& group : rule.groups) {
    bool matched = false;
    runner.budget.spend(group.patterns.size());
    for (const ObjectRule::PatternProperty& property : group.patterns) {
      // Where neither a match nor a miss could fail or mark the member, there is no need to know which it is.
      const Kinds settled = property.child.settled & (matched ? json::all_kinds : group.otherwise.settled);
      if ((settled & value.kind_bit()) != 0 && !property.child.marks) continue;
      if (!property.pattern->matches(member.name(), runner.budget)) continue;
      if (!runner.accepts(property.child, value)) return false;
      if (property.child.marks) runner.sets.add(marks, index);
      matched = true;
    }
    if (!matched && !runner.accepts(group.otherwise, value)) return false;
  }
  return runner.accepts(rule.undeclared, value);
}

// As `takes`, for a member and its entry in the table. Only marks need its index.
[[gnu::always_inline]] inline bool takes_member(Runner& runner, const ObjectRule& rule,
                                                const ObjectRule::Property& property,
                                                TapeView::Members& member, Marks marks = {},
                                                std::size_t index = 0) {
  if (takes(runner, property.child, member)) [[likely]] {
    return true;
  }
  const bool has_patterns = !rule.groups.empty() && &property == &rule.names.missing();
  if (!has_patterns || !passes_patterns(runner, rule, member, marks, index)) return false;
  member.next();
  return true;
}

[[gnu::always_inline]] inline bool run_plain_object(Runner& runner, const ObjectRule& rule, TapeView object) {
  runner.budget.spend(1 + object.rough_size());
  std::uint64_t seen = 0;
  for (auto member = object.members(); member.more();) {
    const ObjectRule::Property& property = rule.names.find(member.key());
    seen |= property.child.bits;
    if (!takes_member(runner, rule, property, member)) return fail_at(member.name(), object);
  }
  return passes_seen(runner, rule, object, seen);
}

// A name of another length than the declared ones is undeclared, and may hold anything.
[[gnu::always_inline]] inline bool run_sparse_object(Runner& runner, const ObjectRule& rule,
                                                     TapeView object) {
  runner.budget.spend(1 + object.rough_size());
  std::uint64_t seen = 0;
  for (auto member = object.members(); member.more();) {
    if ((rule.name_lengths >> member.name().size() % 64 & 1) == 0) {
      member.next();
      continue;
    }
    const LoopChild& child = rule.names.find(member.key()).child;
    seen |= child.bits;
    if (!takes(runner, child, member)) return fail_at(member.name(), object);
  }
  return passes_seen(runner, rule, object, seen);
}

// Like a typed array's loop, it calls nothing, and leaves anything unusual to the general one.
[[gnu::always_inline]] inline bool run_typed_object(Runner& runner, const ObjectRule& rule, TapeView object) {
  if (!runner.budget.try_spend(1 + object.rough_size())) return call_plain_object(runner, rule, object);
  const NameTable<ObjectRule::Property> names = rule.names;
  std::uint64_t seen = 0;
  for (auto member = object.members(); member.more(); member.next()) {
    const std::uint64_t bits = names.find</*may_be_crowded=*/false>(member.key()).child.bits;
    if ((bits & member.value().kind_bit()) == 0) return call_plain_object(runner, rule, object);
    seen |= bits;
  }
  return passes_seen(runner, rule, object, seen);
}

[[gnu::always_inline]] inline bool run_uniform_object(Runner& runner, const ObjectRule& rule,
                                                      TapeView object) {
  runner.budget.spend(1 + object.rough_size());
  for (auto member = object.members(); member.more();) {
    if (!takes(runner, rule.undeclared, member)) return fail_at(member.name(), object);
  }
  return passes_seen(runner, rule, object, 0);
}

// A name is there for every reader, however often it is repeated.
bool run_presence(Runner& runner, const Rule& rule, TapeView object, Marks marks) {
  const auto& dispatch = static_cast<const Dispatch&>(rule);
  runner.budget.spend(1 + object.rough_size() / 2);
  auto member = object.members();
  while (member.more() && !dispatch.tag.is(member.key())) member.next();
  return runner.run(member.more() ? *dispatch.cases[ValueSet::missing] : *dispatch.absent, object, marks);
}

bool run_dispatch(Runner& runner, const Rule& rule, TapeView object, Marks marks) {
  const auto& dispatch = static_cast<const Dispatch&>(rule);
  runner.budget.spend(1 + object.rough_size() / 2);
  const void* address = find_tag(dispatch.tag, object);
  if (address == nullptr) return runner.run(*dispatch.absent, object, marks);
  const TapeView tag = object.at(address);
  if (tag.kind() == Kind::string) return runner.run(dispatch.string_cases.find(tag).rule, object, marks);
  return runner.run(*dispatch.cases[find_value(runner, *dispatch.values, tag)], object, marks);
}

// Compound rules, which can apply several others to one value.
//
//   {"anyOf": [A, B], "unevaluatedProperties": false}        where no tag tells A from B
//
//   run_container   pushes a bit set, and loops over the members
//                   runs A and B, each into a set of its own, which is added to the first if it passes
//                   applies `false` to each member that is still not marked

// A lone negation is too little work to be worth the general loop.
inline bool run_tests(Runner& runner, const Rule& rule, TapeView value, Marks) {
  if (rule.tests.size() != 1 || rule.tests[0].op != Op::negation) return passes_tests(runner, rule, value, 0);
  runner.budget.spend();
  return !runner.run(*rule.tests[0].operands[0].rule, value);
}

inline bool run_scalar(Runner& runner, const Rule& rule, TapeView value, Marks) {
  const bool passed = value.kind() == Kind::string
                          ? run_string(runner, static_cast<const StringRule&>(rule), value)
                          : run_number(runner, static_cast<const NumberRule&>(rule), value);
  return passed && passes_tests(runner, rule, value, 0);
}

// The flags of the names that a loop has seen.
struct Seen {
  std::uint64_t bits = 0;
  BitSets::Set all = {};  // only if the word is too small
};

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

// All but `unevaluatedItems`.
inline bool passes_keywords(Runner& runner, const ArrayRule& rule, TapeView array, Marks marks) {
  if (!run_plain_array(runner, rule, array)) return false;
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

// The object has a member too many or too few only if that is so without its repeats.
bool has_allowed_size(Runner& runner, const ObjectRule& rule, TapeView object) {
  const std::size_t size = object.size();
  if (size != object.rough_size()) runner.budget.spend(size / 4);  // millions had to be counted
  if (size < rule.size.min) return false;
  const bool count_matters = size > rule.size.max || rule.size.min > 1;
  if (count_matters && runner.comparer.find_repeated_name(object, runner.budget)) throw RepeatedName{};
  return size <= rule.size.max;
}

[[gnu::noinline]] bool passes_names(Runner& runner, const Child& child, TapeView object) {
  runner.budget.spend(object.rough_size());
  const RuleRef rule(child.rule(Kind::string));
  for (auto member = object.members(); member.more(); member.next()) {
    if (!passes_string(runner, rule, member.key())) return false;
  }
  return true;
}

inline bool passes_size_and_names(Runner& runner, const ObjectRule& rule, TapeView object) {
  return (rule.size.is_unbounded() || has_allowed_size(runner, rule, object)) &&
         (rule.each_name.is_trivial() || passes_names(runner, rule.each_name, object));
}

inline bool run_checked_object(Runner& runner, const Rule& any_rule, TapeView object, Marks) {
  const auto& rule = static_cast<const ObjectRule&>(any_rule);
  if (!passes_size_and_names(runner, rule, object)) return false;
  if (rule.loop != Shape::tests)
    return run_functions[static_cast<std::size_t>(rule.loop)](runner, rule, object, {});
  return rule.tests.empty() || passes_tests(runner, rule, object, 0);
}

// The loop over members where there are marks to make, or more flags than fit the word.
[[gnu::noinline]] bool passes_marking_loop(Runner& runner, const ObjectRule& rule, TapeView object,
                                           Marks marks) {
  BitSets& sets = runner.sets;
  const bool is_wide = rule.flag_count > word_flags;
  runner.budget.spend(1 + object.rough_size() + rule.flag_count / 256);
  Seen seen{0, sets.push(is_wide ? rule.flag_count : 0)};
  bool passed = true;
  std::size_t index = 0;
  for (auto member = object.members(); passed && member.more(); ++index) {
    const ObjectRule::Property& property = rule.names.find(member.key());
    seen.bits |= property.child.bits;
    if (is_wide && property.flag != ObjectRule::no_flag) sets.add(seen.all, property.flag);
    if (property.child.marks) sets.add(marks, index);
    passed = takes_member(runner, rule, property, member, marks, index) || fail_at(member.name(), object);
  }
  passed =
      passed &&
      (is_wide ? sets.has_first(seen.all, rule.required_count) : (~seen.bits & rule.required_bits) == 0) &&
      (rule.tests.empty() || passes_marking_tests(runner, rule, object, marks, seen));
  sets.pop(seen.all);
  return passed;
}

// All but `unevaluatedProperties`.
inline bool passes_keywords(Runner& runner, const ObjectRule& rule, TapeView object, Marks marks) {
  if (rule.marking == Marking::none && rule.flag_count <= word_flags)
    return run_checked_object(runner, rule, object, {});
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

// For an ArrayRule or an ObjectRule.
template <class Struct>
inline bool run_container(Runner& runner, const Rule& any_rule, TapeView value, Marks callers_marks) {
  const auto& rule = static_cast<const Struct&>(any_rule);
  if (rule.marks_all) runner.sets.add_all(callers_marks);
  const bool for_itself = rule.marking == Marking::for_itself;
  const Marks marks = for_itself ? runner.sets.push(value.size()) : callers_marks;
  bool passed = passes_keywords(runner, rule, value, marks);
  if (for_itself) {
    passed = passed &&
             (runner.sets.has_first(marks, value.size()) || passes_unevaluated(runner, rule, value, marks));
    runner.sets.pop(marks);
  }
  return passed;
}

// The memo. Only compound rules can multiply work, as when two operands both descend into the same member of
// a recursive schema. Once the steps taken have outgrown the input, their results are remembered.

bool marks_for_caller(const Rule& rule) {
  if (rule.shape != Shape::array && rule.shape != Shape::object) return false;
  const auto& container = static_cast<const ContainerRule&>(rule);
  return container.marks_all || container.marking == Marking::for_caller;
}

// Cheap results are not kept, which holds the memo to a fraction of the work done.
[[gnu::noinline]] bool run_memoised(Runner& runner, const Rule& rule, TapeView value, Marks marks,
                                    RunFunction function) {
  constexpr std::uint64_t worth_keeping = 64;
  BitSets& sets = runner.sets;
  Memo& memo = runner.memo;
  // A rule is always given marks or never, so that what the memo keeps suits every caller.
  if (!marks_for_caller(rule)) marks = {};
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
bool with_memo(Runner& runner, const Rule& rule, TapeView value, Marks marks) {
  if (runner.budget.laborious()) [[unlikely]] {
    return run_memoised(runner, rule, value, marks, function);
  }
  return function(runner, rule, value, marks);
}

}  // namespace

// In the order of the enum.
constinit const std::array<RunFunction, shape_count> run_functions = std::to_array<RunFunction>({
    run_constant,  // accept
    run_constant,  // reject
    with_memo<run_tests>,
    with_memo<run_scalar>,
    run_value_set,
    call<NumberRule, run_number>,
    call<NumberRule, run_number_range>,
    call<StringRule, run_string>,
    call<StringRule, run_string_set>,
    call<StringRule, run_string_length>,
    call<StringRule, run_string_pattern>,
    call<StringRule, run_string_format>,
    with_memo<run_container<ArrayRule>>,
    call<ArrayRule, run_plain_array>,
    call<ArrayRule, run_uniform_array>,
    call<ArrayRule, run_typed_array<false>>,
    call<ArrayRule, run_typed_array<true>>,
    with_memo<run_container<ObjectRule>>,
    with_memo<run_checked_object>,
    call<ObjectRule, run_plain_object>,
    call<ObjectRule, run_typed_object>,
    call<ObjectRule, run_sparse_object>,
    call<ObjectRule, run_uniform_object>,
    run_presence,
    run_dispatch,
});

void Runner::forget() {
  memo.results.clear();
  memo.marks.clear();
  sets.pop({});
}

}  // namespace assay::plan
