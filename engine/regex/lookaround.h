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

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "regex/dfa.h"
#include "regex/pattern.h"

namespace assay::regex {

// Reading from right to left is reading the mirrored pattern, in which each node keeps its index.
inline RegexTree mirrored(RegexTree tree) {
  for (RegexNode& node : tree.nodes) {
    std::swap(node.first_child, node.last_child);
    std::swap(node.previous, node.next);
    if (node.kind == Kind::start || node.kind == Kind::end) {
      node.kind = node.kind == Kind::start ? Kind::end : Kind::start;
    }
  }
  return tree;
}

// What all the searches with one pattern share.
struct LookaroundAutomata {
  LookaroundAutomata(const RegexTree& pattern, Budget& budget)
      : tree(pattern),
        lookarounds(std::count_if(tree.nodes.begin(), tree.nodes.end(), is_lookaround)),
        forward(tree, budget),
        first_rows(tree.nodes.size()) {
    const RegexNode& root = tree.nodes.back();
    if (root.kind == Kind::sequence && tree.nodes[root.first_child].kind == Kind::lookahead) {
      first_attempt = forward.row_for({.entry = tree.root()}, budget);
    }
  }

  const Dfa& reading(bool backward, Budget& budget) const {
    if (!backward) return forward;
    if (mirror.get() == nullptr) mirror.offer(std::make_unique<Mirror>(tree, budget));
    return mirror.get()->dfa;
  }

  Dfa::Target first_row(const Dfa& dfa, Index lookaround, NfaState::After after, bool marking,
                        Budget& budget) const {
    FirstRows& rows = first_rows[lookaround];
    Dfa::Cell& cell = marking ? rows.marking : rows.probing[static_cast<std::size_t>(after)];
    if (cell == Dfa::unknown) {
      const auto attempts = marking ? NfaState::Attempts::all : NfaState::Attempts::one;
      cell = dfa.row_for({.after = after, .attempts = attempts, .entry = tree.nodes[lookaround].first_child},
                         budget);
    }
    return cell;
  }

  struct Mirror {
    Mirror(const RegexTree& original, Budget& budget) : tree(mirrored(original)), dfa(tree, budget) {}
    RegexTree tree;
    Dfa dfa;
  };
  // The rows where a lookaround's runs begin.
  struct FirstRows {
    std::array<Dfa::Cell, 3> probing{};  // by NfaState::After
    Dfa::Cell marking = Dfa::unknown;
  };

  const RegexTree& tree;
  std::uint64_t lookarounds;
  Dfa forward;
  // A pattern that opens with a lookahead, as rules for passwords do, would ask it at every position, and yet
  // mostly matches at the first. So that attempt is tried alone before the others.
  Dfa::Target first_attempt = Dfa::unknown;
  MadeOnce<Mirror> mirror;
  mutable std::vector<FirstRows> first_rows;  // by node
};

// One subject. It recurses as deep as lookarounds nest, and each level spends from the budget.
class LookaroundSearch {
 public:
  LookaroundSearch(const LookaroundAutomata& automata, std::string_view subject, Budget& budget)
      : automata_(automata),
        subject_(subject),
        budget_(budget),
        probe_bytes_(free_probe_bytes + 2 * automata.lookarounds * (subject.size() + probe_overhead_bytes)) {}

  bool matches() {
    const Dfa& dfa = automata_.forward;
    if (automata_.first_attempt != Dfa::unknown && run<false>(dfa, automata_.first_attempt, 0)) return true;
    return run<false>(dfa, dfa.first_row(subject_), 0);
  }

 private:
  using After = NfaState::After;

  // A probe is charged for the whole subject and for starting. On a short subject a few dozen are free.
  static constexpr std::uint64_t probe_overhead_bytes = 16;
  static constexpr std::uint64_t free_probe_bytes = 1024;

  // Reads from `at` until there is a verdict. With `marks`, it notes every position at which a match ends.
  template <bool backward>
  bool run(const Dfa& dfa, Dfa::Target row, std::size_t at, std::vector<bool>* marks = nullptr) {
    Dfa::Cursor cursor(dfa, row, budget_);
    while (!cursor.is_done()) {
      const std::size_t here = at;
      char32_t c = Nfa::end_of_subject;
      if (at != (backward ? 0 : subject_.size())) {
        c = backward ? read_backward(subject_, at) : read_forward(subject_, at);
      }
      cursor.step(c);
      if (!cursor.is_done() && cursor.state().asks()) {
        do {
          cursor.step(holds(cursor.state().question(), here) ? Nfa::yes : Nfa::no);
        } while (cursor.state().asks());
        cursor.step(c);
      }
      if (marks != nullptr && (cursor.is_done() ? cursor.has_matched() : cursor.state().passed_a_match)) {
        (*marks)[here] = true;
      }
    }
    return cursor.has_matched();
  }

  bool holds(Index lookaround, std::size_t at) {
    budget_.spend();
    const std::uint64_t cost = subject_.size() + probe_overhead_bytes;
    bool found = false;
    if (cost <= probe_bytes_) {
      probe_bytes_ -= cost;
      found = probe(lookaround, at);
    } else {
      if (marks_.empty() || marks_[lookaround].empty()) mark(lookaround);
      found = marks_[lookaround][at];
    }
    return found != node(lookaround).negated;
  }

  bool probe(Index lookaround, std::size_t at) {
    budget_.spend(subject_.size() / 4);
    const bool backward = node(lookaround).kind == Kind::lookbehind;
    After after = After::start;
    if (at != (backward ? subject_.size() : 0)) {
      after = is_word_character(subject_[backward ? at : at - 1]) ? After::word_character : After::other;
    }
    const Dfa& dfa = automata_.reading(backward, budget_);
    const Dfa::Target row = automata_.first_row(dfa, lookaround, after, false, budget_);
    if (backward) return run<true>(dfa, row, at);
    if (dfa.has_questions_in(node(lookaround).first_child)) return run<false>(dfa, row, at);
    return dfa.search(row, subject_.substr(at), budget_);
  }

  void mark(Index lookaround) {
    budget_.spend(subject_.size() / 4 + (marks_.empty() ? automata_.tree.nodes.size() : 0));
    if ((mark_bytes_ += subject_.size() / 8) > budget_.limits().stack) {
      throw LimitReached("matching a pattern needs too much memory", "stack");
    }
    marks_.resize(automata_.tree.nodes.size());
    std::vector<bool>& marks = marks_[lookaround];
    marks.resize(subject_.size() + 1);
    const bool backward = node(lookaround).kind == Kind::lookahead;
    const Dfa& dfa = automata_.reading(backward, budget_);
    const Dfa::Target row = automata_.first_row(dfa, lookaround, After::start, true, budget_);
    backward ? run<true>(dfa, row, subject_.size(), &marks) : run<false>(dfa, row, 0, &marks);
  }

  const RegexNode& node(Index index) const { return automata_.tree.nodes[index]; }

  const LookaroundAutomata& automata_;
  std::string_view subject_;
  Budget& budget_;
  std::uint64_t probe_bytes_;             // what probes may still be charged
  std::vector<std::vector<bool>> marks_;  // by node, then by position in bytes
  std::size_t mark_bytes_ = 0;
};

}  // namespace assay::regex
