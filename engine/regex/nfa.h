// Matching in linear time: follow every way through the pattern at once, one code point at a time.
//
// A thread is a character node that has just matched, and for each counted repeat around it the least and the
// most rounds still to come. Counts are never unrolled, and threads whose counts touch become one: on "xxx",
// x{1000}y has the single thread "x, then 997 to 999 more".
#pragma once

#include <cstdint>
#include <vector>

#include "regex/unicode.h"
#include "support/budget.h"

namespace assay::regex {

// Whether the pattern has no backreference, and no lookaround but for lookaheads at a leading "^", as in
// ^(?!tmp_)[a-z_]+$. Each of those is a search of its own from the start of the subject.
bool is_regular(const RegexTree& tree);

// An upper bound so high that most subjects are too short to reach it.
inline bool has_high_bound(const RegexNode& node) {
  return node.kind == Kind::repeat && node.max >= 32 && node.max != node.min && node.max != unbounded;
}

struct NfaState {
  enum class After : std::uint8_t { start, word_character, other };
  After after = After::start;
  bool is_short = false;  // the subject cannot reach any high bound, so they need no counting
  Index entry = none;     // where a new attempt begins, if one may begin here
  // Sorted. Each is its node, then a least and a most for each counter, the outermost first.
  std::vector<std::uint64_t> threads{};

  bool is_dead() const { return entry == none && threads.empty(); }
  auto operator<=>(const NfaState&) const = default;
};

class Nfa {
 public:
  static constexpr char32_t end_of_subject = last_code_point + 1;

  // The tree must be regular.
  explicit Nfa(const RegexTree& tree);

  const CharacterSets& sets() const { return sets_; }
  bool has_word_boundary() const { return has_word_boundary_; }

  // Returns true if a match ends before `c`. Otherwise moves the state over `c`. The entry of a first state
  // is the root, whose lookaheads are then taken to hold, or a lookahead's child.
  bool advance(NfaState& state, char32_t c, Budget& budget) const;

 private:
  class Stepper;
  struct Facts {
    std::uint8_t empty_at = 0;  // a bit for each kind of place where the node can match nothing
    bool needs_start = false;
    Index counters = 0;       // counted repeats around it
    std::uint64_t first = 0;  // bit c % 64 is set for each c that can come first in it
  };
  Facts facts_from_children(Index index) const;

  const RegexTree& tree_;
  CharacterSets sets_;
  std::vector<Facts> facts_;
  bool has_word_boundary_ = false;
};

}  // namespace assay::regex
