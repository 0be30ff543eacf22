// Small operations on UTF-8 text.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <string>
#include <string_view>

#include "assay/json.h"
#include "support/hash.h"

namespace assay {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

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

// The offset of the first byte that is below `least` or among `Others`, or else the text's size.
template <unsigned char least, unsigned char... Others>
std::size_t find_below(std::string_view text) {
  constexpr std::uint64_t low_bits = 0x0101010101010101;
  // Sets the top bit of the first byte that is below the bound. The zeros that fill the last word count.
  const auto below = [](std::uint64_t word, unsigned char bound) {
    return (word - bound * low_bits) & ~word;
  };
  for (std::size_t at = 0;; at += 8) {
    const std::uint64_t word = load_short(text.data() + at, std::min<std::size_t>(8, text.size() - at));
    const std::uint64_t found = (below(word, least) | ... | below(word ^ Others * low_bits, 1)) & low_bits
                                                                                                      << 7;
    if (found != 0) return at + std::countr_zero(found) / 8;
  }
}

// At most `max_characters` code points of the text; "..." marks a cut.
std::string clip(std::string_view text, std::size_t max_characters = 64);

}  // namespace assay
