// Small operations on text: classes of ASCII characters, the code points of UTF-8, and the `take` functions,
// in which the library's grammars are written.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "assay/json.h"
#include "support/hash.h"

namespace assay {

// A set of bytes, most often of ASCII characters.
class CharacterSet {
 public:
  constexpr CharacterSet with(std::string_view characters) const {
    CharacterSet set = *this;
    for (const char c : characters) set.members_[static_cast<unsigned char>(c)] = true;
    return set;
  }
  constexpr CharacterSet with_range(int first, int last) const {
    CharacterSet set = *this;
    for (int c = first; c <= last; ++c) set.members_[c] = true;
    return set;
  }

  constexpr bool has(char c) const { return members_[static_cast<unsigned char>(c)]; }

  // The length of the text's longest prefix of members.
  std::size_t span(std::string_view text) const {
    return std::find_if_not(text.begin(), text.end(), [this](char c) { return has(c); }) - text.begin();
  }
  bool covers(std::string_view text) const { return span(text) == text.size(); }

 private:
  std::array<bool, 256> members_{};
};

inline constexpr CharacterSet digits = CharacterSet().with_range('0', '9');
inline constexpr CharacterSet hex_digits = digits.with("abcdefABCDEF");
inline constexpr CharacterSet letters = CharacterSet().with_range('a', 'z').with_range('A', 'Z');
inline constexpr CharacterSet letters_and_digits = letters.with_range('0', '9');
inline constexpr CharacterSet ascii = CharacterSet().with_range(0, 0x7F);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

constexpr bool equals_ignoring_case(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, {}, to_lower);
}

// The offset of the first byte that is below `least` or among `Others`, or else the text's size.
template <unsigned char least, unsigned char... Others>
std::size_t find_below(std::string_view text) {
  constexpr std::uint64_t low_bits = 0x0101010101010101;
  constexpr std::uint64_t top_bits = low_bits << 7;
  // Sets the top bit of the first byte that is below the bound. The zeros that fill the last word count.
  const auto below = [](std::uint64_t word, unsigned char bound) {
    return (word - bound * low_bits) & ~word;
  };
  for (std::size_t at = 0;; at += 8) {
    const std::uint64_t word = load_short(text.data() + at, std::min<std::size_t>(8, text.size() - at));
    const std::uint64_t found = top_bits & (below(word, least) | ... | below(word ^ Others * low_bits, 1));
    if (found != 0) return at + std::countr_zero(found) / 8;
  }
}

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

constexpr bool starts_code_point(char byte) { return static_cast<signed char>(byte) >= -64; }

inline std::size_t count_code_points(std::string_view text) {
  constexpr std::uint64_t low_bits = 0x0101010101010101;
  std::size_t count = text.size();
  // A byte that continues a code point is 10xxxxxx. The product adds up a word's flags.
  for (std::size_t at = 0; at < text.size(); at += 8) {
    const std::uint64_t word = load_short(text.data() + at, std::min<std::size_t>(8, text.size() - at));
    count -= (((word >> 7) & ~(word >> 6) & low_bits) * low_bits) >> 56;
  }
  return count;
}

// At most `max_characters` code points of the text; "..." marks a cut.
std::string clip(std::string_view text, std::size_t max_characters = 64);

// Nothing unless the whole text is a number that the type can hold.
template <class Integer>
std::optional<Integer> read_integer(std::string_view text, int base = 10) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// Each `take` removes what it finds from the front of the text.
constexpr bool take(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

constexpr bool take_ignoring_case(std::string_view& text, std::string_view lower_case) {
  if (!equals_ignoring_case(text.substr(0, lower_case.size()), lower_case)) return false;
  text.remove_prefix(lower_case.size());
  return true;
}

inline std::string_view take_all(std::string_view& text, const CharacterSet& set) {
  const std::string_view taken(text.data(), set.span(text));
  text.remove_prefix(taken.size());
  return taken;
}

// Also takes the separator, if there is one.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Takes one character from text that is not empty. Negative if it is not UTF-8.
int take_code_point(std::string_view& text);

}  // namespace assay
