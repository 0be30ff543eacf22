#include "json/equality.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "assay/json.h"
#include "json/tape.h"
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

// Quick proofs that a container's items or names differ, which spare most small ones a hash table. Each gets
// a mark that is cheap to make and the same for equal things. If no two marks are alike, no two things are.
// An answer of false merely means "not shown".

class FewMarks {
 public:
  static constexpr std::size_t capacity = 32;

  // Whether it is new. The filter spares most marks the search.
  bool add(std::uint64_t mark) {
    const std::uint64_t bit = std::uint64_t{1} << ((mark * 0x9E3779B97F4A7C15) >> 58);
    if ((filter_ & bit) != 0) {
      for (std::size_t i = 0; i < count_; ++i) {
        if (marks_[i] == mark) return false;
      }
    }
    filter_ |= bit;
    marks_[count_++] = mark;
    return true;
  }

 private:
  std::array<std::uint64_t, capacity> marks_;
  std::size_t count_ = 0;
  std::uint64_t filter_ = 0;
};

std::uint64_t mark_of_text(std::string_view text) {
  const Ends ends = ends_of<true>(text);
  return ends.head + std::rotl(ends.tail, 29);
}

// Of an array it reads the first few items, down to `levels`. Of an object it says only that it is one.
template <int levels = 2>
[[gnu::always_inline]] inline std::uint64_t shallow_mark(TapeView value) {
  const Kinds kind = value.kind_bit();
  if (kind == bit(Kind::string)) return mark_of_text(value.string());
  // Adding zero turns -0.0 into 0.0.
  if ((kind & number_kinds) != 0) return std::bit_cast<std::uint64_t>(value.number().nearest + 0.0);
  std::uint64_t mark = kind;
  if constexpr (levels > 0) {
    if (kind != bit(Kind::array)) return mark;
    int left = 4;
    for (auto item = value.items(); item.more() && left-- > 0; item.next())
      mark = mix(mark, shallow_mark<levels - 1>(item.value()));
  }
  return mark;
}

// Records tend to differ in one member, such as a name, so an object is marked by its member of one name:
// that which stands at `position` in the first object. It must not be repeated; a repeat anywhere else cannot
// make two alike.
class ItemMarker {
 public:
  explicit ItemMarker(std::size_t position = 0) : position_(position) {}

  [[gnu::always_inline]] std::optional<std::uint64_t> mark(TapeView item) {
    std::uint64_t result = shallow_mark(item);
    if (item.kind_bit() != bit(Kind::object)) return result;
    if (item.rough_size() > FewMarks::capacity) return std::nullopt;
    if (key_.data() == nullptr) {
      if (item.rough_size() == 0) return result;
      if (item.rough_size() <= position_) return std::nullopt;
      auto member = item.members();
      for (std::size_t skipped = 0; skipped < position_; ++skipped) member.next();
      key_ = member.name();
    }
    if (key_.size() > longest_key) return std::nullopt;
    bool found = false;
    for (auto member = item.members(); member.more(); member.next()) {
      if (!same_text<true>(member.name(), key_)) continue;
      if (found) return std::nullopt;
      found = true;
      result = ~shallow_mark(member.value());
    }
    return result;
  }

 private:
  static constexpr std::size_t longest_key = 64;  // since comparing it costs no steps
  std::size_t position_;
  std::string_view key_;
};

bool has_few_distinct_items(TapeView array, std::size_t position) {
  FewMarks marks;
  ItemMarker marker(position);
  for (auto item = array.items(); item.more(); item.next()) {
    const std::optional<std::uint64_t> mark = marker.mark(item.value());
    if (!mark || !marks.add(*mark)) return false;
  }
  return true;
}

bool has_few_distinct_names(TapeView object) {
  if (object.rough_size() > FewMarks::capacity) return false;
  FewMarks marks;
  for (auto member = object.members(); member.more(); member.next()) {
    if (!marks.add(mark_of_text(member.name()))) return false;
  }
  return true;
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
  for (auto item = a.items(), other = b.items(); item.more(); item.next(), other.next()) {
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
template <class Next, class Same>
std::optional<std::pair<std::size_t, std::size_t>> Comparer::first_repeat(std::size_t count, Budget& budget,
                                                                          Next next, Same same) {
  constexpr std::size_t fits_the_cache = 4096;
  const std::size_t slot_count = std::bit_ceil(count * (count < fits_the_cache ? 8 : 2));
  if (slots_.size() < slot_count) slots_.resize(slot_count);
  if (entries_.size() < count) entries_.resize(count);
  std::uint32_t* const slots = slots_.data();
  Entry* const entries = entries_.data();
  std::fill_n(slots, slot_count, 0);
  budget.spend(count);
  for (std::size_t index = 0; index < count; ++index) {
    const auto [hash, address] = entries[index] = next();
    std::size_t at = hash & (slot_count - 1);
    for (; slots[at] != 0; at = (at + 1) & (slot_count - 1)) {
      const std::size_t earlier = slots[at] - 1;
      budget.spend();
      if (entries[earlier].hash == hash && same(entries[earlier].address, address))
        return std::pair(earlier, index);
    }
    slots[at] = static_cast<std::uint32_t>(index + 1);
  }
  return std::nullopt;
}

std::optional<std::pair<std::size_t, std::size_t>> Comparer::find_equal_items(Value items, Budget& budget) {
  const TapeView array(items);
  if (array.rough_size() < 2) return std::nullopt;
  auto item = array.items();
  const auto next = [&] {
    const TapeView value = item.take();
    return Entry{hash_view(value, budget), value.address()};
  };
  return first_repeat(array.size(), budget, next, [&](const void* a, const void* b) {
    return equal_views(array.at(a), array.at(b), budget);
  });
}

bool Comparer::has_distinct_items(TapeView array, Budget& budget) {
  auto item = array.items();
  const bool has_records = item.more() && item.value().kind() == Kind::object;
  if (array.rough_size() <= FewMarks::capacity) {
    // Trying a few more of a record's members costs far less than hashing all of it.
    constexpr std::size_t most_members = 4;
    for (std::size_t position = 0; position < (has_records ? most_members : 1); ++position) {
      if (has_few_distinct_items(array, position)) return true;
    }
    return false;
  }
  if (!has_records) return false;
  // An item with no mark counts as a repeat.
  ItemMarker marker;
  bool all_marked = true;
  const auto next = [&] {
    const std::optional<std::uint64_t> mark = marker.mark(item.take());
    all_marked = all_marked && mark;
    return Entry{mix(mark.value_or(0), 0), nullptr};
  };
  return !first_repeat(array.size(), budget, next, [](const void*, const void*) { return true; }) &&
         all_marked;
}

std::optional<Member> Comparer::find_repeated_name(Value value, Budget& budget) {
  const TapeView object(value);
  if (object.rough_size() < 2 || has_few_distinct_names(object)) return std::nullopt;
  auto member = object.members();
  const auto next = [&] {
    const TapeView key = member.key();
    member.next();
    return Entry{hash_string(key.string(), budget), key.address()};
  };
  const auto repeat = first_repeat(object.size(), budget, next, [&](const void* a, const void* b) {
    return object.at(a).string() == object.at(b).string();
  });
  if (!repeat) return std::nullopt;
  const TapeView key = object.at(entries_[repeat->second].address);
  return Member{key.string(), TapeView::Members::value_after(key)};
}

std::optional<Member> Comparer::find_repeated_name_within(Value value, Budget& budget) {
  const TapeView container(value);
  if (container.kind() < Kind::array) return std::nullopt;
  const bool is_object = container.kind() == Kind::object;
  const std::size_t size = container.size();
  budget.spend(1 + size / 4);
  if (is_object) {
    if (const auto repeat = find_repeated_name(container, budget)) return repeat;
  }
  // With one word for each child, there is no container among them.
  if (container.span() == 2 + size * (is_object ? 2 : 1)) return std::nullopt;
  for (auto child = container.items(); child.more(); child.next()) {
    if (child.value().kind() < Kind::array) continue;
    if (const auto repeat = find_repeated_name_within(child.value(), budget)) return repeat;
  }
  return std::nullopt;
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
