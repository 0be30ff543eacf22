#include "plan/tables.h"

#include <algorithm>
#include <vector>

namespace assay::plan {

ValueSet::ValueSet(std::span<const Value> values, Arena& arena, json::Comparer& comparer, Budget& budget) {
  budget.spend(values.size());
  std::vector<std::string_view> strings;
  std::vector<Numbered> numbers;
  std::vector<Hashed> containers;
  strings.reserve(values.size());
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    const Type type = values[i].type();
    if (type == Type::string) strings.push_back(values[i].string());
    if (type == Type::number) numbers.push_back({json::number_of(values[i]), i});
    if (type == Type::array || type == Type::object)
      containers.push_back({json::Comparer::hash(values[i], budget), i});
  }

  const auto distinct = arena.array<Value>(values.size() + 1);
  std::uint32_t count = 0;
  const auto add = [&](Value value) {
    distinct[++count] = value;
    return count;
  };

  strings_ = NameTable<Name>(strings, arena);
  for (const Value value : values) {
    const bool is_next = count < strings_.size() && value.type() == Type::string &&
                         value.string() == strings_.entries()[count + 1].text();
    if (is_next) add(value);
  }

  const auto less = [&](const Numbered& a, const Numbered& b) {
    return std::is_lt(compare(a.number, b.number, &budget));
  };
  const auto same = [&](const Numbered& a, const Numbered& b) {
    return std::is_eq(compare(a.number, b.number, &budget));
  };
  std::sort(numbers.begin(), numbers.end(), less);
  numbers.erase(std::unique(numbers.begin(), numbers.end(), same), numbers.end());
  for (Numbered& number : numbers) number.index = add(values[number.index]);
  numbers_ = arena.copy(numbers);
  if (!numbers.empty()) {
    const double past_largest =
        std::clamp(numbers.back().number.nearest + 1, 0.0, 8.0 * static_cast<double>(numbers.size()));
    const auto small = arena.array<std::uint32_t>(static_cast<std::size_t>(past_largest));
    for (std::uint64_t i = 0; i < small.size(); ++i) small[i] = search(json::Number::of(i), budget);
    small_integers_ = small;
  }

  // Each is looked up among those kept so far, so that equal ones are kept once.
  std::sort(containers.begin(), containers.end(),
            [](const Hashed& a, const Hashed& b) { return a.hash < b.hash; });
  const auto kept = arena.array<Hashed>(containers.size());
  values_ = distinct;
  for (const Hashed& container : containers) {
    if (find(values[container.index], comparer, budget) != missing) continue;
    kept[containers_.size()] = {container.hash, add(values[container.index])};
    containers_ = kept.first(containers_.size() + 1);
  }

  for (const Value& value : values) {
    const auto kind = static_cast<std::size_t>(json::kind_of(value));
    if (kind < literals_.size() && literals_[kind] == missing) literals_[kind] = add(value);
  }
  values_ = distinct.first(count + 1);
}

std::uint32_t ValueSet::search(const json::Number& number, Budget& budget) const {
  for (std::span<const Numbered> rest = numbers_; !rest.empty();) {
    const std::size_t middle = rest.size() / 2;
    const std::strong_ordering order = compare(number, rest[middle].number, &budget);
    if (std::is_eq(order)) return rest[middle].index;
    rest = std::is_lt(order) ? rest.first(middle) : rest.subspan(middle + 1);
  }
  return missing;
}

std::uint32_t ValueSet::find(const Value& value, json::Comparer& comparer, Budget& budget) const {
  const json::Kind kind = json::kind_of(value);
  if (kind < json::Kind::integer) return literals_[static_cast<std::size_t>(kind)];
  if (kind < json::Kind::string) return find(json::number_of(value), budget);
  if (kind == json::Kind::string) return strings_.number_of(strings_.find(value.string()));
  return find_container(value, comparer, budget);
}

std::uint32_t ValueSet::search(const Value& container, json::Comparer& comparer, Budget& budget) const {
  if (containers_.empty()) return missing;
  const std::uint64_t hash = json::Comparer::hash(container, budget);
  auto candidate = std::partition_point(containers_.begin(), containers_.end(),
                                        [&](const Hashed& known) { return known.hash < hash; });
  for (; candidate != containers_.end() && candidate->hash == hash; ++candidate) {
    if (comparer.equal(values_[candidate->index], container, budget)) return candidate->index;
  }
  return missing;
}

}  // namespace assay::plan
