// Text to tape, by simdjson, with the numbers that it refuses put back in.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <simdjson.h>

#include "assay/json.h"
#include "json/literals.h"
#include "json/tape.h"
#include "support/text.h"

namespace assay::json {

LimitReached too_deep(std::size_t max_depth);

// Reuses its memory. The result is valid until the next parse, and while the text is.
class Parser {
 public:
  explicit Parser(std::size_t max_depth);
  Parser(const Parser&) = delete;
  ~Parser();

  // A padded copy, valid until the next one.
  std::string_view pad(std::string_view text) {
    if (copy_.size() < text.size() + simdjson::SIMDJSON_PADDING)
      copy_.resize(text.size() + simdjson::SIMDJSON_PADDING);
    std::copy(text.begin(), text.end(), copy_.begin());
    return {copy_.data(), text.size()};
  }

  // Needs simdjson's padding after the text. Throws Malformed and LimitReached.
  [[gnu::always_inline]] TapeView parse_padded(std::string_view text) {
    const bool opens_a_container = (*text.data() | 0x20) == '{';
    if (!opens_a_container || run(parser_, text) != simdjson::SUCCESS) [[unlikely]] {
      return parse_unusual(text);
    }
    literals_.reset(text, tape_);
    return TapeView::root(tape_);
  }

  // For a result that is kept: makes it safe to read from several threads, and frees what only parsing needs.
  void finish();

 private:
  [[gnu::always_inline]] simdjson::error_code run(simdjson::dom::parser& parser, std::string_view text) {
    const auto error = parser.parse_into_document(document_, text.data(), text.size(), false).error();
    tape_.point_at(document_.tape.get(), document_.string_buf.get());
    return error;
  }
  TapeView parse_unusual(std::string_view text);
  TapeView parse_mended(std::string_view text);

  std::size_t max_depth_;
  simdjson::dom::parser parser_;
  simdjson::dom::parser spare_parser_;
  simdjson::dom::document document_;
  std::vector<char> copy_;
  std::string mended_text_;

  Literals literals_;
  Tape tape_{nullptr, 0, &literals_};
};

}  // namespace assay::json
