#include "json/literals.h"

#include <algorithm>
#include <cmath>

#include "json/syntax.h"
#include "json/tape.h"
#include "support/text.h"

namespace assay::json {
namespace {

constexpr std::size_t double_digits = 15;
constexpr std::size_t safe_exponent_digits = 2;

constexpr bool is_mantissa_character(char c) { return is_digit(c) || c == '.'; }

bool is_number(std::string_view word) { return word[0] == '-' || is_digit(word[0]); }

// Whether eight bytes are all from "." to "9".
bool is_mantissa_word(std::uint64_t word) {
  constexpr std::uint64_t each = 0x0101010101010101;
  return ((word + (0x80 - '.') * each) & ~(word + (0x7F - '9') * each) & 0x80 * each) == 0x80 * each;
}

// A run of 16 characters covers one of every 16 bytes, and the word that starts or ends there.
bool has_long_mantissa(std::string_view text) {
  const auto is_word = [&](std::size_t at) {
    return is_mantissa_word(load<std::uint64_t>(text.data() + at));
  };
  for (std::size_t at = double_digits; at < text.size(); at += double_digits + 1) {
    if (!is_mantissa_character(text[at])) continue;
    if (!is_word(at - 7) && (at + 8 > text.size() || !is_word(at))) continue;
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
  return read_number(word).form == Number::Form::real;
}

// A short literal with a long positive exponent is its double, or else simdjson refused it and the parser has
// collected it already.
void Literals::settle() {
  if (collected_) return;
  entries_.clear();
  if (has_long_mantissa(text_) || has_long_negative_exponent(text_)) collect();
  collected_ = true;
}

std::string_view Literals::search(std::size_t index, double nearest) {
  // Few digits are lost only where a double is subnormal, which spares most texts the search for exponents.
  if (!collected_ && std::isnormal(nearest)) {
    has_short_mantissas_ = has_short_mantissas_ || !has_long_mantissa(text_);
    if (has_short_mantissas_) return {};
  }
  settle();
  const auto entry = std::partition_point(entries_.begin(), entries_.end(),
                                          [&](const Entry& candidate) { return candidate.index < index; });
  return entry != entries_.end() && entry->index == index ? entry->literal : std::string_view();
}

const std::vector<Literals::Entry>& Literals::collect() {
  entries_.clear();
  Lexer lexer(text_);
  TapeView::root(*tape_).all_within([&](TapeView value) {
    if ((value.kind_bit() & number_kinds) == 0) return true;
    Token token = lexer.next();
    while (token.sort != Token::Sort::word || !is_number(token.text)) token = lexer.next();
    if (is_hard_literal(token.text)) entries_.push_back({value.index(), token.text});
    return true;
  });
  collected_ = true;
  return entries_;
}

}  // namespace assay::json
