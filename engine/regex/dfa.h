// A cache of the NFA's steps. Each NFA state that a subject reaches gets a row, with a cell for each class of
// code points that the pattern cannot tell apart:
//
//   row:  | state | rests | (unknown) | at the end | no | yes | [a-z] | [0-9] | the rest |
//   cell: a row, a verdict or unknown
//
// A pattern with a long count, such as [0-9a-f]{64}, changes state at every byte, and each step must wait for
// the one before. Its rows have a second set of cells, for eight bytes of one class at once.
//
// Nothing takes a lock, so threads never wait and a forked child cannot inherit one. Threads that race may
// make the same row twice, which costs only memory. When the rows have used up their memory, a subject that
// leaves them is finished on the NFA, still in linear time.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <vector>

#include "regex/nfa.h"

namespace assay::regex {

class Dfa {
 public:
  // The address of a row, or one of the three values below.
  using Target = std::uintptr_t;
  using Cell = std::atomic<Target>;
  static constexpr Target unknown = 0;
  static constexpr Target no_match = 1;
  static constexpr Target match = 2;

  class Cursor;

  // The tree must have no backreference.
  Dfa(const RegexTree& tree, Budget& budget);

  // For a tree that asks no questions.
  [[gnu::always_inline]] bool matches(std::string_view subject, Budget& budget) const {
    if (subject.size() < direct_below_) [[likely]] {
      return search(short_start_, subject, budget);
    }
    return matches_generally(subject, budget);
  }

  Target first_row(std::string_view subject) const {
    return subject.size() < short_below_ ? short_start_ : long_start_;
  }
  Target row_for(NfaState state, Budget& budget) const;
  bool has_questions_in(Index node) const { return nfa_.has_questions_in(node); }

  // Runs to a verdict, from a row that leads to no question.
  template <bool may_rest = true>
  [[gnu::always_inline]] bool search(Target row, std::string_view subject, Budget& budget) const {
    const char* const end = subject.data() + subject.size();
    const auto after = [&](const char* at) {
      return read(row, column_of_byte_[static_cast<unsigned char>(*at)]);
    };
    for (const char* at = subject.data(); at != end; ++at) {
      Target next = after(at);
      if (next == row) [[unlikely]] {
        if (may_rest && read(row, rests_column) == match)
          return search_resting(row, {at, static_cast<std::size_t>(end - at)}, budget);
        // While the state stays the same, no step has to wait for the one before it.
        do {
          if (++at == end) return read(row, end_column) == match;
          next = after(at);
        } while (next == row);
      }
      if (next <= match) {
        if (next == unknown) return search_slowly(row, {at, static_cast<std::size_t>(end - at)}, budget);
        return next == match;
      }
      row = next;
    }
    return read(row, end_column) == match;
  }

 private:
  static constexpr std::size_t state_column = 0;
  // `match` if no printable ASCII changes the state, as in ".*".
  static constexpr std::size_t rests_column = 1;
  static constexpr std::size_t multibyte_column = 2;  // stays unknown, to leave the loop over bytes
  static constexpr std::size_t end_column = 3;        // followed by those of Nfa::no and Nfa::yes
  static constexpr std::size_t first_class_column = 6;

  struct Row {
    Row(NfaState row_state, std::size_t cell_count);
    Target target() const { return reinterpret_cast<Target>(cells.data()); }
    NfaState state;
    std::vector<Cell> cells;
    std::uint64_t hash = 0;
    const Row* next = nullptr;
  };
  // The rows whose hashes end alike, in a list that only grows at its front.
  struct Bucket {
    ~Bucket();
    std::atomic<const Row*> first = nullptr;
  };
  struct Lookahead {
    Target start;
    bool negated;
  };

  static Cell* cells(Target row) { return reinterpret_cast<Cell*>(row); }
  static Target read(Target row, std::size_t column) {
    return cells(row)[column].load(std::memory_order_acquire);
  }
  static const NfaState& state_of(Target row) {
    return *reinterpret_cast<const NfaState*>(read(row, state_column));
  }
  std::size_t column_of(char32_t c) const {
    if (c < 0x80) return column_of_byte_[c];
    return c >= Nfa::end_of_subject ? end_column + (c - Nfa::end_of_subject)
                                    : column_of_interval_[interval_of(c)];
  }

  bool matches_generally(std::string_view subject, Budget& budget) const;
  bool search_in_strides(Target row, std::string_view subject, Budget& budget) const;
  bool search_resting(Target row, std::string_view rest, Budget& budget) const;
  bool rests(const NfaState& state, Budget& budget) const;
  bool search_slowly(Target row, std::string_view rest, Budget& budget) const;
  Target work_out(Target row, char32_t c, std::unique_ptr<Row>& spare, Budget& budget) const;
  void find_columns(Budget& budget);
  std::size_t interval_of(char32_t c) const;

  std::uint64_t short_below_ = unbounded;  // the lowest high bound
  std::uint64_t direct_below_ = 0;         // the same, or zero if there are lookaheads or strides
  Target short_start_ = unknown;
  Target long_start_ = unknown;
  std::vector<Lookahead> lookaheads_;
  std::array<std::uint8_t, 256> column_of_byte_{};
  std::vector<char32_t> interval_starts_;
  std::vector<Index> column_of_interval_;
  std::size_t columns_ = 0;
  bool has_strides_ = false;
  Nfa nfa_;
  std::size_t max_bytes_;

  mutable std::vector<Bucket> buckets_;
  mutable std::atomic<std::size_t> bytes_ = 0;
};

// Moves through the rows a code point at a time, and makes those that are missing.
class Dfa::Cursor {
 public:
  Cursor(const Dfa& dfa, Target row, Budget& budget) : dfa_(dfa), row_(row), budget_(budget) {}

  bool is_done() const { return row_ <= match; }
  bool has_matched() const { return row_ == match; }
  const NfaState& state() const { return state_of(row_); }

  void step(char32_t c) {
    const Target next = read(row_, dfa_.column_of(c));
    row_ = next != unknown ? next : dfa_.work_out(row_, c, spare_, budget_);
  }

 private:
  const Dfa& dfa_;
  Target row_;
  Budget& budget_;
  std::unique_ptr<Row> spare_;  // holds the state once no more rows may be made; its cells stay unknown
};

}  // namespace assay::regex
