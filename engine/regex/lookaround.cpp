#include "regex/lookaround.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace assay::regex {
namespace {

using After = NfaState::After;
using Attempts = NfaState::Attempts;

constexpr std::size_t first_rows_for_each_node = 4;
constexpr std::size_t marking_row = 3;

// A probe is charged for the whole subject and for starting. On a short subject a few dozen are free.
constexpr std::uint64_t probe_overhead_bytes = 16;
constexpr std::uint64_t free_probe_bytes = 1024;

RegexTree mirrored(RegexTree tree) {
  for (RegexNode& node : tree.nodes) {
    std::swap(node.first_child, node.last_child);
    std::swap(node.previous, node.next);
    if (node.kind == Kind::start || node.kind == Kind::end) {
      node.kind = node.kind == Kind::start ? Kind::end : Kind::start;
    }
  }
  return tree;
}

}  // namespace

// One subject. It recurses as deep as lookarounds nest, and each level spends from the budget.
class LookaroundMatcher::Search {
 public:
  Search(const LookaroundMatcher& matcher, std::string_view subject, Budget& budget)
      : matcher_(matcher),
        subject_(subject),
        budget_(budget),
        probe_bytes_(free_probe_bytes + 2 * matcher.lookarounds_ * (subject.size() + probe_overhead_bytes)) {}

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

 private:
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
    const Dfa& dfa = matcher_.automaton(backward, budget_);
    const Dfa::Target row = first_row(dfa, lookaround, after, false);
    if (backward) return run<true>(dfa, row, at);
    if (dfa.has_questions_in(node(lookaround).first_child)) return run<false>(dfa, row, at);
    return dfa.search(row, subject_.substr(at), budget_);
  }

  void mark(Index lookaround) {
    budget_.spend(subject_.size() / 4 + (marks_.empty() ? matcher_.tree_.nodes.size() : 0));
    if ((mark_bytes_ += subject_.size() / 8) > budget_.limits().stack) {
      throw LimitReached("matching a pattern needs too much memory", "stack");
    }
    marks_.resize(matcher_.tree_.nodes.size());
    std::vector<bool>& marks = marks_[lookaround];
    marks.resize(subject_.size() + 1);
    const bool backward = node(lookaround).kind == Kind::lookahead;
    const Dfa& dfa = matcher_.automaton(backward, budget_);
    const Dfa::Target row = first_row(dfa, lookaround, After::start, true);
    backward ? run<true>(dfa, row, subject_.size(), &marks) : run<false>(dfa, row, 0, &marks);
  }

  Dfa::Target first_row(const Dfa& dfa, Index lookaround, After after, bool marking) {
    const std::size_t which = marking ? marking_row : static_cast<std::size_t>(after);
    Dfa::Cell& cell = matcher_.first_rows_[first_rows_for_each_node * lookaround + which];
    Dfa::Target row = cell.load(std::memory_order_acquire);
    if (row == Dfa::unknown) {
      row = dfa.row_for({.after = after,
                         .attempts = marking ? Attempts::all : Attempts::one,
                         .entry = node(lookaround).first_child},
                        budget_);
      cell.store(row, std::memory_order_release);
    }
    return row;
  }

  const RegexNode& node(Index index) const { return matcher_.tree_.nodes[index]; }

  const LookaroundMatcher& matcher_;
  std::string_view subject_;
  Budget& budget_;
  std::uint64_t probe_bytes_;             // what probes may still be charged
  std::vector<std::vector<bool>> marks_;  // by node, then by position in bytes
  std::size_t mark_bytes_ = 0;
};

LookaroundMatcher::Mirror::Mirror(const RegexTree& original, Budget& budget)
    : tree(mirrored(original)), dfa(tree, budget) {}

LookaroundMatcher::LookaroundMatcher(const RegexTree& tree, Budget& budget)
    : tree_(tree),
      lookarounds_(std::count_if(tree.nodes.begin(), tree.nodes.end(), is_lookaround)),
      forward_(tree, budget),
      first_rows_(first_rows_for_each_node * tree.nodes.size()) {
  const RegexNode& root = tree.nodes.back();
  if (root.kind == Kind::sequence && tree.nodes[root.first_child].kind == Kind::lookahead) {
    first_attempt_ = forward_.row_for({.entry = tree.root()}, budget);
  }
}

const Dfa& LookaroundMatcher::automaton(bool backward, Budget& budget) const {
  if (!backward) return forward_;
  if (mirror_.get() == nullptr) mirror_.offer(std::make_unique<Mirror>(tree_, budget));
  return mirror_.get()->dfa;
}

bool LookaroundMatcher::matches(std::string_view subject, Budget& budget) const {
  Search search(*this, subject, budget);
  if (first_attempt_ != Dfa::unknown && search.run<false>(forward_, first_attempt_, 0)) return true;
  return search.run<false>(forward_, forward_.first_row(subject), 0);
}

}  // namespace assay::regex
