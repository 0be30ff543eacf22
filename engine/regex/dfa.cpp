#include "regex/dfa.h"

namespace assay::regex {
namespace {

constexpr std::size_t max_row_bytes = 256 << 10;  // for each pattern
constexpr std::size_t row_overhead_bytes = 128;

}  // namespace

Dfa::Dfa(const RegexTree& tree, Budget& budget) : nfa_(tree) {
  find_classes(budget);
  start_ = row_for({.entry = tree.root()}, budget);
  for (const RegexNode& node : tree.nodes) {
    if (node.kind == Kind::lookahead)
      lookaheads_.push_back({row_for({.entry = node.first_child}, budget), node.negated});
  }
}

// Cuts the code points into intervals at the edges of every set. Then each set in turn splits the classes.
void Dfa::find_classes(Budget& budget) {
  std::vector<Ranges> sets(nfa_.sets().distinct().begin(), nfa_.sets().distinct().end());
  if (nfa_.has_word_boundary()) sets.emplace_back(word_characters);
  interval_starts_ = {0};
  for (const Ranges set : sets) {
    budget.spend(set.size());
    for (const CodePointRange& range : set)
      interval_starts_.insert(interval_starts_.end(), {range.first, range.last + 1});
  }
  std::sort(interval_starts_.begin(), interval_starts_.end());
  interval_starts_.erase(std::unique(interval_starts_.begin(), interval_starts_.end()),
                         interval_starts_.end());
  interval_starts_.shrink_to_fit();

  // A class is named by its first interval. `renamed` holds, for the present set, each class's two new names.
  std::vector<Index> class_of(interval_starts_.size(), 0);
  std::vector<Index> renamed;
  for (const Ranges set : sets) {
    budget.spend(class_of.size());
    renamed.assign(2 * class_of.size(), none);
    for (Index i = 0; i < class_of.size(); ++i) {
      Index& name = renamed[2 * class_of[i] + (contains(set, interval_starts_[i]) ? 1 : 0)];
      class_of[i] = name = std::min(name, i);
    }
  }
  for (Index i = 0; i < class_of.size(); ++i) {
    column_of_interval_.push_back(class_of[i] == i ? static_cast<Index>(columns_++)
                                                   : column_of_interval_[class_of[i]]);
  }
  // Columns go by first code point, so those of ASCII fit in a byte.
  column_of_byte_.fill(multibyte_column);
  for (char32_t c = 0; c < 0x80; ++c) column_of_byte_[c] = column_of_interval_[interval_of(c)];
}

std::size_t Dfa::interval_of(char32_t c) const {
  return std::upper_bound(interval_starts_.begin(), interval_starts_.end(), c) - interval_starts_.begin() - 1;
}

bool Dfa::matches_with_lookaheads(std::string_view subject, Budget& budget) const {
  for (const Lookahead& lookahead : lookaheads_) {
    budget.spend(1 + subject.size() / 4);
    if (search(lookahead.start, subject, budget) == lookahead.negated) return false;
  }
  return search(start_, subject, budget);
}

bool Dfa::search_slowly(Target row, std::string_view rest, Budget& budget) const {
  for (std::size_t at = 0; at < rest.size();) {
    const std::size_t before = at;
    const char32_t c = read_forward(rest, at);
    const std::size_t column = c < 0x80 ? column_of_byte_[c] : column_of_interval_[interval_of(c)];
    Target next = read(row, column);
    if (next == unknown) {
      if (bytes_.load(std::memory_order_relaxed) > max_row_bytes)
        return search_uncached(row, rest.substr(before), budget);
      next = fill(row, column, c, budget);
    }
    if (next <= match) return next == match;
    row = next;
  }
  return read(row, end_column) == match;
}

bool Dfa::search_uncached(Target row, std::string_view rest, Budget& budget) const {
  thread_local NfaState state;
  state = state_of(row);
  for (std::size_t at = 0; at < rest.size() && !state.is_dead();) {
    if (nfa_.advance(state, read_forward(rest, at), budget)) return true;
  }
  return nfa_.advance(state, Nfa::end_of_subject, budget);
}

Dfa::Target Dfa::fill(Target row, std::size_t column, char32_t c, Budget& budget) const {
  NfaState state = state_of(row);
  Target next = match;
  if (!nfa_.advance(state, c, budget)) next = state.is_dead() ? no_match : row_for(std::move(state), budget);
  cells(row)[column].store(next, std::memory_order_release);
  return next;
}

Dfa::Target Dfa::row_for(NfaState state, Budget& budget) const {
  const std::lock_guard lock(mutex_);
  auto row = rows_.find(state);
  if (row == rows_.end()) {
    const std::size_t bytes = row_overhead_bytes + sizeof(Cell) * (columns_ + state.threads.capacity());
    budget.spend(bytes / 4);
    NfaState last = state;
    const bool matches_at_end = nfa_.advance(last, Nfa::end_of_subject, budget);
    bytes_ += bytes;
    row = rows_.emplace(std::move(state), std::vector<Cell>(columns_)).first;
    row->second[state_column] = reinterpret_cast<Target>(&row->first);
    row->second[end_column] = matches_at_end ? match : no_match;
  }
  return reinterpret_cast<Target>(row->second.data());
}

const NfaState& Dfa::state_of(Target row) {
  return *reinterpret_cast<const NfaState*>(read(row, state_column));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace assay::regex
