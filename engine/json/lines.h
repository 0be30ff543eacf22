// Splits JSON Lines into rows, and parses many short rows for less than each would cost alone.
//
// simdjson first indexes a text and then builds a tape from the index. Starting the first stage is much of
// the cost of a small document, so here it runs once for a batch of rows, and the second stage once for each.
// A row that does not come out as exactly one array or object is left to the usual parser, so a bad row
// changes nothing for its neighbours.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include <simdjson.h>

#include "assay/options.h"
#include "json/literals.h"
#include "json/tape.h"

namespace assay::json {

class LineReader {
 public:
  // The text needs no padding, and must outlive the reader.
  LineReader(std::string_view text, const Limits& limits);
  LineReader(const LineReader&) = delete;

  // Moves to the next line that is not blank.
  bool next();

  std::size_t line() const { return line_; }     // from 1
  std::string_view row() const { return row_; }  // without its "\n"
  // The row's value, if the batch gave it.
  std::optional<TapeView> parse();

 private:
  void start_batch();

  std::string_view text_;
  std::string_view rest_;
  std::string_view row_;
  std::size_t line_ = 0;
  std::size_t longest_row_;  // that a batch takes

  std::string_view batch_;
  bool is_indexed_ = false;
  std::unique_ptr<simdjson::internal::dom_parser_implementation> stages_;
  simdjson::dom::document document_;
  Literals literals_;
  Tape tape_{nullptr, 0, &literals_};
};

}  // namespace assay::json
