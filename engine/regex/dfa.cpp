#include "regex/dfa.h"

#include <algorithm>
#include <bitset>
#include <set>

#include "support/hash.h"

namespace assay::regex {
namespace {

// What the rows of one pattern may take.
constexpr std::size_t row_bytes_for_any_pattern = 256 << 10;
constexpr std::size_t row_bytes_for_each_node = 256;
constexpr std::size_t row_overhead_bytes = 128;

constexpr std::size_t stride = 8;

bool are_printable(const char* eight) {
  constexpr std::uint64_t each = 0x0101010101010101;
  const auto word = load<std::uint64_t>(eight);
  return ((word | (word - ' ' * each)) & 0x80 * each) == 0;
}

}  // namespace

Dfa::Dfa(const RegexTree& tree, Budget& budget)
    : nfa_(tree), max_bytes_(row_bytes_for_any_pattern + row_bytes_for_each_node * tree.nodes.size()) {
  find_columns(budget);
  has_strides_ = std::any_of(tree.nodes.begin(), tree.nodes.end(), [](const RegexNode& node) {
    return node.kind == Kind::repeat && node.min >= 2 * stride;
  });
  for (const RegexNode& node : tree.nodes) {
    if (has_high_bound(node)) short_below_ = std::min(short_below_, node.max);
    if (node.kind != Kind::lookahead) continue;
    lookaheads_.push_back({row_for({.entry = node.first_child}, budget), node.negated});
  }
  if (lookaheads_.empty() && !has_strides_) direct_below_ = short_below_;
  short_start_ = row_for({.is_short = true, .entry = tree.root()}, budget);
  if (short_below_ != unbounded) long_start_ = row_for({.entry = tree.root()}, budget);
}

// Cuts the code points into intervals at the edges of every set.
void Dfa::find_intervals(std::span<const Ranges> sets, Budget& budget) {
  std::set<char32_t> starts{0};
  for (const Ranges set : sets) {
    budget.spend(4 * set.size());
    for (const CodePointRange& range : set) starts.insert({range.first, range.last + 1});
  }
  interval_starts_.assign(starts.begin(), starts.end());
}

// All intervals begin in one class. Then each set moves those that it covers from each class to a new one.
void Dfa::find_columns(Budget& budget) {
  std::vector<Ranges> sets(nfa_.sets().distinct().begin(), nfa_.sets().distinct().end());
  if (nfa_.has_word_boundary()) sets.emplace_back(word_characters);
  find_intervals(sets, budget);

  std::vector<std::size_t> class_of(interval_starts_.size(), 0);
  std::size_t classes = 1;
  for (const Ranges set : sets) {
    std::map<std::size_t, std::size_t> moved_to;
    for (const CodePointRange& range : set) {
      for (std::size_t i = interval_of(range.first); interval_starts_[i] <= range.last; ++i) {
        budget.spend(4);
        class_of[i] = moved_to.try_emplace(class_of[i], classes++).first->second;
      }
    }
  }
  std::map<std::size_t, Index> column_of_class;
  for (const std::size_t id : class_of) {
    column_of_interval_.push_back(
        column_of_class.try_emplace(id, first_class_column + column_of_class.size()).first->second);
  }
  columns_ = first_class_column + column_of_class.size();
  // Columns go by first code point, so those of ASCII fit in a byte.
  column_of_byte_.fill(multibyte_column);
  for (char32_t c = 0; c < 0x80; ++c) column_of_byte_[c] = column_of_interval_[interval_of(c)];
}

std::size_t Dfa::interval_of(char32_t c) const {
  return std::upper_bound(interval_starts_.begin(), interval_starts_.end(), c) - interval_starts_.begin() - 1;
}

bool Dfa::matches_generally(std::string_view subject, Budget& budget) const {
  for (const Lookahead& lookahead : lookaheads_) {
    budget.spend(1 + subject.size() / 4);
    if (search(lookahead.start, subject, budget) == lookahead.negated) return false;
  }
  const Target start = subject.size() < short_below_ ? short_start_ : long_start_;
  return has_strides_ ? search_in_strides(start, subject, budget) : search(start, subject, budget);
}

// Printable ASCII leaves the row as it is, and so is passed by words. The last may overlap the one before it.
[[gnu::noinline]] bool Dfa::search_resting(Target row, std::string_view rest, Budget& budget) const {
  if (rest.size() >= 8) {
    const char* const last_word = &rest[rest.size() - 8];
    while (rest.size() > 8 && are_printable(rest.data())) rest.remove_prefix(8);
    if (rest.size() <= 8 && are_printable(last_word)) return read(row, end_column) == match;
  }
  return search<false>(row, rest, budget);
}

bool Dfa::search_in_strides(Target row, std::string_view subject, Budget& budget) const {
  for (; subject.size() >= stride; subject.remove_prefix(stride)) {
    const auto column_at = [&](std::size_t i) {
      return column_of_byte_[static_cast<unsigned char>(subject[i])];
    };
    unsigned differences = 0;
    for (std::size_t i = 1; i < stride; ++i) differences |= column_at(i) ^ column_at(0);
    Cell& cell = cells(row)[columns_ + column_at(0)];
    Target next = differences == 0 ? cell.load(std::memory_order_acquire) : unknown;
    if (next == unknown) {
      next = row;
      for (std::size_t i = 0; i < stride && next > match; ++i) next = read(next, column_at(i));
      // A verdict, a step that is not known yet or a multibyte character lies in these bytes.
      if (next <= match) break;
      if (differences == 0) cell.store(next, std::memory_order_release);
    }
    row = next;
  }
  return search(row, subject, budget);
}

bool Dfa::search_slowly(Target row, std::string_view rest, Budget& budget) const {
  for (std::size_t at = 0; at < rest.size();) {
    const std::size_t before = at;
    const char32_t c = read_forward(rest, at);
    const std::size_t column = c < 0x80 ? column_of_byte_[c] : column_of_interval_[interval_of(c)];
    Target next = read(row, column);
    if (next == unknown) {
      if (bytes_.load(std::memory_order_relaxed) > max_bytes_)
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
  if (next == row && read(row, rests_column) == unknown)
    cells(row)[rests_column].store(rests(state_of(row), budget) ? match : no_match,
                                   std::memory_order_release);
  return next;
}

bool Dfa::rests(const NfaState& state, Budget& budget) const {
  std::bitset<256> tried;
  for (char32_t c = ' '; c < 0x80; ++c) {
    if (tried[column_of_byte_[c]]) continue;
    tried.set(column_of_byte_[c]);
    NfaState next = state;
    if (nfa_.advance(next, c, budget) || next != state) return false;
  }
  return true;
}

Dfa::Target Dfa::row_for(NfaState state, Budget& budget) const {
  const std::lock_guard lock(mutex_);
  auto row = rows_.find(state);
  if (row == rows_.end()) {
    const std::size_t cell_count = has_strides_ ? 2 * columns_ : columns_;
    const std::size_t bytes = row_overhead_bytes + sizeof(Cell) * (cell_count + state.threads.capacity());
    budget.spend(bytes / 4);
    NfaState last = state;
    const bool matches_at_end = nfa_.advance(last, Nfa::end_of_subject, budget);
    bytes_ += bytes;
    row = rows_.emplace(std::move(state), std::vector<Cell>(cell_count)).first;
    row->second[state_column] = reinterpret_cast<Target>(&row->first);
    row->second[end_column] = matches_at_end ? match : no_match;
  }
  return reinterpret_cast<Target>(row->second.data());
}

const NfaState& Dfa::state_of(Target row) {
  return *reinterpret_cast<const NfaState*>(read(row, state_column));
}

}  // namespace assay::regex
