#include "json/literals.h"

#include <algorithm>
#include <charconv>

#include "json/lexer.h"
#include "json/tape.h"
#include "support/text.h"

namespace assay::json {
namespace {

constexpr std::size_t double_digits = 15;
constexpr std::size_t safe_exponent_digits = 2;

constexpr bool is_mantissa_character(char c) { return is_digit(c) || c == '.'; }

bool is_number(std::string_view word) { return word[0] == '-' || is_digit(word[0]); }

template <class Integer>
bool fits(std::string_view word) {
  Integer value = 0;
  const auto result = std::from_chars(word.data(), word.data() + word.size(), value);
  return result.ec == std::errc() && result.ptr == word.data() + word.size();
}

// A run of 16 characters covers one of every 16th byte, so only those need looking at.
bool has_long_mantissa(std::string_view text) {
  for (std::size_t at = double_digits; at < text.size(); at += double_digits + 1) {
    if (!is_mantissa_character(text[at])) continue;
    std::size_t first = at;
    std::size_t last = at;
    while (first > 0 && is_mantissa_character(text[first - 1])) --first;
    while (last + 1 < text.size() && last - first < double_digits && is_mantissa_character(text[last + 1]))
      ++last;
    if (last - first >= double_digits) return true;
  }
  return false;
}

bool has_long_negative_exponent(std::string_view text) {
  for (std::size_t at = text.find('-', 1); at != std::string_view::npos; at = text.find('-', at + 1)) {
    if (text[at - 1] != 'e' && text[at - 1] != 'E') continue;
    const std::string_view digits = text.substr(at + 1, safe_exponent_digits + 1);
    if (digits.size() > safe_exponent_digits && std::all_of(digits.begin(), digits.end(), is_digit))
      return true;
  }
  return false;
}

}  // namespace

bool is_hard_literal(std::string_view word) {
  if (!is_number(word)) return false;
  std::size_t mantissa = 0;
  std::size_t exponent = 0;
  std::size_t* digits = &mantissa;
  for (const char c : word) {
    if (c == 'e' || c == 'E') digits = &exponent;
    if (is_digit(c)) ++*digits;
  }
  if (mantissa <= double_digits && exponent <= safe_exponent_digits) return false;
  return !fits<std::int64_t>(word) && !fits<std::uint64_t>(word);
}

// A short literal with a long positive exponent is its double, or else simdjson refused it and the parser has
// collected it already.
void Literals::settle() {
  if (collected_) return;
  entries_.clear();
  if (has_long_mantissa(text_) || has_long_negative_exponent(text_)) collect();
  collected_ = true;
}

std::string_view Literals::find(std::size_t index) {
  settle();
  const auto entry = std::partition_point(entries_.begin(), entries_.end(),
                                          [&](const Entry& candidate) { return candidate.index < index; });
  return entry != entries_.end() && entry->index == index ? entry->literal : std::string_view();
}

const std::vector<Literals::Entry>& Literals::collect() {
  entries_.clear();
  Lexer lexer(text_);
  TapeView::each_number(*tape_, [&](std::size_t index) {
    Token token = lexer.next();
    while (token.sort != Token::Sort::word || !is_number(token.text)) token = lexer.next();
    if (is_hard_literal(token.text)) entries_.push_back({index, token.text});
  });
  collected_ = true;
  return entries_;
}

}  // namespace assay::json
