#include "regex/dfa.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <set>
#include <utility>

#include "support/hash.h"

namespace assay::regex {
namespace {

// What the rows of one pattern may take.
constexpr std::size_t row_bytes_for_any_pattern = 256 << 10;
constexpr std::size_t row_bytes_for_each_node = 256;
constexpr std::size_t row_overhead_bytes = 128;
constexpr std::size_t buckets_for_any_pattern = 64;

constexpr std::size_t stride = 8;

bool are_printable(const char* eight) {
  constexpr std::uint64_t each = 0x0101010101010101;
  const auto word = load<std::uint64_t>(eight);
  return ((word | (word - ' ' * each)) & 0x80 * each) == 0;
}

std::uint64_t hash_of(const NfaState& state) {
  std::uint64_t hash = mix(state.entry, state.questions.size());
  for (const std::uint64_t word : state.threads) hash = mix(hash, word);
  for (const std::uint8_t answer : state.answers) hash = mix(hash, answer);
  return hash;
}

// Cuts the code points into intervals at the edges of every set, and says where each starts.
std::vector<char32_t> find_intervals(std::span<const Ranges> sets, Budget& budget) {
  std::set<char32_t> starts{0};
  for (const Ranges set : sets) {
    budget.spend(4 * set.size());
    for (const CodePointRange& range : set) starts.insert({range.first, range.last + 1});
  }
  return {starts.begin(), starts.end()};
}

}  // namespace

Dfa::Row::Row(NfaState row_state, std::size_t cell_count) : state(std::move(row_state)), cells(cell_count) {
  cells[state_column].store(reinterpret_cast<Target>(&state), std::memory_order_relaxed);
}

Dfa::Bucket::~Bucket() {
  for (const Row* row = first; row != nullptr;) delete std::exchange(row, row->next);
}

Dfa::Dfa(const RegexTree& tree, Budget& budget)
    : nfa_(tree),
      max_bytes_(row_bytes_for_any_pattern + row_bytes_for_each_node * tree.nodes.size()),
      buckets_(buckets_for_any_pattern + tree.nodes.size()) {
  find_columns(budget);
  has_strides_ = std::any_of(tree.nodes.begin(), tree.nodes.end(), [](const RegexNode& node) {
    return node.kind == Kind::repeat && node.min >= 2 * stride;
  });
  for (const RegexNode& node : tree.nodes) {
    if (has_high_bound(node)) short_below_ = std::min(short_below_, node.max);
    if (node.kind != Kind::lookahead || has_questions_in(tree.root())) continue;
    lookaheads_.push_back({row_for({.entry = node.first_child}, budget), node.negated});
  }
  if (lookaheads_.empty() && !has_strides_) direct_below_ = short_below_;
  constexpr auto attempts = NfaState::Attempts::until_a_match;
  short_start_ = row_for({.is_short = true, .attempts = attempts, .entry = tree.root()}, budget);
  if (short_below_ != unbounded) long_start_ = row_for({.attempts = attempts, .entry = tree.root()}, budget);
}

void Dfa::find_columns(Budget& budget) {
  std::vector<Ranges> sets(nfa_.sets().distinct().begin(), nfa_.sets().distinct().end());
  if (nfa_.has_word_boundary()) sets.emplace_back(word_characters);
  interval_starts_ = find_intervals(sets, budget);

  // All intervals begin in one class. Then each set moves those that it covers from each class to a new one.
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
  const Target start = first_row(subject);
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
  Cursor cursor(*this, row, budget);
  for (std::size_t at = 0; !cursor.is_done();) {
    cursor.step(at < rest.size() ? read_forward(rest, at) : Nfa::end_of_subject);
  }
  return cursor.has_matched();
}

// Fills in an unknown cell. Once the rows have used up their memory, it moves the spare row on instead.
Dfa::Target Dfa::work_out(Target row, char32_t c, std::unique_ptr<Row>& spare, Budget& budget) const {
  if (spare || bytes_.load(std::memory_order_relaxed) > max_bytes_) {
    if (!spare) spare = std::make_unique<Row>(state_of(row), columns_);
    if (nfa_.advance(spare->state, c, budget)) return match;
    return spare->state.is_dead() ? no_match : spare->target();
  }
  NfaState state = state_of(row);
  Target next = match;
  if (!nfa_.advance(state, c, budget)) next = state.is_dead() ? no_match : row_for(std::move(state), budget);
  cells(row)[column_of(c)].store(next, std::memory_order_release);
  if (next == row && read(row, rests_column) == unknown)
    cells(row)[rests_column] = rests(state_of(row), budget) ? match : no_match;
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
  const std::uint64_t hash = hash_of(state);
  std::atomic<const Row*>& first = buckets_[hash % buckets_.size()].first;
  for (const Row* row = first.load(std::memory_order_acquire); row != nullptr; row = row->next) {
    if (row->hash == hash && row->state == state) return row->target();
  }
  const std::size_t cell_count = has_strides_ ? 2 * columns_ : columns_;
  const std::size_t bytes =
      row_overhead_bytes + sizeof(Cell) * (cell_count + state.threads.capacity() + state.questions.size());
  budget.spend(bytes / 4);
  auto row = std::make_unique<Row>(std::move(state), cell_count);
  row->hash = hash;
  // `search` counts on knowing the verdict at the end. Only a question can put that off.
  if (NfaState last = row->state; !last.asks()) {
    const bool matches_at_end = nfa_.advance(last, Nfa::end_of_subject, budget);
    if (!last.asks()) row->cells[end_column] = matches_at_end ? match : no_match;
  }
  bytes_ += bytes;
  while (!first.compare_exchange_weak(row->next, row.get())) {
  }
  return row.release()->target();
}

}  // namespace assay::regex
