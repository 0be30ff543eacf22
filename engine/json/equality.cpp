#include "json/equality.h"

#include <algorithm>
#include <bit>

#include "json/access.h"
#include "json/nlohmann_view.h"
#include "support/hash.h"

namespace assay::json {
namespace {

constexpr std::size_t bytes_per_step = 32;

// Up to this size, comparing every pair beats sorting or hashing.
constexpr std::size_t few_members = 8;

std::uint64_t hash_string(std::string_view text, Budget& budget) {
  budget.spend(1 + text.size() / bytes_per_step);
  return hash_text(text);
}

template <class View>
std::uint64_t hash_view(View value, Budget& budget) {
  const Kind kind = value.kind();
  if (kind == Kind::string) return hash_string(value.string(), budget);
  budget.spend();
  if ((bit(kind) & number_kinds) != 0) return hash(value.number());
  std::uint64_t sum = bit(kind);
  if (kind == Kind::array) {
    for (auto item = value.items(); item.more(); item.next()) sum = mix(sum, hash_view(item.value(), budget));
  } else if (kind == Kind::object) {
    // Adding makes the order of the members irrelevant.
    for (auto member = value.members(); member.more(); member.next()) {
      sum += mix(hash_string(member.name(), budget), hash_view(member.value(), budget));
    }
  }
  return mix(sum, 1);
}

}  // namespace

void Comparer::Seen::reset(std::size_t capacity) {
  const std::size_t size = std::bit_ceil(3 * capacity);
  if (slots_.size() < size) slots_.resize(size);
  std::fill_n(slots_.begin(), size, Slot{0, 0});
  mask_ = size - 1;
}

template <class Same>
std::optional<std::size_t> Comparer::Seen::find_or_add(std::uint64_t hash, std::size_t index, Budget& budget,
                                                       Same same) {
  const auto check = static_cast<std::uint32_t>(hash >> 32);
  std::size_t at = hash & mask_;
  for (; slots_[at].entry != 0; at = (at + 1) & mask_) {
    budget.spend();
    if (slots_[at].hash == check && same(slots_[at].entry - 1)) return slots_[at].entry - 1;
  }
  slots_[at] = {check, static_cast<std::uint32_t>(index + 1)};
  return std::nullopt;
}

bool Comparer::equal(Value a, Value b, Budget& budget) {
  budget.spend();
  const Type type = a.type();
  if (type != b.type()) return false;
  switch (type) {
    case Type::null: return true;
    case Type::boolean: return a.boolean() == b.boolean();
    case Type::number: return std::is_eq(compare(number_of(a), number_of(b)));
    case Type::string: return a.string() == b.string();
    case Type::object: return a.size() == b.size() && equal_objects(a, b, budget);
    case Type::array: break;
  }
  if (a.size() != b.size()) return false;
  auto other = b.items().begin();
  for (const Value& item : a.items()) {
    if (!equal(item, *other, budget)) return false;
    ++other;
  }
  return true;
}

bool Comparer::equal_objects(Value a, Value b, Budget& budget) {
  const std::size_t size = a.size();
  if (size <= few_members) {
    for (const Member& member : a.members()) {
      const std::optional<Value> other = b.find(member.name);
      if (!other || !equal(member.value, *other, budget)) return false;
    }
    return true;
  }
  // Nested objects take their turn further up the same vector.
  struct Release {
    std::vector<Member>& members;
    std::size_t base;
    ~Release() { members.resize(base); }
  } const scope{members_, members_.size()};
  for (const Value object : {a, b}) {
    for (const Member& member : object.members()) members_.push_back(member);
    std::sort(members_.end() - size, members_.end(),
              [](const Member& x, const Member& y) { return x.name < y.name; });
    budget.spend(size * std::bit_width(size));
  }
  for (std::size_t i = scope.base; i < scope.base + size; ++i) {
    if (members_[i].name != members_[i + size].name) return false;
    if (!equal(members_[i].value, members_[i + size].value, budget)) return false;
  }
  return true;
}

std::uint64_t Comparer::hash(Value value, Budget& budget) {
  if (Access::is_tape(value)) return hash_view(Access::tape(value), budget);
  if (Access::is_nlohmann(value)) return hash_view(NlohmannView::at(value.address()), budget);
  return Access::is_bare_string(value) ? hash_string(value.string(), budget) : mix(bit(Kind::null), 1);
}

template <class View>
std::optional<std::pair<std::size_t, std::size_t>> Comparer::equal_items(View array, Budget& budget) {
  const std::size_t size = array.size();
  if (size < 2) return std::nullopt;
  seen_.reset(size);
  if (entries_.size() < size) entries_.resize(size);
  std::size_t index = 0;
  for (auto item = array.items(); item.more(); item.next(), ++index) {
    const View value = item.value();
    const std::uint64_t hash =
        value.kind() == Kind::string ? hash_string(value.string(), budget) : hash_view(value, budget);
    const auto earlier = seen_.find_or_add(hash, index, budget, [&](std::size_t other) {
      return equal(to_value(array.at(entries_[other])), to_value(value), budget);
    });
    if (earlier) return std::pair(*earlier, index);
    entries_[index] = value.address();
  }
  return std::nullopt;
}

std::optional<std::pair<std::size_t, std::size_t>> Comparer::find_equal_items(Value array, Budget& budget) {
  return Access::is_tape(array) ? equal_items(Access::tape(array), budget)
                                : equal_items(NlohmannView::at(array.address()), budget);
}

std::optional<Member> Comparer::repeated_name(TapeView object, Budget& budget) {
  const std::size_t size = object.size();
  if (size < 2) return std::nullopt;
  if (entries_.size() < size) entries_.resize(size);
  if (size > few_members) seen_.reset(size);
  std::size_t index = 0;
  for (auto member = object.members(); member.more(); member.next(), ++index) {
    const std::string_view name = member.name();
    const auto same = [&](std::size_t other) { return object.at(entries_[other]).string() == name; };
    bool repeated = false;
    if (size > few_members) {
      repeated = seen_.find_or_add(hash_string(name, budget), index, budget, same).has_value();
    } else {
      for (std::size_t other = 0; other < index; ++other) repeated = repeated || same(other);
    }
    if (repeated) return Member{name, to_value(member.value())};
    entries_[index] = member.key().address();
  }
  return std::nullopt;
}

std::optional<Member> Comparer::repeated_name_within(TapeView container, Budget& budget) {
  const bool is_object = container.kind() == Kind::object;
  const std::size_t size = container.size();
  budget.spend(1 + size / 4);
  if (is_object) {
    if (const auto repeat = repeated_name(container, budget)) return repeat;
  }
  // With one word for each child, there is no container among them.
  if (container.span() == 2 + size * (is_object ? 2 : 1)) return std::nullopt;
  for (auto child = container.items(); child.more(); child.next()) {
    if (child.value().kind() < Kind::array) continue;
    if (const auto repeat = repeated_name_within(child.value(), budget)) return repeat;
  }
  return std::nullopt;
}

std::optional<Member> Comparer::find_repeated_name(Value object, Budget& budget) {
  return Access::is_tape(object) ? repeated_name(Access::tape(object), budget) : std::nullopt;
}

std::optional<Member> Comparer::find_repeated_name_within(Value value, Budget& budget) {
  if (!Access::is_tape(value) || kind_of(value) < Kind::array) return std::nullopt;
  return repeated_name_within(Access::tape(value), budget);
}

}  // namespace assay::json
