// Reading bytes as words, and what is built on that: comparing and hashing text, and a hash table.
// No outcome depends on a hash.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

namespace assay {

template <class Word>
Word load(const void* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Up to eight bytes as a little-endian word, zero-filled. Reads nothing outside them.
inline std::uint64_t load_short(const char* bytes, std::size_t size) {
  if (size >= 4) {
    const std::uint64_t end = load<std::uint32_t>(bytes + size - 4);
    return load<std::uint32_t>(bytes) | end << (8 * (size - 4));
  }
  if (size == 0) return 0;
  const auto at = [&](std::size_t i) {
    return std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  };
  return at(0) | at(size / 2) | at(size - 1);
}

// A string's ends, as they lie in a parser's buffer, where its 32-bit length comes first. They are all there
// is to a string of up to twelve bytes.
//
//   buffer   06 00 00 00  s  c  h  e  m  a
//   head     |---------------------|
//   tail           |---------------------|      zero for a string of under four bytes
struct Ends {
  std::uint64_t head = 0;
  std::uint64_t tail = 0;

  bool operator==(const Ends&) const = default;
};

// A padded string lies in such a buffer, and can be read for four bytes from its start.
template <bool padded>
[[gnu::always_inline]] inline Ends ends_of(std::string_view text) {
  const char* bytes = text.data();
  const std::size_t size = text.size();
  if (size < 4) [[unlikely]] {
    static constexpr std::array<std::uint64_t, 4> masks = {UINT64_MAX >> 32, UINT64_MAX >> 24,
                                                           UINT64_MAX >> 16, UINT64_MAX >> 8};
    if (padded) return {load<std::uint64_t>(bytes - 4) & masks[size], 0};
    return {size | load_short(bytes, size) << 32, 0};
  }
  if (padded) return {load<std::uint64_t>(bytes - 4), load<std::uint64_t>(bytes + size - 8)};
  const std::uint64_t head =
      std::min<std::uint64_t>(size, UINT32_MAX) | std::uint64_t{load<std::uint32_t>(bytes)} << 32;
  if (size >= 8) return {head, load<std::uint64_t>(bytes + size - 8)};
  return {head, head >> (8 * size - 32) | std::uint64_t{load<std::uint32_t>(bytes + size - 4)} << 32};
}

// Most strings are short, and their ends settle it without a call.
template <bool padded = false>
[[gnu::always_inline]] inline bool same_text(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  return a.size() <= 12 ? ends_of<padded>(a) == ends_of<padded>({b.data(), a.size()}) : a == b;
}

// Varies from run to run where addresses are randomised, so that input cannot be prepared to collide.
inline std::uint64_t hash_seed() {
  static const char anchor = 0;
  return reinterpret_cast<std::uintptr_t>(&anchor) * 0x9E3779B97F4A7C15;
}

inline std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  const auto product = static_cast<__uint128_t>(a ^ hash_seed()) * (b ^ ~hash_seed() ^ 0xD6E8FEB86659FD93);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

// The same whether or not the string is padded.
template <bool padded = false>
[[gnu::always_inline]] inline std::uint64_t hash_text(std::string_view text) {
  const Ends ends = ends_of<padded>(text);
  const char* bytes = text.data();
  const std::size_t size = text.size();
  std::uint64_t hash = mix(ends.head, ends.tail);
  if (size <= 12) return hash;
  if (size <= 20) return mix(hash, load<std::uint64_t>(bytes + 4));
  const auto add = [&](std::size_t at) {
    hash = mix(load<std::uint64_t>(bytes + at), load<std::uint64_t>(bytes + at + 8) ^ hash);
  };
  for (std::size_t at = 4; at + 20 < size; at += 16) add(at);
  add(size - 20);
  return hash;
}

// For the keys of tables: numbers, addresses, text and pairs of those. Standard containers of users' text
// take it too, since names that collide under std::hash are easy to make.
struct KeyHash {
  std::size_t operator()(std::uint64_t number) const { return number; }
  std::size_t operator()(const void* address) const { return reinterpret_cast<std::uintptr_t>(address); }
  std::size_t operator()(std::string_view text) const { return hash_text(text); }
  template <class Number>
  std::size_t operator()(const std::vector<Number>& numbers) const {
    return hash_text({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
  }
  template <class First, class Second>
  std::size_t operator()(const std::pair<First, Second>& pair) const {
    return mix((*this)(pair.first), (*this)(pair.second));
  }
};

// A hash table for scratch work: it never erases, and keeps its memory when it is cleared. The entries lie in
// the order of their arrival, and open-addressed slots hold their numbers. Adding one may move the others.
template <class Key, class Mapped, class Hash = KeyHash>
class Table {
 public:
  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

  void clear() {
    entries_.clear();
    slots_.clear();
  }

  const Mapped* find(const Key& key) const {
    const std::uint32_t number = empty() ? 0 : slots_[slot_of(key)];
    return number == 0 ? nullptr : &entries_[number - 1].second;
  }

  // Adds the key if it is new.
  Mapped& operator[](const Key& key) {
    if (2 * size() >= slots_.size()) grow();
    std::uint32_t& number = slots_[slot_of(key)];
    if (number == 0) {
      entries_.emplace_back(key, Mapped());
      number = static_cast<std::uint32_t>(size());
    }
    return entries_[number - 1].second;
  }

 private:
  static bool is_same(const Key& a, const Key& b) {
    if constexpr (std::is_same_v<Key, std::string_view>) return same_text(a, b);
    return a == b;
  }

  // The key's slot, or the empty one that it would take.
  std::size_t slot_of(const Key& key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = mix(Hash()(key), 0) & mask;
    while (slots_[slot] != 0 && !is_same(entries_[slots_[slot] - 1].first, key)) slot = (slot + 1) & mask;
    return slot;
  }

  void grow() {
    slots_.assign(slots_.empty() ? 16 : 2 * slots_.size(), 0);
    for (std::uint32_t i = 0; i < size(); ++i) slots_[slot_of(entries_[i].first)] = i + 1;
  }

  std::vector<std::pair<Key, Mapped>> entries_;
  std::vector<std::uint32_t> slots_;  // a power of two of them; zero is empty
};

}  // namespace assay
