// The fixed sets that a plan looks things up in: a NameTable of strings, and a ValueSet of any JSON values.
//
// A NameTable finds a string without reading all of it. Its length and its two ends pick one slot of a sparse
// table, and for most names they are the whole comparison too:
//
//   "description"     length 11, "desc", "cription"   ->   slot 5   ->   entry 2, whose ends are the same
//
// The few strings that want a slot already taken, such as URLs that differ only in the middle, are "crowded
// out" to a second table, which hashes every byte.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "json/equality.h"
#include "json/tape.h"
#include "support/arena.h"
#include "support/hash.h"

namespace assay::plan {

struct Name {
  Name() = default;
  explicit Name(std::string_view text) : ends(ends_of<false>(text)), bytes(text.data()) {
    if (text.size() > 12) middle = load<std::uint64_t>(bytes + 4);
  }

  std::size_t size() const { return static_cast<std::uint32_t>(ends.head); }
  std::string_view text() const { return {bytes, size()}; }

  // For a search, in which most strings differ in length.
  [[gnu::always_inline]] bool is(json::TapeView string) const {
    const std::string_view other = string.string();
    return other.size() == size() && is(other, ends_of<true>(other));
  }

  [[gnu::always_inline]] bool is(std::string_view other, Ends other_ends) const {
    if (ends.head != other_ends.head || ends.tail != other_ends.tail) [[unlikely]] {
      return false;
    }
    if (other.size() <= 12) [[likely]] {
      return true;
    }
    if (middle != load<std::uint64_t>(other.data() + 4)) return false;
    if (other.size() <= 20) [[likely]] {
      return true;
    }
    const char* const own = bytes;
    std::uint64_t differences = 0;
    std::size_t at = 12;
    do {
      differences |= load<std::uint64_t>(own + at) ^ load<std::uint64_t>(other.data() + at);
      at += 8;
    } while (at + 8 < other.size());
    return differences == 0;
  }

  Ends ends = {0, 1};        // no string has these
  std::uint64_t middle = 0;  // bytes 4 to 11, which with the ends are all of a string of up to 20
  const char* bytes = nullptr;
  bool crowds_out = false;  // another string wanted this one's slot
};

// An Entry is a Name with whatever belongs to it. Entry 0 stands for every string that is not in the table.
template <class Entry>
class NameTable {
 public:
  NameTable() = default;

  // Numbers the distinct strings from 1, in the order of their first appearance.
  NameTable(std::span<const std::string_view> texts, Arena& arena) {
    const std::size_t slot_count = std::bit_ceil(std::max<std::size_t>(2, 5 * texts.size()));
    entries_ = arena.array<Entry>(texts.size() + 1).data();
    slots_ = arena.array<Entry*>(slot_count, entries_).data();
    shift_ = static_cast<std::uint8_t>(64 - std::countr_zero(slot_count));
    choose_multiplier(texts);
    for (const std::string_view text : texts) add(text, texts.size(), arena);
  }

  std::uint32_t size() const { return size_; }
  std::span<Entry> entries() const { return {entries_, std::size_t{size_} + 1}; }
  Entry& missing() const { return *entries_; }
  std::uint32_t number_of(const Entry& entry) const { return static_cast<std::uint32_t>(&entry - entries_); }

  bool is_crowded() const { return crowded_ != nullptr; }

  Entry& find(std::string_view text) const { return find<true>(text, ends_of<false>(text)); }

  // The ends of a string on a tape are quicker to read. For a table that is not crowded, it makes no call.
  template <bool may_be_crowded = true>
  [[gnu::always_inline]] Entry& find(json::TapeView string) const {
    const std::string_view text = string.string();
    return find<may_be_crowded>(text, ends_of<true>(text));
  }

  [[gnu::always_inline]] bool contains(json::TapeView string) const {
    const std::string_view text = string.string();
    const Ends ends = ends_of<true>(text);
    const Entry& entry = *slots_[slot_of(ends)];
    if (entry.is(text, ends)) [[likely]] {
      return true;
    }
    return entry.crowds_out && crowded_slot(text.data(), text.size()) != entries_;
  }

 private:
  template <bool may_be_crowded>
  [[gnu::always_inline]] Entry& find(std::string_view text, Ends ends) const {
    Entry& entry = *slots_[slot_of(ends)];
    if (entry.is(text, ends)) [[likely]] {
      return entry;
    }
    return may_be_crowded && entry.crowds_out ? *crowded_slot(text.data(), text.size()) : *entries_;
  }

  std::size_t slot_of(Ends ends) const { return ((ends.head + ends.tail) * multiplier_) >> shift_; }

  // Where the string is in the second table, or would be.
  [[gnu::noinline, gnu::pure]] Entry*& crowded_slot(const char* bytes, std::size_t size) const {
    const std::string_view text(bytes, size);
    std::size_t slot = hash_text(text.substr(0, longest_)) & crowded_mask_;
    while (crowded_[slot] != entries_ && crowded_[slot]->text() != text) slot = (slot + 1) & crowded_mask_;
    return crowded_[slot];
  }

  // Takes the multiplier that crowds out the fewest, of a few. The slots serve as scratch, and are left
  // empty.
  void choose_multiplier(std::span<const std::string_view> texts) {
    constexpr int attempts = 8;
    std::uint64_t best = multiplier_;
    std::size_t fewest = SIZE_MAX;
    for (int attempt = 0; attempt < attempts && fewest > 0 && texts.size() > 1; ++attempt) {
      multiplier_ *= 0xD1342543DE82EF95;
      std::size_t collisions = 0;
      for (std::size_t i = 0; i < texts.size(); ++i) {
        Entry& entry = entries_[i + 1];
        if (attempt == 0) static_cast<Name&>(entry) = Name(texts[i]);
        Entry*& slot = slots_[slot_of(entry.ends)];
        collisions += slot != entries_ && !slot->is(texts[i], entry.ends) ? 1 : 0;
        slot = &entry;
      }
      for (std::size_t i = 1; i <= texts.size(); ++i) slots_[slot_of(entries_[i].ends)] = entries_;
      if (collisions < fewest) best = multiplier_;
      fewest = std::min(fewest, collisions);
    }
    multiplier_ = best;
  }

  void add(std::string_view text, std::size_t capacity, Arena& arena) {
    const Name name(text);
    longest_ = std::max(longest_, static_cast<std::uint32_t>(text.size()));
    Entry** slot = &slots_[slot_of(name.ends)];
    if (*slot != entries_ && !(*slot)->is(text, name.ends)) {
      (*slot)->crowds_out = true;
      if (crowded_ == nullptr) {
        crowded_mask_ = static_cast<std::uint32_t>(std::bit_ceil(2 * capacity) - 1);
        crowded_ = arena.array<Entry*>(std::size_t{crowded_mask_} + 1, entries_).data();
      }
      slot = &crowded_slot(text.data(), text.size());
    }
    if (*slot != entries_) return;
    *slot = &entries_[++size_];
    static_cast<Name&>(**slot) = name;
  }

  Entry** slots_ = nullptr;
  std::uint64_t multiplier_ = 0x9E3779B97F4A7C15;
  Entry* entries_ = nullptr;
  std::uint8_t shift_ = 0;
  std::uint32_t size_ = 0;
  Entry** crowded_ = nullptr;
  std::uint32_t crowded_mask_ = 0;
  std::uint32_t longest_ = 0;
};

// Numbered JSON values: those of an `enum`, or those that a tag can have.
class ValueSet {
 public:
  static constexpr std::uint32_t missing = 0;

  // Numbers the distinct values from 1: the strings first, and all in the order of their first appearance.
  ValueSet(std::span<const Value> values, Arena& arena, json::Comparer& comparer, Budget& budget) {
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

  // Indexed by number; the first is a placeholder for `missing`.
  std::span<const Value> values() const { return values_; }

  const NameTable<Name>& strings() const { return strings_; }
  [[gnu::always_inline]] std::uint32_t find(const json::Number& number, Budget& budget) const {
    if (number.form == json::Number::Form::int64 && number.bits < small_integers_.size())
      return small_integers_[number.bits];
    const auto is_same = [&](Value known) {
      return (json::TapeView(known).kind_bit() & json::number_kinds) != 0 &&
             std::is_eq(compare(number, json::number_of(known), &budget));
    };
    return slot_of(hash(number, budget), is_same).number;
  }

  // A miss means nothing if an object in the value repeats a name.
  [[gnu::noinline]] std::uint32_t find(const Value& value, json::Comparer& comparer, Budget& budget) const {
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

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = missing;
  };

  // Where a value is, or would be.
  template <class IsSame>
  [[gnu::always_inline]] Slot& slot_of(std::uint32_t hash, IsSame is_same) const {
    for (std::size_t at = hash;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.number == missing || (slot.hash == hash && is_same(values_[slot.number]))) return slot;
    }
  }

  NameTable<Name> strings_;
  std::span<Slot> slots_;                          // for all that are not strings; a power of two of them
  std::span<const std::uint32_t> small_integers_;  // by value; a shortcut past the slots
  std::span<const Value> values_;
};

}  // namespace assay::plan
