// Running the rules for arrays.
#pragma once

#include "json/distinct.h"
#include "plan/evaluator_objects.h"

namespace assay::plan {

template <class View>
[[gnu::noinline]] bool Evaluator<View>::run_plain_array(const ArrayRule& rule, View array, Marks) {
  const std::size_t size = size_of(array);
  if (!rule.size.holds(size)) return false;
  budget_.spend(1 + size);
  auto item = array.items();
  for (const LinkedChild& child : rule.prefix) {
    if (!item.more()) break;
    if (!takes(child, item)) return false;
  }
  if (!rule.rest.is_trivial()) {
    while (item.more()) {
      if (!takes(rule.rest, item)) return false;
    }
  }
  return !rule.unique || size < 2 || has_unique_items(array);
}

// Most such arrays are lists of records, so a record's pass is inlined here, where it needs no call.
template <class View>
bool Evaluator<View>::run_uniform_array(const ArrayRule& rule, View array, Marks) {
  budget_.spend(1 + array.rough_size());
  const Link record = rule.rest.object;
  const bool inlined = record.shape() == Shape::plain_object || record.shape() == Shape::typed_object ||
                       record.shape() == Shape::sparse_object;
  for (auto item = array.items(); item.more();) {
    const View value = item.value();
    if (value.kind_bit() == bit(Kind::object) && inlined) {
      if (!run_plain_object(record.as<ObjectRule>(), value, {})) return false;
      item.next(json::container_kinds);
    } else if (!takes(rule.rest, item)) {
      return false;
    }
  }
  return rule.size.holds(array.size());
}

// It calls nothing until it is done, and so has no registers to save. Anything unusual goes the general way,
// as does any array so long that its rough size could be wrong.
template <class View>
template <bool has_prefix>
[[gnu::always_inline]] inline bool Evaluator<View>::run_typed_array(const ArrayRule& rule, View array,
                                                                    Marks) {
  const std::size_t size = array.rough_size();
  if (!budget_.try_spend(1 + size)) return run_plain_array(rule, array, {});
  const auto allows = [](const Child& child, View value) { return (child.settled & value.kind_bit()) != 0; };
  auto item = array.items();
  for (std::size_t index = 0; has_prefix && index < rule.prefix.size() && item.more(); item.next(), ++index) {
    if (!allows(rule.prefix[index], item.value())) return run_plain_array(rule, array, {});
  }
  for (; item.more(); item.next()) {
    if (!allows(rule.rest, item.value())) return run_plain_array(rule, array, {});
  }
  return rule.size.holds(size) && (!rule.unique || size < 2 || has_unique_items(array));
}

template <class View>
bool Evaluator<View>::run_array(const ArrayRule& rule, View array, Marks marks) {
  if (!run_plain_array(rule, array, {})) return false;
  const std::size_t prefix = std::min(rule.prefix.size(), array.rough_size());
  for (std::size_t i = 0; i < prefix && rule.prefix[i].marks; ++i) scratch_.sets.add(marks, i);
  for (const ArrayRule::Contains& contains : rule.contains) {
    if (!passes_contains(contains, array, marks)) return false;
  }
  return rule.tests.empty() || passes_noted_tests(rule, array, marks, {});
}

template <class View>
[[gnu::noinline]] bool Evaluator<View>::has_unique_items(View array) {
  const bool is_short = array.rough_size() <= json::FewMarks::capacity;
  if (is_short ? json::has_few_distinct_items(array)
               : scratch_.comparer.has_distinct_records(to_value(array), budget_))
    return true;
  refuse_repeats_within(array);
  return !scratch_.comparer.find_equal_items(to_value(array), budget_);
}

template <class View>
bool Evaluator<View>::passes_contains(const ArrayRule::Contains& contains, View array, Marks marks) {
  const bool can_stop = !contains.child.marks && contains.matches.max == UINT64_MAX;
  const std::uint64_t enough = can_stop ? contains.matches.min : UINT64_MAX;
  std::uint64_t matches = 0;
  std::size_t index = 0;
  budget_.spend(1 + array.rough_size());
  for (auto item = array.items(); item.more() && matches < enough; item.next(), ++index) {
    // Many items may fail here, so a kind that cannot pass is not worth a call.
    if (!contains.child.may_accept(item.value().kind_bit()) || !accepts(contains.child, item.value()))
      continue;
    ++matches;
    if (contains.child.marks) scratch_.sets.add(marks, index);
  }
  return contains.matches.holds(matches);
}

template <class View>
[[gnu::noinline]] bool Evaluator<View>::passes_unevaluated(const ArrayRule& rule, View array, Marks marks) {
  std::size_t index = 0;
  for (auto item = array.items(); item.more(); item.next(), ++index) {
    if (!scratch_.sets.has(marks, index) && !accepts(rule.unevaluated, item.value())) return false;
  }
  return true;
}

}  // namespace assay::plan
