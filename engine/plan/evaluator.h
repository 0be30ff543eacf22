// The loop that runs a plan, written once over a view of values.
//
// Repeated names cost nothing until they matter. A rule is applied to every member with a name, so if it
// passes, it passes whichever one a reader keeps. Only where a member makes it fail, picks a case, or is
// counted or compared, is the object searched for a repeat.
#pragma once

#include "json/access.h"
#include "json/depth.h"
#include "plan/leaves.h"
#include "plan/plan.h"
#include "plan/run.h"
#include "plan/scratch.h"

namespace assay::plan {

template <class View>
class Evaluator {
  using Kind = json::Kind;
  using Op = schema::Op;
  using Marks = BitSets::Set;
  static constexpr bool padded = View::strings_are_padded;

 public:
  Evaluator(Scratch& scratch, Budget& budget) : scratch_(scratch), budget_(budget) {
    scratch.sets.clear();
    scratch.memo.clear();
  }

  [[gnu::always_inline]] bool accepts(const Child& child, View value) {
    const Kind kind = value.kind();
    if ((child.settled & bit(kind)) != 0) [[likely]] {
      return true;
    }
    const Rule& rule = *child.node->rules[static_cast<std::size_t>(kind)];
    if constexpr (!View::depth_is_checked) {
      if (kind >= Kind::array) return run_one_level_down(rule, value);
    }
    return run(rule, value, {});
  }

 private:
  // The flags of the names that a pass has seen.
  struct Seen {
    std::uint64_t first = 0;
    BitSets::Set all = {};  // only if there are more than 64
  };

  bool run_one_level_down(const Rule& rule, View value) {
    if (++depth_ > budget_.limits().document_depth) json::throw_too_deep(budget_.limits().document_depth);
    const bool passed = run(rule, value, {});
    --depth_;
    return passed;
  }

  [[gnu::always_inline]] bool run(const Rule& rule, View value, Marks marks) {
    if (rule.shape == Shape::plain_object)
      return run_plain_object(static_cast<const ObjectRule&>(rule), value);
    if (rule.shape == Shape::plain_array) return run_plain_array(static_cast<const ArrayRule&>(rule), value);
    if (rule.shape == Shape::string_set) return run_string_set(static_cast<const StringRule&>(rule), value);
    return run_other(rule, value, marks);
  }

  [[gnu::noinline]] bool run_other(const Rule& rule, View value, Marks marks) {
    switch (rule.shape) {
      case Shape::accept: return true;
      case Shape::reject: return false;
      case Shape::dispatch: return run_dispatch(static_cast<const Dispatch&>(rule), value, marks);
      case Shape::number:
        if (!passes(static_cast<const NumberRule&>(rule), value.number(), budget_)) return false;
        if (rule.tests.empty()) return true;
        break;
      case Shape::string:
        if (!passes<padded>(static_cast<const StringRule&>(rule), value.string(), budget_)) return false;
        if (rule.tests.empty()) return true;
        break;
      default: break;
    }
    return budget_.laborious() ? run_memoised(rule, value, marks) : run_compound(rule, value, marks);
  }

  // Only these rules apply several rules to one value, so only they can multiply work.
  bool run_compound(const Rule& rule, View value, Marks marks) {
    if (rule.shape == Shape::object || rule.shape == Shape::array) {
      return run_container(static_cast<const ContainerRule&>(rule), value, marks);
    }
    return passes_tests(rule, value, {}, {});
  }

  // Cheap results are not kept, which holds the memo to a fraction of the work done.
  [[gnu::noinline]] bool run_memoised(const Rule& rule, View value, Marks marks) {
    constexpr std::uint64_t worth_keeping = 64;
    const void* address = name_ != nullptr ? name_ : value.address();
    budget_.spend(1 + marks.words / 4);
    if (const Memo::Entry* known = scratch_.memo.find(&rule, address)) {
      if (marks_for_caller(rule)) scratch_.sets.add_from(marks, scratch_.memo.marks(*known));
      return known->passed;
    }
    const std::uint64_t before = budget_.spent();
    const Marks own = scratch_.sets.push(marks_for_caller(rule) ? 64 * std::size_t{marks.words} : 0);
    const bool passed = run_compound(rule, value, own);
    if (budget_.spent() - before >= worth_keeping) {
      scratch_.memo.add(&rule, address, passed, scratch_.sets.words(own), own.words);
    }
    if (own.words != 0) scratch_.sets.add_from(marks, scratch_.sets.words(own));
    scratch_.sets.pop(own);
    return passed;
  }

  static bool marks_for_caller(const Rule& rule) {
    if (rule.shape != Shape::object && rule.shape != Shape::array) return false;
    const auto& container = static_cast<const ContainerRule&>(rule);
    return container.marks_all || container.marking == Marking::for_caller;
  }

  [[gnu::noinline]] static bool run_string_set(const StringRule& rule, View value) {
    return rule.values->strings().template find<padded>(value.string()) != ValueSet::missing;
  }

  // Arrays.

  [[gnu::noinline]] bool run_plain_array(const ArrayRule& rule, View array) {
    const std::size_t size = array.size();
    if (!rule.size.holds(size)) return false;
    budget_.spend(1 + size);
    auto item = array.items();
    for (std::size_t i = 0; i < rule.prefix.size() && item.more(); ++i, item.next()) {
      if (!accepts(rule.prefix[i], item.value())) return false;
    }
    const Child rest = rule.rest;
    if (!rest.is_trivial()) {
      for (; item.more(); item.next()) {
        if (!accepts(rest, item.value())) return false;
      }
    }
    return !rule.unique || size < 2 || has_unique_items(array);
  }

  [[gnu::noinline]] bool has_unique_items(View array) {
    refuse_repeats_within(array);
    return !scratch_.comparer.find_equal_items(to_value(array), budget_);
  }

  bool passes_contains(const ArrayRule::Contains& contains, View array, Marks marks) {
    const bool can_stop = !contains.child.marks && contains.matches.max == UINT64_MAX;
    std::uint64_t matches = 0;
    std::size_t index = 0;
    budget_.spend(1 + array.size());
    for (auto item = array.items(); item.more() && !(can_stop && matches >= contains.matches.min);
         item.next(), ++index) {
      if (!accepts(contains.child, item.value())) continue;
      ++matches;
      if (contains.child.marks) scratch_.sets.add(marks, index);
    }
    return contains.matches.holds(matches);
  }

  bool passes_array(const ArrayRule& rule, View array, Marks marks) {
    if (!run_plain_array(rule, array)) return false;
    const std::size_t prefix = std::min(rule.prefix.size(), array.size());
    for (std::size_t i = 0; i < prefix && rule.prefix[i].marks; ++i) scratch_.sets.add(marks, i);
    for (const ArrayRule::Contains& contains : rule.contains) {
      if (!passes_contains(contains, array, marks)) return false;
    }
    return passes_tests(rule, array, marks, {});
  }

  // Objects.

  [[gnu::noinline]] bool run_plain_object(const ObjectRule& rule, View object) {
    budget_.spend(1 + object.size());
    if (!rule.size.is_unbounded() && !has_allowed_size(rule, object)) return false;
    if (rule.names.size() == 0) {
      const Child child = rule.properties[NameTable::missing].child;
      for (auto member = object.members(); member.more(); member.next()) {
        if (!accepts(child, member.value())) return fail_at(member.name(), object);
      }
      return true;
    }
    std::uint64_t seen = 0;
    for (auto member = object.members(); member.more(); member.next()) {
      const ObjectRule::Property& property = rule.properties[rule.names.template find<padded>(member.name())];
      seen |= property.bit;
      if (!accepts(property.child, member.value())) return fail_at(member.name(), object);
    }
    return (seen & rule.required_bits) == rule.required_bits;
  }

  bool passes_object(const ObjectRule& rule, View object, Marks marks) {
    budget_.spend(1 + object.size() + rule.flag_count / 256);
    if (!rule.size.is_unbounded() && !has_allowed_size(rule, object)) return false;
    Seen seen{0, scratch_.sets.push(rule.flag_count > 64 ? rule.flag_count : 0)};
    const bool has_pass = rule.names.size() != 0 || !rule.groups.empty() || !rule.each_name.is_trivial() ||
                          !rule.properties[NameTable::missing].child.is_trivial();
    const bool passed =
        (!has_pass || passes_members(rule, object, marks, seen)) && passes_tests(rule, object, marks, seen);
    scratch_.sets.pop(seen.all);
    return passed;
  }

  bool passes_members(const ObjectRule& rule, View object, Marks marks, Seen& seen) {
    std::size_t index = 0;
    std::uint64_t first_flags = 0;
    for (auto member = object.members(); member.more(); member.next(), ++index) {
      const std::uint32_t number = rule.names.template find<padded>(member.name());
      const ObjectRule::Property& property = rule.properties[number];
      first_flags |= property.bit;
      if (seen.all.words != 0 && property.flag != ObjectRule::no_flag)
        scratch_.sets.add(seen.all, property.flag);
      if (property.child.marks) scratch_.sets.add(marks, index);
      if (!rule.each_name.is_trivial() && !accepts_name(rule.each_name, member)) return false;
      if (!accepts(property.child, member.value())) return fail_at(member.name(), object);
      if (number != NameTable::missing) continue;
      for (const ObjectRule::PatternGroup& group : rule.groups) {
        if (!passes_group(group, member.name(), member.value(), marks, index))
          return fail_at(member.name(), object);
      }
    }
    seen.first = first_flags;
    if (seen.all.words != 0) return scratch_.sets.has_first(seen.all, rule.required_count);
    return (first_flags & rule.required_bits) == rule.required_bits;
  }

  bool passes_group(const ObjectRule::PatternGroup& group, std::string_view name, View value, Marks marks,
                    std::size_t index) {
    bool matched = false;
    for (const ObjectRule::PatternProperty& property : group.patterns) {
      // Where neither a match nor a miss could fail or mark the member, there is no need to know which it is.
      const json::Kinds settled =
          property.child.settled & (matched ? json::all_kinds : group.otherwise.settled);
      budget_.spend();
      if ((settled & bit(value.kind())) != 0 && !property.child.marks) continue;
      if (!property.pattern->matches(name, budget_)) continue;
      if (!accepts(property.child, value)) return false;
      if (property.child.marks) scratch_.sets.add(marks, index);
      matched = true;
    }
    return matched || accepts(group.otherwise, value);
  }

  [[gnu::noinline]] bool accepts_name(const Child& child, typename View::Members member) {
    name_ = member.name().data();
    const bool passed = accepts(child, member.key());
    name_ = nullptr;
    return passed;
  }

  // The object has a member too many or too few only if that is so without its repeats.
  [[gnu::noinline]] bool has_allowed_size(const ObjectRule& rule, View object) {
    const std::size_t size = object.size();
    if (size < rule.size.min) return false;
    const bool count_matters = size > rule.size.max || rule.size.min > 1;
    if (count_matters && scratch_.comparer.find_repeated_name(to_value(object), budget_))
      throw RepeatedName{};
    return size <= rule.size.max;
  }

  [[gnu::noinline]] bool fail_at(std::string_view name, View object) {
    if constexpr (View::names_can_repeat) find_member(Name::of<padded>(name), object);
    return false;
  }

  // The address of its value, or null. Throws if there are two.
  [[gnu::always_inline]] static const void* find_member(const Name& name, View object) {
    const void* found = nullptr;
    for (auto member = object.members(); member.more(); member.next()) {
      const std::string_view text = member.name();
      if (text.size() != name.text.size() || !(Name::of<padded>(text) == name)) continue;
      if (found != nullptr) throw RepeatedName{};
      found = member.value().address();
      if (!View::names_can_repeat) break;
    }
    return found;
  }

  void refuse_repeats_within(View value) {
    if (View::names_can_repeat && scratch_.comparer.find_repeated_name_within(to_value(value), budget_))
      throw RepeatedName{};
  }

  [[gnu::always_inline]] std::uint32_t find_value(const ValueSet& values, View value) {
    if (value.kind() == Kind::string) return values.strings().template find<padded>(value.string());
    if (value.kind() >= Kind::array) refuse_repeats_within(value);
    return values.find(to_value(value), scratch_.comparer, budget_);
  }

  [[gnu::noinline]] bool run_dispatch(const Dispatch& dispatch, View object, Marks marks) {
    budget_.spend(1 + object.size() / 2);
    const void* tag = find_member(dispatch.tag, object);
    const Rule* chosen =
        tag == nullptr ? dispatch.absent : dispatch.cases[find_value(*dispatch.values, object.at(tag))];
    return run(*chosen, object, marks);
  }

  // Marks and tests.

  [[gnu::noinline]] bool run_container(const ContainerRule& rule, View value, Marks callers_marks) {
    const bool for_itself = rule.marking == Marking::for_itself;
    const Marks marks = for_itself ? scratch_.sets.push(value.size()) : callers_marks;
    bool passed = rule.shape == Shape::object
                      ? passes_object(static_cast<const ObjectRule&>(rule), value, marks)
                      : passes_array(static_cast<const ArrayRule&>(rule), value, marks);
    if (for_itself) {
      passed =
          passed && (scratch_.sets.has_first(marks, value.size()) || passes_unevaluated(rule, value, marks));
      scratch_.sets.pop(marks);
    }
    if (rule.marks_all) scratch_.sets.add_all(callers_marks);
    return passed;
  }

  [[gnu::noinline]] bool passes_unevaluated(const ContainerRule& rule, View value, Marks marks) {
    std::size_t index = 0;
    const auto passes_child = [&](View child) {
      return scratch_.sets.has(marks, index++) || accepts(rule.unevaluated, child);
    };
    if (rule.shape == Shape::array) {
      for (auto item = value.items(); item.more(); item.next()) {
        if (!passes_child(item.value())) return false;
      }
      return true;
    }
    for (auto member = value.members(); member.more(); member.next()) {
      if (!passes_child(member.value())) return fail_at(member.name(), value);
    }
    return true;
  }

  bool passes_tests(const Rule& rule, View value, Marks marks, const Seen& seen) {
    for (const Test& test : rule.tests) {
      budget_.spend(1 + test.operands.size() / 4);
      if (!passes_test(test, value, test.marks ? marks : Marks(), seen)) return false;
    }
    return true;
  }

  bool passes_test(const Test& test, View value, Marks marks, const Seen& seen) {
    const auto operand = [&](std::size_t i) { return passes_operand(test.operands[i], value, marks, seen); };
    std::size_t passed = 0;
    switch (test.op) {
      case Op::any_of:
        for (std::size_t i = 0; i < test.operands.size() && (passed == 0 || test.marks); ++i)
          passed += operand(i);
        return passed > 0;
      case Op::one_of:
        for (std::size_t i = 0; i < test.operands.size() && passed < 2; ++i) passed += operand(i);
        return passed == 1;
      case Op::condition: return operand(operand(0) ? 1 : 2);
      case Op::negation: return !operand(0);
      case Op::property_dependencies: return !has_string_member(*test.edge, value) || operand(0);
      case Op::enumeration: return find_value(*test.values, value) != ValueSet::missing;
      case Op::custom: refuse_repeats_within(value); return (*test.custom)(to_value(value));
      default: return operand(0);
    }
  }

  [[gnu::noinline]] bool has_string_member(const schema::Edge& edge, View object) {
    budget_.spend(object.size() / 2);
    const void* member = find_member(Name::of<false>(edge.name), object);
    return member != nullptr && object.at(member).kind() == Kind::string &&
           object.at(member).string() == edge.second_name;
  }

  // What an operand marks counts only if it passes.
  bool passes_operand(const Operand& operand, View value, Marks marks, const Seen& seen) {
    for (const std::uint32_t flag : operand.flags) {
      if (flag < 64 ? ((seen.first >> flag) & 1) == 0 : !scratch_.sets.has(seen.all, flag)) return false;
    }
    if (operand.rule == &accept) return true;
    if (marks.words == 0) return run(*operand.rule, value, marks);
    const Marks own = scratch_.sets.push(64 * std::size_t{marks.words});
    const bool passed = run(*operand.rule, value, own);
    if (passed) scratch_.sets.add_from(marks, scratch_.sets.words(own));
    scratch_.sets.pop(own);
    return passed;
  }

  Scratch& scratch_;
  Budget& budget_;
  std::size_t depth_ = 0;
  const void* name_ = nullptr;  // while a name is checked, its identity: the value may be a passing copy
};

}  // namespace assay::plan
