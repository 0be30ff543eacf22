// The spelling of JSON text, for the rare jobs that need to know where and why a text is not JSON, or where
// things were written (assay/position.h). simdjson tells neither.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace assay::json {

struct Token {
  enum class Sort : std::uint8_t { end, punctuation, string, word };  // a word: a number, `true`, or rubbish

  bool is(char punctuation) const { return sort == Sort::punctuation && text[0] == punctuation; }

  Sort sort;
  std::string_view text;  // a string's has its quotes, unless the closing one is missing
  std::size_t offset;
};

// Splits text into tokens. It judges nothing, so it takes any bytes.
class Lexer {
 public:
  explicit Lexer(std::string_view text);  // skips a byte-order mark

  Token next();

 private:
  std::string_view text_;
  std::size_t at_;
};

bool is_number_literal(std::string_view word);

// Throws Malformed for the first fault. Otherwise returns how deep the text nests; a scalar has depth 0.
std::size_t check_syntax(std::string_view text);

}  // namespace assay::json
