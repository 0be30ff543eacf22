// Lookarounds in linear time, for a pattern without backreferences.
//
// Only a yes or no is wanted, so a lookaround is a fact about a position, as \b is. The DFA asks for it, and
// there are two ways to answer:
//
// - A probe matches the lookaround's body from that position. It is quick if few positions are asked about.
// - One pass in the other direction, with an attempt starting everywhere, marks each place where it holds:
//
//       (?=ab)    subject   x a b a b         read from the right, looking for "ba"
//                 marks     0 1 0 1 0 0
//
// Probes are used until they may have read the subject twice for each lookaround, and marks after that.
// The marks are from Barrière and Pit-Claudel, "Linear Matching of JavaScript Regular Expressions" (2024).
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "regex/dfa.h"

namespace assay::regex {

class LookaroundMatcher {
 public:
  LookaroundMatcher(const RegexTree& tree, Budget& budget);

  bool matches(std::string_view subject, Budget& budget) const;

 private:
  class Search;
  // Reading from right to left is reading the mirrored pattern, in which each node keeps its index.
  struct Mirror {
    Mirror(const RegexTree& original, Budget& budget);
    RegexTree tree;
    Dfa dfa;
  };

  const Dfa& automaton(bool backward, Budget& budget) const;

  const RegexTree& tree_;
  std::uint64_t lookarounds_ = 0;
  Dfa forward_;
  // A pattern that opens with a lookahead, as rules for passwords do, would ask it at every position, and yet
  // mostly matches at the first. So that attempt is tried alone before the others.
  Dfa::Target first_attempt_ = Dfa::unknown;
  MadeOnce<Mirror> mirror_;
  // For each lookaround, the rows where its runs begin: one for each NfaState::After, and one for marking.
  mutable std::vector<Dfa::Cell> first_rows_;
};

}  // namespace assay::regex
