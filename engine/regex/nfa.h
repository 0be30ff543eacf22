// Matching in linear time: follow every way through the pattern at once, one code point at a time.
//
// A thread is a character node that has just matched, and for each counted repeat around it the least and the
// most rounds still to come. Counts are never unrolled, and threads whose counts touch become one: on "xxx",
// x{1000}y has the single thread "x, then 997 to 999 more".
//
// A step that meets lookarounds does not move. It leaves them in the state as questions, takes a yes or no
// for each, and is then made again. lookaround.h finds the answers.
#pragma once

#include <cstdint>
#include <vector>

#include "regex/tree.h"
#include "support/budget.h"

namespace assay::regex {

inline bool is_lookaround(const RegexNode& node) {
  return node.kind == Kind::lookahead || node.kind == Kind::lookbehind;
}

// Whether the pattern has no lookaround but for lookaheads at a leading "^", as in ^(?!tmp_)[a-z_]+$. Each of
// those is a search of its own from the start of the subject, and the NFA takes them to hold.
bool asks_no_questions(const RegexTree& tree);

// An upper bound so high that most subjects are too short to reach it.
inline bool has_high_bound(const RegexNode& node) {
  return node.kind == Kind::repeat && node.max >= 32 && node.max != node.min && node.max != unbounded;
}

struct NfaState {
  enum class After : std::uint8_t { start, word_character, other };
  // Whether an attempt begins only here, or at each position until one matches, or at each regardless.
  enum class Attempts : std::uint8_t { one, until_a_match, all };

  After after = After::start;
  bool is_short = false;  // the subject cannot reach any high bound, so they need no counting
  Attempts attempts = Attempts::one;
  bool passed_a_match = false;  // with all attempts: one ended just before the last character
  Index entry = none;           // where a new attempt begins, if one may begin here
  // Sorted. Each is its node, then a least and a most for each counter, the outermost first.
  std::vector<std::uint64_t> threads{};
  std::vector<Index> questions{};       // lookarounds
  std::vector<std::uint8_t> answers{};  // to the first of them

  bool is_dead() const { return entry == none && threads.empty() && !passed_a_match; }
  bool asks() const { return answers.size() < questions.size(); }
  Index question() const { return questions[answers.size()]; }
  bool operator==(const NfaState&) const = default;
};

class Nfa {
 public:
  // What `advance` takes besides code points.
  static constexpr char32_t end_of_subject = last_code_point + 1;
  static constexpr char32_t no = last_code_point + 2;
  static constexpr char32_t yes = last_code_point + 3;

  // The tree must have no backreference.
  explicit Nfa(const RegexTree& tree);

  const CharacterSets& sets() const { return sets_; }
  bool has_word_boundary() const { return has_word_boundary_; }
  bool has_questions_in(Index node) const { return facts_[node].has_questions; }

  // Returns true if a match ends before `c`. Otherwise moves the state over `c`, or gives it questions. The
  // entry of a first state is the root, or a lookaround's child.
  bool advance(NfaState& state, char32_t c, Budget& budget) const;

 private:
  class Stepper;
  struct Facts {
    std::uint8_t empty_at = 0;  // a bit for each kind of place where the node can match nothing
    bool needs_start = false;
    bool has_questions = false;   // at or below it
    bool is_conditional = false;  // at the places of `empty_at`, lookarounds may still rule that out
    Index counters = 0;           // counted repeats around it
    std::uint64_t first = 0;      // bit c % 64 is set for each c that can come first in it
  };
  // What can come straight after a node. If neither can here, its lookarounds are not worth asking about.
  struct Sequel {
    std::uint64_t first = 0;   // characters, as in Facts
    std::uint8_t ends_at = 0;  // the places where the match can end
  };
  Facts facts_from_children(Index index) const;
  void find_sequels();

  const RegexTree& tree_;
  CharacterSets sets_;
  std::vector<Facts> facts_;
  std::vector<Sequel> sequels_;  // empty if it asks nothing
  bool has_word_boundary_ = false;
  bool asks_;
};

}  // namespace assay::regex
