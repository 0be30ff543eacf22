// A fixed set of numbered strings that finds one without reading all of it.
//
// A string is known by its length and its first and last eight bytes, which is the whole of most names. Only
// where many strings share those, as in a list of similar URLs, does the table hash every byte.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "plan/arena.h"
#include "support/hash.h"

namespace assay::plan {

static_assert(std::endian::native == std::endian::little);

struct Name {
  // A padded string can be read for eight bytes from its start, whatever its length.
  template <bool padded>
  static Name of(std::string_view text) {
    const char* bytes = text.data();
    const std::size_t size = text.size();
    if constexpr (padded) {
      const std::size_t head = std::min<std::size_t>(size, 8);
      const std::uint64_t mask = low_bytes[head];
      return {load<std::uint64_t>(bytes) & mask, load<std::uint64_t>(bytes + size - head) & mask, text};
    }
    if (size >= 8) return {load<std::uint64_t>(bytes), load<std::uint64_t>(bytes + size - 8), text};
    const std::uint64_t word = load_short(bytes, size);
    return {word, word, text};
  }

  bool operator==(const Name& other) const {
    if (((first ^ other.first) | (last ^ other.last) | (text.size() ^ other.text.size())) != 0) return false;
    for (std::size_t at = 8; at + 8 < text.size(); at += 8) {
      if (load<std::uint64_t>(text.data() + at) != load<std::uint64_t>(other.text.data() + at)) return false;
    }
    return true;
  }

  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::string_view text;

  static constexpr std::uint64_t low_bytes[9] = {0,
                                                 0xFF,
                                                 0xFFFF,
                                                 0xFFFFFF,
                                                 0xFFFFFFFF,
                                                 0xFFFFFFFFFF,
                                                 0xFFFFFFFFFFFF,
                                                 0xFFFFFFFFFFFFFF,
                                                 ~std::uint64_t{0}};
};

class NameTable {
 public:
  static constexpr std::uint32_t missing = 0;

  NameTable() = default;
  // Numbers the distinct strings from 1, in the order of their first appearance.
  NameTable(std::span<const std::string_view> texts, Arena& arena);

  std::uint32_t size() const { return size_; }
  std::string_view text(std::uint32_t number) const { return names_[number].text; }

  template <bool padded = false>
  [[gnu::always_inline]] std::uint32_t find(std::string_view text) const {
    const Name name = Name::of<padded>(text);
    for (std::size_t slot = first_slot(name);; slot = (slot + 1) & mask_) {
      const std::uint32_t number = slots_[slot];
      if (number == missing || names_[number] == name) return number;
    }
  }

 private:
  std::size_t first_slot(const Name& name) const {
    if (hash_up_to_ != 0) [[unlikely]] {
      return slot_by_all_bytes(name.text);
    }
    const std::uint64_t folded = name.first + std::rotl(name.last, 29) + name.text.size();
    return (folded * 0x9E3779B97F4A7C15) >> shift_;
  }
  [[gnu::pure]] std::size_t slot_by_all_bytes(std::string_view text) const;
  bool fill(std::span<const std::string_view> texts, std::span<std::uint32_t> slots, std::span<Name> names);

  static constexpr std::uint32_t no_slots[2] = {missing, missing};
  const std::uint32_t* slots_ = no_slots;
  const Name* names_ = nullptr;
  std::uint32_t mask_ = 1;
  std::uint32_t shift_ = 63;
  std::uint32_t size_ = 0;
  std::uint32_t hash_up_to_ = 0;  // the longest string's length, if every byte is hashed
};

}  // namespace assay::plan
