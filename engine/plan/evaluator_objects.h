// Running the rules for objects.
#pragma once

#include "plan/evaluator.h"

namespace assay::plan {

// What is asked of the object's size, and of its names as strings.
template <class View>
[[gnu::always_inline]] inline bool Evaluator<View>::passes_whole(const ObjectRule& rule, View object) {
  return (rule.size.is_unbounded() || has_allowed_size(rule, object)) &&
         (rule.each_name.is_trivial() || passes_names(rule.each_name, object));
}

// The end of a pass.
template <class View>
[[gnu::always_inline]] inline bool Evaluator<View>::passes_seen(const ObjectRule& rule, View object,
                                                                std::uint64_t seen) {
  if ((~seen & rule.required_bits) != 0) return false;
  if (((seen | always_seen) & rule.test_bits) == 0) return true;
  return rule.verdicts != nullptr ? rule.verdicts[seen >> rule.verdict_shift]
                                  : passes_tests(rule, object, seen);
}

template <class View>
bool Evaluator<View>::run_uniform_object(const ObjectRule& rule, View object, Marks) {
  budget_.spend(1 + object.rough_size());
  for (auto member = object.members(); member.more();) {
    if (!takes(rule.undeclared, member)) return fail_at(member.name(), object);
  }
  return passes_seen(rule, object, 0);
}

// One step of the pass. `note` is told of the member's property, and returns its index if marks need it.
template <class View>
template <class Note>
[[gnu::always_inline]] inline bool Evaluator<View>::takes_member(const ObjectRule& rule,
                                                                 typename View::Members& member, Marks marks,
                                                                 Note note) {
  const ObjectRule::Property& property = rule.names.template find<padded>(member.name());
  const std::size_t index = note(property);
  if (takes(property.child, member)) [[likely]] {
    return true;
  }
  const bool has_patterns = !rule.groups.empty() && &property == &rule.names.missing();
  if (!has_patterns || !passes_undeclared(rule, member, marks, index)) return false;
  member.next();
  return true;
}

template <class View>
[[gnu::always_inline]] inline bool Evaluator<View>::run_plain_object(const ObjectRule& rule, View object,
                                                                     Marks) {
  budget_.spend(1 + object.rough_size());
  std::uint64_t seen = 0;
  const auto note = [&](const ObjectRule::Property& property) {
    seen |= property.child.bits;
    return 0;
  };
  for (auto member = object.members(); member.more();) {
    if (!takes_member(rule, member, {}, note)) return fail_at(member.name(), object);
  }
  return passes_seen(rule, object, seen);
}

// The same, not inlined.
template <class View>
[[gnu::always_inline]] inline bool Evaluator<View>::call_plain_object(const ObjectRule& rule, View object) {
  return handle<ObjectRule, &Evaluator::run_plain_object>(*this, rule, object, {});
}

// A name of another length than the declared ones is undeclared, and may hold anything.
template <class View>
bool Evaluator<View>::run_sparse_object(const ObjectRule& rule, View object, Marks) {
  budget_.spend(1 + object.rough_size());
  std::uint64_t seen = 0;
  for (auto member = object.members(); member.more();) {
    if ((rule.name_lengths >> member.name().size() % 64 & 1) == 0) {
      member.next();
      continue;
    }
    const LinkedChild& child = rule.names.template find<padded>(member.name()).child;
    seen |= child.bits;
    if (!takes(child, member)) return fail_at(member.name(), object);
  }
  return passes_seen(rule, object, seen);
}

// As for a typed array.
template <class View>
bool Evaluator<View>::run_typed_object(const ObjectRule& rule, View object, Marks) {
  if (!budget_.try_spend(1 + object.rough_size())) return call_plain_object(rule, object);
  const NameTable<ObjectRule::Property> names = rule.names;
  std::uint64_t seen = 0;
  for (auto member = object.members(); member.more(); member.next()) {
    const std::uint64_t bits = names.template find<padded, false>(member.name()).child.bits;
    if ((bits & member.value().kind_bit()) == 0) return call_plain_object(rule, object);
    seen |= bits;
  }
  return passes_seen(rule, object, seen);
}

template <class View>
[[gnu::always_inline]] inline bool Evaluator<View>::run_checked_object(const ObjectRule& rule, View object,
                                                                       Marks) {
  if (!passes_whole(rule, object)) return false;
  return rule.pass == Shape::tests ? passes_seen(rule, object, 0) : run(rule.pass, rule, object, {});
}

template <class View>
[[gnu::always_inline]] inline bool Evaluator<View>::run_object(const ObjectRule& rule, View object,
                                                               Marks marks) {
  if (rule.marking == Marking::none && rule.flag_count <= word_flags)
    return run_checked_object(rule, object, {});
  return passes_whole(rule, object) && passes_noting(rule, object, marks);
}

// The same, where what the pass sees does not fit a register.
template <class View>
[[gnu::noinline]] bool Evaluator<View>::passes_noting(const ObjectRule& rule, View object, Marks marks) {
  BitSets& sets = scratch_.sets;
  const bool is_wide = rule.flag_count > word_flags;
  budget_.spend(1 + object.rough_size() + rule.flag_count / 256);
  Seen seen{0, sets.push(is_wide ? rule.flag_count : 0)};
  std::size_t index = 0;
  const auto note = [&](const ObjectRule::Property& property) {
    seen.bits |= property.child.bits;
    if (is_wide && property.flag != ObjectRule::no_flag) sets.add(seen.all, property.flag);
    if (property.child.marks) sets.add(marks, index);
    return index++;
  };
  bool passed = true;
  for (auto member = object.members(); passed && member.more();)
    passed = takes_member(rule, member, marks, note) || fail_at(member.name(), object);
  passed =
      passed &&
      (is_wide ? sets.has_first(seen.all, rule.required_count) : (~seen.bits & rule.required_bits) == 0) &&
      (rule.tests.empty() || passes_noted_tests(rule, object, marks, seen));
  sets.pop(seen.all);
  return passed;
}

template <class View>
[[gnu::noinline]] bool Evaluator<View>::passes_undeclared(const ObjectRule& rule,
                                                          typename View::Members member, Marks marks,
                                                          std::size_t index) {
  const View value = member.value();
  for (const ObjectRule::PatternGroup& group : rule.groups) {
    bool matched = false;
    budget_.spend(group.patterns.size());
    for (const ObjectRule::PatternProperty& property : group.patterns) {
      // Where neither a match nor a miss could fail or mark the member, there is no need to know which it is.
      const json::Kinds settled =
          property.child.settled & (matched ? json::all_kinds : group.otherwise.settled);
      if ((settled & value.kind_bit()) != 0 && !property.child.marks) continue;
      if (!property.pattern->matches(member.name(), budget_)) continue;
      if (!accepts(property.child, value)) return false;
      if (property.child.marks) scratch_.sets.add(marks, index);
      matched = true;
    }
    if (!matched && !accepts(group.otherwise, value)) return false;
  }
  return accepts(rule.undeclared, value);
}

template <class View>
[[gnu::noinline]] bool Evaluator<View>::passes_names(const Child& child, View object) {
  budget_.spend(object.rough_size());
  const Link link(child.rule(Kind::string));
  bool passed = true;
  for (auto member = object.members(); passed && member.more(); member.next()) {
    name_ = member.name().data();
    passed = passes_string(link, member.key());
  }
  name_ = nullptr;
  return passed;
}

template <class View>
[[gnu::noinline]] bool Evaluator<View>::passes_unevaluated(const ObjectRule& rule, View object, Marks marks) {
  std::size_t index = 0;
  for (auto member = object.members(); member.more(); member.next(), ++index) {
    if (!scratch_.sets.has(marks, index) && !accepts(rule.unevaluated, member.value()))
      return fail_at(member.name(), object);
  }
  return true;
}

// The object has a member too many or too few only if that is so without its repeats.
template <class View>
bool Evaluator<View>::has_allowed_size(const ObjectRule& rule, View object) {
  const std::size_t size = size_of(object);
  if (size < rule.size.min) return false;
  const bool count_matters = View::names_can_repeat && (size > rule.size.max || rule.size.min > 1);
  if (count_matters && scratch_.comparer.find_repeated_name(to_value(object), budget_)) throw RepeatedName{};
  return size <= rule.size.max;
}

// The address of its value, or null. Throws if there are two.
template <class View>
[[gnu::always_inline]] inline const void* Evaluator<View>::find_member(const Name& name, View object) {
  const void* found = nullptr;
  for (auto member = object.members(); member.more(); member.next()) {
    if (!name.is<padded>(member.name())) continue;
    if (found != nullptr) throw RepeatedName{};
    found = member.value().address();
    if (!View::names_can_repeat) break;
  }
  return found;
}

template <class View>
[[gnu::noinline]] bool Evaluator<View>::fail_at(std::string_view name, View object) {
  if (View::names_can_repeat) find_member(Name(name), object);
  return false;
}

template <class View>
[[gnu::noinline]] bool Evaluator<View>::has_string_member(const schema::Edge& edge, View object) {
  budget_.spend(object.rough_size() / 2);
  const void* member = find_member(Name(edge.name), object);
  return member != nullptr && object.at(member).kind() == Kind::string &&
         object.at(member).string() == edge.second_name;
}

// A name is there for every reader, however often it is repeated.
template <class View>
bool Evaluator<View>::run_presence(const Dispatch& dispatch, View object, Marks marks) {
  budget_.spend(1 + object.rough_size() / 2);
  auto member = object.members();
  while (member.more() && !dispatch.tag.template is<padded>(member.name())) member.next();
  return run(member.more() ? *dispatch.cases[ValueSet::missing] : *dispatch.absent, object, marks);
}

template <class View>
bool Evaluator<View>::run_dispatch(const Dispatch& dispatch, View object, Marks marks) {
  budget_.spend(1 + object.rough_size() / 2);
  const void* address = find_member(dispatch.tag, object);
  if (address == nullptr) return run(*dispatch.absent, object, marks);
  const View tag = object.at(address);
  if (tag.kind() != Kind::string)
    return run(*dispatch.cases[find_value(*dispatch.values, tag)], object, marks);
  return run(dispatch.string_cases.template find<padded>(tag.string()).link, object, marks);
}

}  // namespace assay::plan
