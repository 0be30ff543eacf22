// Runs a plan on a document. Each shape of rule has one function, and a rule calls those of its children.
//
// Repeated names cost nothing until they matter. A rule is applied to every member with a name, so if it
// passes, it passes whichever one a reader keeps. Only where a member makes it fail, picks a case, or is
// counted or compared, is the object searched for a repeat.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "json/equality.h"
#include "json/tape.h"
#include "plan/plan.h"
#include "support/hash.h"

namespace assay::plan {

using json::TapeView;

// A verdict that is returned, and not cut short by this, holds for every reader.
using json::RepeatedName;

// A stack of bit sets. A set is known by where it starts, since the words move as the stack grows.
class BitSets {
 public:
  struct Set {
    std::uint32_t start = 0;
    std::uint32_t words = 0;
  };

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

// The children of one container that have been evaluated. It has no words where nothing needs to know.
using Marks = BitSets::Set;

// The results of rules on values, each with the children that it marked.
struct Memo {
  using Key = std::pair<const Rule*, const void*>;
  struct Result {
    bool passed;
    std::size_t marks;  // where they start in `marks`
  };
  Table<Key, Result> results;
  std::vector<std::uint64_t> marks;
};

struct Runner;
using RunFunction = bool (*)(Runner&, const Rule&, TapeView, Marks);
extern const std::array<RunFunction, shape_count> run_functions;

// The memory that running a plan needs. It is kept between documents, so a warm run allocates nothing.
struct Runner {
  explicit Runner(Budget& budget) : budget(budget) {}

  // These two are the ways in. They run under `Budget::run`, and throw LimitReached and RepeatedName.
  [[gnu::always_inline]] bool accepts_document(const Plan& plan, TapeView document) {
    return tidily([&] {
      const bool is_object = document.kind_bit() == bit(Kind::object);
      return is_object ? run(plan.entry.object, document) : accepts(plan.entry, document);
    });
  }
  bool accepts_value(const Child& child, TapeView value) {
    return tidily([&] { return accepts(child, value); });
  }

  [[gnu::always_inline]] bool accepts(const Child& child, TapeView value) {
    if ((child.settled & value.kind_bit()) != 0) [[likely]] {
      return true;
    }
    return run(child.rule(value.kind()), value);
  }
  [[gnu::always_inline]] bool run(const Rule& rule, TapeView value, Marks marks = {}) {
    return run_functions[static_cast<std::size_t>(rule.shape)](*this, rule, value, marks);
  }
  [[gnu::always_inline]] bool run(RuleRef rule, TapeView value, Marks marks = {}) {
    return run_functions[static_cast<std::size_t>(rule.shape())](*this, rule.as<Rule>(), value, marks);
  }

  // An ordinary run leaves nothing behind, so the next needs no setting up.
  template <class Work>
  [[gnu::always_inline]] bool tidily(Work work) {
    try {
      const bool passed = work();
      if (budget.laborious()) forget();
      return passed;
    } catch (...) {
      forget();
      throw;
    }
  }
  void forget();

  Budget& budget;
  BitSets sets;
  Memo memo;
  json::Comparer comparer;
};

}  // namespace assay::plan
