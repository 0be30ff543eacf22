// The memory that running a plan needs. It is kept between documents, so a warm run allocates nothing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "json/equality.h"

namespace assay::plan {

// A stack of bit sets. A set is known by where it starts, since the words move as the stack grows.
class BitSets {
 public:
  struct Set {
    std::uint32_t start = 0;
    std::uint32_t words = 0;
  };

  void clear() { top_ = 0; }

  Set push(std::size_t bits) {
    const Set set{top_, static_cast<std::uint32_t>((bits + 63) / 64)};
    top_ += set.words;
    if (top_ > words_.size()) words_.resize(2 * std::size_t{top_});
    if (set.words == 1) {
      words_[set.start] = 0;
    } else if (set.words > 1) {
      std::fill_n(words(set), set.words, 0);
    }
    return set;
  }
  // Also pops the sets above it.
  void pop(Set set) { top_ = set.start; }

  std::uint64_t* words(Set set) { return words_.data() + set.start; }
  bool has(Set set, std::size_t bit) const { return ((words_[set.start + bit / 64] >> (bit % 64)) & 1) != 0; }
  void add(Set set, std::size_t bit) { words_[set.start + bit / 64] |= std::uint64_t{1} << (bit % 64); }
  void add_all(Set set) { std::fill_n(words(set), set.words, ~std::uint64_t{0}); }
  void add_from(Set set, const std::uint64_t* other) {
    for (std::uint32_t i = 0; i < set.words; ++i) words_[set.start + i] |= other[i];
  }
  bool has_first(Set set, std::size_t count) const {
    for (std::size_t i = 0; i < count / 64; ++i) {
      if (words_[set.start + i] != ~std::uint64_t{0}) return false;
    }
    return count % 64 == 0 || (~words_[set.start + count / 64] << (64 - count % 64)) == 0;
  }

 private:
  std::vector<std::uint64_t> words_;
  std::uint32_t top_ = 0;
};

// The results of rules on values, with the children that they marked.
class Memo {
 public:
  struct Entry {
    const void* rule = nullptr;
    const void* value = nullptr;
    std::size_t marks = 0;
    bool passed = false;
  };

  void clear();

  const Entry* find(const void* rule, const void* value) const;
  void add(const void* rule, const void* value, bool passed, const std::uint64_t* marks, std::size_t words);
  const std::uint64_t* marks(const Entry& entry) const { return marks_.data() + entry.marks; }

 private:
  std::size_t slot_of(const void* rule, const void* value) const;

  std::vector<Entry> entries_;  // a power of two of them, or none
  std::vector<Entry> previous_;
  std::size_t count_ = 0;
  std::vector<std::uint64_t> marks_;
};

struct Scratch {
  BitSets sets;
  Memo memo;
  json::Comparer comparer;
};

}  // namespace assay::plan
