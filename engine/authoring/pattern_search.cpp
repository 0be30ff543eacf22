#include "authoring/pattern_search.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <deque>
#include <set>
#include <tuple>

#include "regex/nfa.h"

namespace assay::authoring {
namespace {

constexpr std::size_t most_product_states = 4'000;

class Product {
 public:
  Product(const StringQuery& query, Budget& budget) : query_(query), budget_(budget) {
    // To leave a pattern out can only let more strings through.
    for (const bool must_match : {true, false}) {
      for (const regex::Pattern* pattern : must_match ? query.matching : query.missing) {
        const RegexTree& tree = pattern->tree();
        budget.spend(20 * tree.nodes.size());
        if (tree.has_backreference || tree.has_lookaround) continue;
        automata_.emplace_back(tree);
        must_match_.push_back(must_match);
        first_.parts.emplace_back(
            regex::NfaState{.attempts = regex::NfaState::Attempts::until_a_match, .entry = tree.root()});
      }
    }
  }

  StringAnswer search() {
    const std::vector<char32_t> alphabet = find_alphabet();
    std::set<std::vector<std::uint64_t>> seen = {key_of(first_)};
    for (std::deque<State> queue{first_}; !queue.empty(); queue.pop_front()) {
      const State& state = queue.front();
      if (state.length >= query_.min_length && state.length <= query_.max_length && is_accepted(state))
        return {false, state.text};
      if (state.length >= query_.max_length) continue;
      if (seen.size() > most_product_states) return {};
      for (const char32_t c : alphabet) {
        State next = state;
        if (!advance(next, c) || !seen.insert(key_of(next)).second) continue;
        icu::UnicodeString(static_cast<UChar32>(c)).toUTF8String(next.text);
        queue.push_back(std::move(next));
      }
    }
    return {true};
  }

 private:
  struct State {
    std::vector<std::optional<regex::NfaState>> parts;  // nothing for a pattern that has matched
    std::uint64_t length = 0;
    std::string text;
  };

  // False if no string that starts so will do.
  bool advance(State& state, char32_t c) const {
    budget_.spend(40 + 20 * state.parts.size() + state.text.size() / 16);
    ++state.length;
    for (std::size_t i = 0; i < automata_.size(); ++i) {
      std::optional<regex::NfaState>& part = state.parts[i];
      if (part && automata_[i].advance(*part, c, budget_)) part.reset();
      if (must_match_[i] ? part && part->is_dead() : !part) return false;
    }
    return true;
  }

  bool is_accepted(State state) const {
    if (!advance(state, regex::Nfa::end_of_subject)) return false;
    for (std::size_t i = 0; i < automata_.size(); ++i) {
      if (must_match_[i] && state.parts[i]) return false;
    }
    return true;
  }

  // Past the least length, a shorter string can go on in all the ways that a longer one can.
  std::vector<std::uint64_t> key_of(const State& state) const {
    std::vector<std::uint64_t> key = {std::min(state.length, query_.min_length)};
    for (const std::optional<regex::NfaState>& part : state.parts) {
      key.push_back(part ? part->threads.size() : UINT64_MAX);
      if (!part) continue;
      key.insert(key.end(), {static_cast<std::uint64_t>(part->after), part->entry});
      key.insert(key.end(), part->threads.begin(), part->threads.end());
    }
    budget_.spend(key.size());
    return key;
  }

  // One character of each class, the most readable first. Each class has one at the edge of some range.
  std::vector<char32_t> find_alphabet() const {
    std::vector<regex::Ranges> sets = {regex::word_characters};
    for (const regex::Nfa& automaton : automata_)
      sets.insert(sets.end(), automaton.sets().distinct().begin(), automaton.sets().distinct().end());
    std::vector<char32_t> candidates = {'a', '0', 'A', '-', ' ', 0xE9, 0, 0xE000};
    for (const regex::Ranges set : sets) {
      for (const CodePointRange& range : set)
        candidates.insert(candidates.end(), {range.first, range.last + 1});
    }
    std::vector<char32_t> alphabet;
    std::set<std::vector<bool>> classes;
    for (const char32_t c : candidates) {
      budget_.spend(10 + 2 * sets.size());
      if (U_IS_SURROGATE(c) || c > regex::last_code_point) continue;
      std::vector<bool> is_in;
      is_in.reserve(sets.size());
      for (const regex::Ranges set : sets) is_in.push_back(regex::contains(set, c));
      if (classes.insert(std::move(is_in)).second) alphabet.push_back(c);
    }
    return alphabet;
  }

  const StringQuery& query_;
  Budget& budget_;
  std::deque<regex::Nfa> automata_;
  std::vector<bool> must_match_;
  State first_;
};

}  // namespace

bool StringQuery::operator<(const StringQuery& other) const {
  return std::tie(matching, missing, min_length, max_length) <
         std::tie(other.matching, other.missing, other.min_length, other.max_length);
}

const StringAnswer& PatternSearch::ask(const StringQuery& query, Budget& budget) {
  budget.spend(20 + query.matching.size() * query.missing.size());
  if (const auto known = answers_.find(query); known != answers_.end()) return known->second;
  const bool is_contradiction = std::ranges::any_of(query.matching, [&](const regex::Pattern* pattern) {
    return std::ranges::find(query.missing, pattern->source(), &regex::Pattern::source) !=
           query.missing.end();
  });
  return answers_[query] = is_contradiction ? StringAnswer{true} : Product(query, budget).search();
}

}  // namespace assay::authoring
