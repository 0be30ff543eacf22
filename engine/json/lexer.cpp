#include "json/lexer.h"

#include "support/text.h"

namespace assay::json {
namespace {

constexpr bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

constexpr bool is_punctuation(char c) {
  return c == ',' || c == ':' || c == '[' || c == ']' || c == '{' || c == '}';
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text), at_(text.size() - without_byte_order_mark(text).size()) {}

Token Lexer::next() {
  while (at_ < text_.size() && is_space(text_[at_])) ++at_;
  const std::size_t start = at_;
  Token::Sort sort = Token::Sort::word;
  if (at_ == text_.size()) {
    sort = Token::Sort::end;
  } else if (is_punctuation(text_[at_])) {
    sort = Token::Sort::punctuation;
    ++at_;
  } else if (text_[at_] == '"') {
    sort = Token::Sort::string;
    at_ = end_of_string(at_);
  } else {
    while (at_ < text_.size() && !is_space(text_[at_]) && !is_punctuation(text_[at_]) && text_[at_] != '"')
      ++at_;
  }
  return {sort, text_.substr(start, at_ - start), start};
}

// A quote closes the string unless an odd number of backslashes stands before it.
std::size_t Lexer::end_of_string(std::size_t open) const {
  for (std::size_t at = text_.find('"', open + 1); at != std::string_view::npos;
       at = text_.find('"', at + 1)) {
    std::size_t backslashes = 0;
    while (text_[at - 1 - backslashes] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return at + 1;
  }
  return text_.size();
}

}  // namespace assay::json
