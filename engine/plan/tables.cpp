#include "plan/tables.h"

#include <algorithm>
#include <vector>

namespace assay::plan {

ValueSet::ValueSet(std::span<const Value> values, Arena& arena, json::Comparer& comparer, Budget& budget) {
  budget.spend(values.size());
  std::vector<std::string_view> strings;
  strings.reserve(values.size());
  for (const Value& value : values) {
    if (json::kind_of(value) == json::Kind::string) strings.push_back(value.string());
  }
  strings_ = NameTable<Name>(strings, arena);
  slots_ = arena.array<Slot>(std::bit_ceil(4 * (values.size() - strings.size())));

  const auto distinct = arena.array<Value>(values.size() + 1);
  values_ = distinct;
  std::uint32_t last_string = 0;
  std::uint32_t last = strings_.size();
  double past_largest = 0;
  for (const Value& value : values) {
    if (json::kind_of(value) == json::Kind::string) {
      if (last_string < strings_.size() && value.string() == strings_.entries()[last_string + 1].text())
        distinct[++last_string] = value;
      continue;
    }
    const auto hash = static_cast<std::uint32_t>(json::Comparer::hash(value, budget));
    Slot& slot = slot_of(hash, [&](Value known) { return comparer.equal(known, value, budget); });
    if (slot.number != missing) continue;
    slot = {hash, ++last};
    distinct[last] = value;
    if (value.type() == Type::number) past_largest = std::max(past_largest, value.number() + 1);
  }
  values_ = distinct.first(last + 1);

  const double room = 8.0 * (last - strings_.size());
  const auto small =
      arena.array<std::uint32_t>(past_largest <= room ? static_cast<std::size_t>(past_largest) : 0);
  for (std::uint64_t i = 0; i < small.size(); ++i) small[i] = find(json::Number::of(i), budget);
  small_integers_ = small;
}

std::uint32_t ValueSet::find(const Value& value, json::Comparer& comparer, Budget& budget) const {
  if (json::kind_of(value) == json::Kind::string) return strings_.number_of(strings_.find(value.string()));
  const auto is_same = [&](Value known) { return comparer.equal(known, value, budget); };
  // A comparison can stop at the first difference, where a hash reads everything.
  constexpr std::uint32_t few = 2;
  if (values_.size() > strings_.size() + 1 + few)
    return slot_of(json::Comparer::hash(value, budget), is_same).number;
  for (std::uint32_t number = strings_.size() + 1; number < values_.size(); ++number) {
    if (is_same(values_[number])) return number;
  }
  return missing;
}

}  // namespace assay::plan
