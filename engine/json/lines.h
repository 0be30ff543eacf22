// Splits JSON Lines into rows, and parses many short rows for less than each would cost alone.
//
// simdjson first indexes a text and then builds a tape from the index. Starting the first stage is much of
// the cost of a small document, so here it runs once for a batch of rows, and the second stage once for each.
// A row that does not come out as exactly one array or object is left to the usual parser, so a bad row
// changes nothing for its neighbours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include <simdjson.h>

#include "json/number.h"
#include "json/tape.h"
#include "support/text.h"

namespace assay::json {

// It keeps its memory from one text to the next.
class LineReader {
 public:
  explicit LineReader(std::size_t max_depth);
  LineReader(const LineReader&) = delete;

  // The text needs no padding, and must last while it is read.
  void start(std::string_view text, std::uint64_t max_row_bytes);

  // Moves to the next line that is not blank.
  bool next() {
    while (!rest_.empty()) {
      ++line_;
      row_ = take_until(rest_, '\n');
      if (!row_.empty() && (row_[0] > ' ' || row_.find_first_not_of(" \t\r") != row_.npos)) return true;
    }
    return false;
  }

  std::size_t line() const { return line_; }     // from 1
  std::string_view row() const { return row_; }  // without its "\n"

  // The row's value, if the batch gave it.
  std::optional<TapeView> parse() {
    if (row_.size() > longest_row_) return std::nullopt;
    if (row_.data() >= batch_.data() + batch_.size()) start_batch();
    if (!is_indexed_) return std::nullopt;

    const std::uint32_t* const offsets = stages_->structural_indexes.get();
    std::uint32_t& token = stages_->next_structural_index;
    const auto start = static_cast<std::size_t>(row_.data() - batch_.data());
    const std::size_t end = start + row_.size();
    while (offsets[token] < start) ++token;
    const std::uint32_t first_token = token;
    const bool is_container = offsets[token] < end && (batch_[offsets[token]] | 0x20) == '{';
    if (is_container && stages_->stage2_next(document_) == simdjson::SUCCESS && offsets[token - 1] < end &&
        offsets[token] >= end) {
      literals_.reset(row_, tape_);
      return TapeView::root(tape_);
    }
    token = first_token;
    return std::nullopt;
  }

 private:
  void start_batch();

  std::string_view rest_;
  std::string_view row_;
  std::size_t line_ = 0;
  std::size_t longest_row_ = 0;  // that a batch takes

  std::string_view batch_;
  bool is_indexed_ = false;
  std::unique_ptr<simdjson::internal::dom_parser_implementation> stages_;
  simdjson::dom::document document_;
  Literals literals_;
  Tape tape_{nullptr, 0, &literals_};
};

}  // namespace assay::json
