#include "json/equality.h"

#include <algorithm>
#include <bit>

#include "assay/json.h"
#include "json/distinct.h"
#include "support/hash.h"

namespace assay::json {
namespace {

constexpr std::size_t bytes_per_step = 32;

// For the public functions, whose work is about linear and needs no limit.
constexpr std::uint64_t unlimited_input = std::uint64_t{1} << 48;

// Up to this size, comparing every pair beats sorting or hashing.
constexpr std::size_t few_members = 8;

[[gnu::always_inline]] inline std::uint64_t hash_string(std::string_view text, Budget& budget) {
  if (text.size() >= bytes_per_step) budget.spend(text.size() / bytes_per_step);
  return hash_text<true>(text);
}

std::uint64_t hash_container(TapeView value, Budget& budget);

[[gnu::always_inline]] inline std::uint64_t hash_view(TapeView value, Budget& budget) {
  const Kinds kind = value.kind_bit();
  if (kind == bit(Kind::string)) return hash_string(value.string(), budget);
  if ((kind & number_kinds) != 0) return hash(value.number(), budget);
  return (kind & container_kinds) != 0 ? hash_container(value, budget) : mix(kind, 1);
}

std::uint64_t hash_container(TapeView value, Budget& budget) {
  const Kind kind = value.kind();
  std::uint64_t sum = bit(kind);
  budget.spend(1 + value.rough_size());
  if (kind == Kind::array) {
    for (auto item = value.items(); item.more(); item.next()) sum = mix(sum, hash_view(item.value(), budget));
  } else {
    // Adding makes the order of the members irrelevant.
    for (auto member = value.members(); member.more(); member.next()) {
      sum += mix(hash_string(member.name(), budget), hash_view(member.value(), budget));
    }
  }
  return mix(sum, 1);
}

}  // namespace

bool Comparer::equal(const Value& a, const Value& b, Budget& budget) {
  return equal_views(TapeView(a), TapeView(b), budget);
}

[[gnu::always_inline]] inline bool Comparer::equal_views(TapeView a, TapeView b, Budget& budget) {
  const Kinds kind = a.kind_bit();
  if ((kind & number_kinds) != 0) {
    return (b.kind_bit() & number_kinds) != 0 && std::is_eq(compare(a.number(), b.number(), &budget));
  }
  if (kind != b.kind_bit()) return false;
  if (kind == bit(Kind::string)) {
    if (a.string().size() >= 64) budget.spend(std::min(a.string().size(), b.string().size()) / 64);
    return same_text<true>(a.string(), b.string());
  }
  if (kind == bit(Kind::array)) return equal_arrays(a, b, budget);
  return kind != bit(Kind::object) || equal_objects(a, b, budget);
}

bool Comparer::equal_arrays(TapeView a, TapeView b, Budget& budget) {
  if (a.size() != b.size()) return false;
  budget.spend(1 + a.rough_size());
  auto other = b.items();
  for (auto item = a.items(); item.more(); item.next(), other.next()) {
    if (!equal_views(item.value(), other.value(), budget)) return false;
  }
  return true;
}

bool Comparer::equal_objects(TapeView a, TapeView b, Budget& budget) {
  if (a.size() != b.size()) return false;
  budget.spend(1 + a.rough_size());
  if (a.rough_size() > few_members) return equal_when_sorted(a, b, budget);
  for (auto member = a.members(); member.more(); member.next()) {
    auto other = b.members();
    while (other.more() && !same_text<true>(other.name(), member.name())) other.next();
    if (!other.more() || !equal_views(member.value(), other.value(), budget)) return false;
  }
  return true;
}

bool Comparer::equal_when_sorted(Value a, Value b, Budget& budget) {
  // Nested objects take their turn further up the same vector.
  struct Release {
    std::vector<Member>& members;
    std::size_t base;
    ~Release() { members.resize(base); }
  } const scope{members_, members_.size()};
  const std::size_t size = a.size();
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

std::uint64_t Comparer::hash(Value value, Budget& budget) { return hash_view(TapeView(value), budget); }

// An open-addressed table of indices. A sparse one mispredicts less, so it is as sparse as is cheap to clear.
template <class NextHash, class Same>
std::optional<std::pair<std::size_t, std::size_t>> Comparer::first_repeat(std::size_t count, Budget& budget,
                                                                          NextHash next_hash, Same same) {
  constexpr std::size_t fits_the_cache = 4096;
  const std::size_t slot_count = std::bit_ceil(count * (count < fits_the_cache ? 8 : 2));
  if (slots_.size() < slot_count) slots_.resize(slot_count);
  if (hashes_.size() < count) hashes_.resize(count);
  if (entries_.size() < count) entries_.resize(count);
  std::uint32_t* const slots = slots_.data();
  std::uint64_t* const hashes = hashes_.data();
  const void** const entries = entries_.data();
  std::fill_n(slots, slot_count, 0);
  budget.spend(count);
  for (std::size_t index = 0; index < count; ++index) {
    const std::uint64_t hash = hashes[index] = next_hash(entries[index]);
    std::size_t at = hash & (slot_count - 1);
    for (; slots[at] != 0; at = (at + 1) & (slot_count - 1)) {
      const std::size_t earlier = slots[at] - 1;
      budget.spend();
      if (hashes[earlier] == hash && same(entries[earlier], entries[index])) return std::pair(earlier, index);
    }
    slots[at] = static_cast<std::uint32_t>(index + 1);
  }
  return std::nullopt;
}

std::optional<std::pair<std::size_t, std::size_t>> Comparer::find_equal_items(Value items, Budget& budget) {
  const TapeView array(items);
  if (array.rough_size() < 2) return std::nullopt;
  auto item = array.items();
  const auto next_hash = [&](const void*& address) {
    const TapeView value = item.value();
    item.next();
    address = value.address();
    return hash_view(value, budget);
  };
  return first_repeat(array.size(), budget, next_hash, [&](const void* a, const void* b) {
    return equal_views(array.at(a), array.at(b), budget);
  });
}

// An item with no mark counts as a repeat.
bool Comparer::has_distinct_records(Value array, Budget& budget) {
  const TapeView view(array);
  auto item = view.items();
  if (!item.more() || item.value().kind() != Kind::object) return false;
  ItemMarker marker;
  bool all_marked = true;
  const auto next_hash = [&](const void*&) {
    const std::optional<std::uint64_t> mark = marker.mark(item.value());
    item.next();
    all_marked = all_marked && mark;
    return mix(mark.value_or(0), 0);
  };
  return !first_repeat(view.size(), budget, next_hash, [](const void*, const void*) { return true; }) &&
         all_marked;
}

std::optional<Member> Comparer::repeated_name(TapeView object, Budget& budget) {
  if (object.rough_size() < 2 || has_few_distinct_names(object)) return std::nullopt;
  auto member = object.members();
  const auto next_hash = [&](const void*& address) {
    const TapeView key = member.key();
    member.next();
    address = key.address();
    return hash_string(key.string(), budget);
  };
  const auto repeat = first_repeat(object.size(), budget, next_hash, [&](const void* a, const void* b) {
    return object.at(a).string() == object.at(b).string();
  });
  if (!repeat) return std::nullopt;
  const TapeView key = object.at(entries_[repeat->second]);
  return Member{key.string(), TapeView::Members::value_after(key)};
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
  return repeated_name(TapeView(object), budget);
}

std::optional<Member> Comparer::find_repeated_name_within(Value value, Budget& budget) {
  return kind_of(value) < Kind::array ? std::nullopt : repeated_name_within(TapeView(value), budget);
}

bool repeats_a_name(Value value) {
  if (value.type() < Type::array) return false;
  Budget budget;
  return budget.run(unlimited_input,
                    [&] { return Comparer().find_repeated_name_within(value, budget).has_value(); });
}

bool equal(Value a, Value b) {
  if (a.type() != b.type() || repeats_a_name(a) || repeats_a_name(b)) return false;
  if (a.type() == Type::string) return a.string() == b.string();
  Budget budget;
  return budget.run(unlimited_input, [&] { return Comparer().equal(a, b, budget); });
}

}  // namespace assay::json
