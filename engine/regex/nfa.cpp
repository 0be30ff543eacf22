#include "regex/nfa.h"

#include <algorithm>
#include <span>
#include <utility>

namespace assay::regex {
namespace {

// A place in the subject is three bits, so a set of places is eight.
constexpr unsigned place_is_start = 1;
constexpr unsigned place_is_end = 2;
constexpr unsigned place_is_boundary = 4;
constexpr std::uint8_t starts = 0b10101010;
constexpr std::uint8_t ends = 0b11001100;
constexpr std::uint8_t boundaries = 0b11110000;
constexpr std::uint8_t everywhere = 0b11111111;

// "?", "*" and "+" need no counter.
bool is_counted(const RegexNode& node) {
  return node.kind == Kind::repeat && (node.min > 1 || (node.max > 1 && node.max != unbounded));
}

std::uint64_t bit_of(char32_t c) { return std::uint64_t{1} << (c % 64); }

std::uint64_t bits_of(Ranges set) {
  std::uint64_t bits = 0;
  for (const CodePointRange& range : set) {
    for (char32_t c = range.first; c <= range.last; ++c) {
      if ((bits |= bit_of(c)) == UINT64_MAX) return bits;
    }
  }
  return bits;
}

using Thread = std::span<std::uint64_t>;

// Widens `a` to take in `b`, if the two together are still one thread.
bool absorb(Thread a, Thread b) {
  if (a[0] != b[0]) return false;
  bool a_covers = true;
  bool b_covers = true;
  int differences = 0;
  for (std::size_t i = 1; i < a.size(); i += 2) {
    const std::uint64_t later_min = std::max(a[i], b[i]);
    if (later_min > 0 && later_min - 1 > std::min(a[i + 1], b[i + 1])) return false;
    a_covers = a_covers && a[i] <= b[i] && a[i + 1] >= b[i + 1];
    b_covers = b_covers && b[i] <= a[i] && b[i + 1] >= a[i + 1];
    if (a[i] != b[i] || a[i + 1] != b[i + 1]) ++differences;
  }
  if (differences > 1 && !a_covers && !b_covers) return false;
  for (std::size_t i = 1; i < a.size(); i += 2) {
    a[i] = std::min(a[i], b[i]);
    a[i + 1] = std::max(a[i + 1], b[i + 1]);
  }
  return true;
}

}  // namespace

bool asks_no_questions(const RegexTree& tree) {
  if (!tree.has_lookaround) return true;
  if (tree.nodes.back().kind != Kind::sequence) return false;
  bool anchored = false;
  auto others = std::count_if(tree.nodes.begin(), tree.nodes.end(), is_lookaround);
  for (Index i = tree.nodes.back().first_child; i != none; i = tree.nodes[i].next) {
    const Kind kind = tree.nodes[i].kind;
    if (kind != Kind::start && kind != Kind::lookahead) break;
    anchored = anchored || kind == Kind::start;
    if (kind == Kind::lookahead) --others;
  }
  return anchored && others == 0;
}

// One step of all threads. `leave` only goes up the tree and `descend` only down, so neither can loop.
class Nfa::Stepper {
 public:
  bool advance(const Nfa& nfa, NfaState& state, char32_t c, Budget& budget) {
    const bool is_word = nfa.has_word_boundary_ && is_word_character(c);
    begin(nfa, state, c, is_word, budget);
    const bool matched = leave_threads(state);
    const bool is_verdict = matched && (c == end_of_subject || state.attempts != NfaState::Attempts::all);
    if (c != end_of_subject && !(is_verdict && questions_.empty())) descend();
    state.answers.clear();
    state.questions = questions_;
    state.passed_a_match = false;
    if (state.asks()) return false;
    if (is_verdict) return true;

    const bool goes_on = state.entry != none && state.attempts != NfaState::Attempts::one;
    if (!goes_on || nfa.facts_[state.entry].needs_start || c == end_of_subject) state.entry = none;
    state.after = is_word ? NfaState::After::word_character : NfaState::After::other;
    state.passed_a_match = matched;
    collect(state.threads);
    return false;
  }

 private:
  // The rounds of a repeat that are still to come after the present one.
  struct Counter {
    std::uint64_t min;
    std::uint64_t max;
    Index outer;
    bool operator==(const Counter&) const = default;
  };
  struct Visit {
    std::uint64_t step = 0;
    Index counter = none;
    bool operator==(const Visit&) const = default;
  };

  void begin(const Nfa& nfa, const NfaState& state, char32_t c, bool is_word, Budget& budget) {
    nfa_ = &nfa;
    c_ = c;
    budget_ = &budget;
    is_short_ = state.is_short;
    const bool is_boundary = is_word != (state.after == NfaState::After::word_character);
    place_ = (state.after == NfaState::After::start ? place_is_start : 0) |
             (c == end_of_subject ? place_is_end : 0) | (is_boundary ? place_is_boundary : 0);
    ++step_;
    if (visits_.size() < 2 * nfa.facts_.size()) {
      visits_.resize(2 * nfa.facts_.size());
      noted_at_.resize(nfa.facts_.size());
    }
    is_asking_ = state.questions.empty();
    for (std::size_t i = 0; i < state.questions.size(); ++i) {
      if (state.answers[i] != 0) noted_at_[state.questions[i]] = step_;
    }
    questions_.clear();
    counters_.clear();
    latest_.clear();
    entered_.clear();
    found_.clear();
  }

  // Goes on from every thread, and begins a new attempt. Returns true if any of them ends the whole match.
  bool leave_threads(const NfaState& state) {
    bool matched = false;
    for (std::size_t i = 0; i < state.threads.size();) {
      const auto character = static_cast<Index>(state.threads[i++]);
      Index counter = none;
      for (Index depth = 0; depth < nfa_->facts_[character].counters; ++depth, i += 2) {
        counter = counter_at(depth, {state.threads[i], state.threads[i + 1], counter});
      }
      if (leave(character, counter)) matched = true;
    }
    if (state.entry == none) return matched;
    enter(state.entry, none);
    return may_be_empty(state.entry) || matched;
  }

  void enter(Index index, Index counter) {
    if ((nfa_->facts_[index].first & bit_of(c_)) != 0) entered_.emplace_back(index, counter);
  }

  // Goes on from a node that has matched. Returns true if that ends the whole match.
  bool leave(Index index, Index counter) {
    while (first_visit(2 * index, counter)) {
      const Index parent = node(index).parent;
      if (parent == none || is_lookaround(node(parent))) return true;
      if (node(parent).kind == Kind::sequence && node(index).next != none) {
        index = node(index).next;
        enter(index, counter);
        if (!may_be_empty(index)) return false;
        continue;
      }
      if (is_counted(node(parent))) {
        const Counter rounds = counters_[counter];
        if (rounds.max > 0) enter(index, next_round(parent, rounds));
        if (rounds.min > 0 && !may_be_empty(index)) return false;
        counter = rounds.outer;
      } else if (node(parent).kind == Kind::repeat && node(parent).max > 1) {
        enter(index, counter);
      }
      index = parent;
    }
    return false;
  }

  // Finds the characters that can come first in the nodes entered, and keeps those that match.
  void descend() {
    while (!entered_.empty()) {
      auto [index, counter] = entered_.back();
      entered_.pop_back();
      if (!first_visit(2 * index + 1, counter)) continue;
      const RegexNode& here = node(index);
      if (here.kind == Kind::character && contains(nfa_->sets_.of(index), c_))
        found_.emplace_back(index, counter);
      if (here.kind == Kind::repeat && here.max == 0) continue;
      if (is_counted(here)) {
        counter =
            next_round(index, {here.min, is_short_ && has_high_bound(here) ? unbounded : here.max, counter});
      }
      std::uint64_t children = 0;
      for (Index child = here.first_child; child != none; child = node(child).next, ++children) {
        enter(child, counter);
        if (here.kind == Kind::sequence && (node(child).next == none || !may_be_empty(child))) break;
      }
      budget_->spend(children / 16);
    }
  }

  // Whether the node can match nothing at this place. Lookarounds make that a formula, with sequences for
  // "and" and alternations for "or". Until they are answered they are taken to hold, and all are asked about.
  bool may_be_empty(Index top) {
    if (!is_conditional(top)) return fits_place(top);
    const Sequel& sequel = nfa_->sequels_[top];
    const bool may_go_on = c_ != end_of_subject && (sequel.first & bit_of(c_)) != 0;
    if (!may_go_on && ((sequel.ends_at >> place_) & 1) == 0) return false;
    for (Index i = top;; i = node(i).next) {
      for (; is_conditional(i) && !is_lookaround(node(i)); i = node(i).first_child) budget_->spend();
      const bool empty = is_conditional(i) ? holds(i) : fits_place(i);
      const auto settles_parent = [&] {
        return !is_asking_ && empty == (node(node(i).parent).kind == Kind::alternation);
      };
      while (i != top && (node(i).next == none || settles_parent())) i = node(i).parent;
      if (i == top) return is_asking_ || empty;
      budget_->spend();
    }
  }

  bool holds(Index lookaround) {
    if (!is_asking_) return noted_at_[lookaround] == step_;
    if (std::exchange(noted_at_[lookaround], step_) != step_) questions_.push_back(lookaround);
    return true;
  }

  // Where the child can match nothing, empty rounds make up any minimum.
  Index next_round(Index repeat, Counter rounds) {
    rounds.min = rounds.min == 0 || may_be_empty(node(repeat).first_child) ? 0 : rounds.min - 1;
    if (rounds.max != unbounded) --rounds.max;
    return counter_at(nfa_->facts_[repeat].counters, rounds);
  }

  // A counter equal to the last one at its depth shares its index, so `first_visit` sees repeated work.
  Index counter_at(Index depth, const Counter& counter) {
    if (latest_.size() <= depth) latest_.resize(depth + 1, none);
    if (latest_[depth] == none || counters_[latest_[depth]] != counter) {
      check_memory(counters_.size() * sizeof(Counter));
      latest_[depth] = static_cast<Index>(counters_.size());
      counters_.push_back(counter);
    }
    return latest_[depth];
  }

  bool first_visit(std::size_t slot, Index counter) {
    const Visit visit{step_, counter};
    if (visits_[slot] == visit) return false;
    budget_->spend();
    visits_[slot] = visit;
    return true;
  }

  // Writes out what was found, sorted and merged, so that equal states look alike.
  void collect(std::vector<std::uint64_t>& threads) {
    std::size_t size = 0;
    for (const auto& [character, counter] : found_) size += thread_size(character);
    check_memory(size * sizeof(std::uint64_t));
    budget_->spend(size / 4);
    words_.resize(size);
    sorted_.clear();
    Thread rest = words_;
    for (auto [character, counter] : found_) {
      const Thread thread = sorted_.emplace_back(rest.first(thread_size(character)));
      rest = rest.subspan(thread.size());
      thread[0] = character;
      for (std::size_t i = thread.size(); counter != none; counter = counters_[counter].outer) {
        thread[--i] = counters_[counter].max;
        thread[--i] = counters_[counter].min;
      }
    }
    std::sort(sorted_.begin(), sorted_.end(), std::ranges::lexicographical_compare);
    std::size_t kept = 0;
    for (const Thread thread : sorted_) {
      for (sorted_[kept++] = thread; kept > 1 && absorb(sorted_[kept - 2], sorted_[kept - 1]);) --kept;
    }
    threads.clear();
    for (const Thread thread : std::span(sorted_).first(kept))
      threads.insert(threads.end(), thread.begin(), thread.end());
  }

  // Counted repeats nested many deep can multiply threads. Several vectors of this size are in use at once.
  void check_memory(std::size_t bytes) const {
    if (bytes > budget_->limits().stack / 16)
      throw LimitReached("matching a pattern needs too much memory", "stack");
  }

  const RegexNode& node(Index index) const { return nfa_->tree_.nodes[index]; }
  bool fits_place(Index index) const { return ((nfa_->facts_[index].empty_at >> place_) & 1) != 0; }
  bool is_conditional(Index index) const { return nfa_->facts_[index].is_conditional && fits_place(index); }
  std::size_t thread_size(Index character) const { return 1 + 2 * nfa_->facts_[character].counters; }

  const Nfa* nfa_ = nullptr;
  Budget* budget_ = nullptr;
  char32_t c_ = 0;
  unsigned place_ = 0;
  bool is_short_ = false;
  bool is_asking_ = false;  // the step has no answers, so it collects questions
  std::uint64_t step_ = 0;
  std::vector<std::uint64_t> noted_at_;  // for each lookaround, the last step that asked it or was told yes
  std::vector<Index> questions_;
  std::vector<Visit> visits_;  // two for each node: leaving it and entering it
  std::vector<Counter> counters_;
  std::vector<Index> latest_;
  std::vector<std::pair<Index, Index>> entered_;  // a node and its innermost counter
  std::vector<std::pair<Index, Index>> found_;
  std::vector<std::uint64_t> words_;
  std::vector<Thread> sorted_;
};

Nfa::Nfa(const RegexTree& tree) : tree_(tree), sets_(tree), asks_(!asks_no_questions(tree)) {
  facts_.reserve(tree.nodes.size());
  for (const RegexNode& node : tree.nodes) {
    facts_.push_back(facts_from_children(static_cast<Index>(facts_.size())));
    facts_.back().has_questions = asks_ && is_lookaround(node);
    for (Index i = node.first_child; i != none; i = tree.nodes[i].next) {
      if (facts_[i].has_questions) facts_.back().has_questions = true;
    }
    has_word_boundary_ = has_word_boundary_ || node.kind == Kind::word_boundary;
  }
  for (Index i = tree.root(); i-- > 0;) {
    const Index parent = tree.nodes[i].parent;
    if (is_lookaround(tree.nodes[parent])) continue;
    facts_[i].counters = facts_[parent].counters + (is_counted(tree.nodes[parent]) ? 1 : 0);
  }
  if (asks_) find_sequels();
}

void Nfa::find_sequels() {
  sequels_.resize(facts_.size(), {.ends_at = everywhere});
  for (Index index = tree_.root() + 1; index-- > 0;) {
    const RegexNode& node = tree_.nodes[index];
    if (is_lookaround(node)) continue;
    Sequel sequel = sequels_[index];
    if (node.kind == Kind::repeat && node.max > 1) sequel.first |= facts_[index].first;
    for (Index i = node.last_child; i != none; i = tree_.nodes[i].previous) {
      sequels_[i] = sequel;
      if (node.kind != Kind::sequence) continue;
      sequel.first = facts_[i].first | (facts_[i].empty_at != 0 ? sequel.first : 0);
      sequel.ends_at &= facts_[i].empty_at;
    }
  }
}

Nfa::Facts Nfa::facts_from_children(Index index) const {
  const RegexNode& node = tree_.nodes[index];
  switch (node.kind) {
    case Kind::character: return {.first = bits_of(sets_.of(index))};
    case Kind::start: return {starts, true};
    case Kind::end: return {ends};
    case Kind::word_boundary: return {node.negated ? static_cast<std::uint8_t>(~boundaries) : boundaries};
    case Kind::lookahead:
    case Kind::lookbehind: return {.empty_at = everywhere, .is_conditional = asks_};
    default: break;
  }
  if (node.kind == Kind::repeat && node.min == 0)
    return {.empty_at = everywhere, .first = facts_[node.first_child].first};
  const bool is_choice = node.kind == Kind::alternation;
  Facts facts = is_choice ? Facts{0, true} : Facts{everywhere, false};
  for (Index i = node.first_child; i != none; i = tree_.nodes[i].next) {
    const Facts& child = facts_[i];
    if (is_choice || facts.empty_at != 0) facts.first |= child.first;
    facts.empty_at = is_choice ? facts.empty_at | child.empty_at : facts.empty_at & child.empty_at;
    facts.is_conditional = facts.is_conditional || child.is_conditional;
    facts.needs_start =
        is_choice ? facts.needs_start && child.needs_start : facts.needs_start || child.needs_start;
  }
  return facts;
}

bool Nfa::advance(NfaState& state, char32_t c, Budget& budget) const {
  if (state.asks()) {
    state.answers.push_back(c == yes ? 1 : 0);
    return false;
  }
  thread_local Stepper stepper;
  return stepper.advance(*this, state, c, budget);
}

}  // namespace assay::regex
