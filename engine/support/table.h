// A hash table for scratch work: it never erases, and keeps its memory when it is cleared.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "support/hash.h"

namespace assay {

// The entries lie in the order of their arrival, and open-addressed slots hold their numbers.
// Adding an entry may move the others.
template <class Key, class Mapped, class Hash = std::hash<Key>>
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
  // The key's slot, or the empty one that it would take.
  std::size_t slot_of(const Key& key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = mix(Hash()(key), 0) & mask;
    while (slots_[slot] != 0 && !(entries_[slots_[slot] - 1].first == key)) slot = (slot + 1) & mask;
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
