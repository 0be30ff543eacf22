// Shortcuts that accept the usual IPv4 address, host name and e-mail address without reading it part by part.
//
// A grammar mispredicts a branch at the end of nearly every label or number. Here 16 characters are
// classified at once into masks, bit i for character i, and the rules become shifts:
//
//   text     1 0 . 0 . 2 5 . 7
//   digits   1 1 0 1 0 1 1 0 1      digits & digits >> 1 & digits >> 2 marks each three-digit number
//
// False means only that the grammar must decide. Without SSE2 it always does.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace assay::format::shortcut {

#ifdef __SSE2__

using Mask = std::uint64_t;

class Block {
 public:
  explicit Block(const char* sixteen) { std::memcpy(&bytes_, sixteen, 16); }

  // 8 to 15 characters, padded with zeros. Nothing past their end is read.
  explicit Block(std::string_view text) {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::memcpy(&first, text.data(), 8);
    std::memcpy(&last, text.data() + text.size() - 8, 8);
    bytes_ = _mm_set_epi64x(last >> 8 >> 8 * (15 - text.size()), first);
  }

  Mask equal(char c) const { return _mm_movemask_epi8(_mm_cmpeq_epi8(bytes_, _mm_set1_epi8(c))); }
  // Bytes outside ASCII are above nothing.
  Mask above(char c) const { return _mm_movemask_epi8(_mm_cmpgt_epi8(bytes_, _mm_set1_epi8(c))); }
  Mask between(char low, char high) const { return above(low - 1) & ~above(high); }

 private:
  __m128i bytes_;
};

inline Mask first_bits(std::size_t count) { return (Mask{1} << count) - 1; }
inline Mask without_lowest(Mask mask) { return mask & (mask - 1); }

// Whether the text is made of words and of single separators between them.
inline bool alternates(Mask words, Mask separators, std::size_t size) {
  return (words | separators) == first_bits(size) && (separators & ~(words << 1 & words >> 1)) == 0;
}

inline bool accepts_ipv4(std::string_view text) {
  if (text.size() < 8 || text.size() > 15) return false;
  const Block block(text);
  const Mask digits = block.between('0', '9');
  const Mask dots = block.equal('.');
  const Mask third_dot = without_lowest(without_lowest(dots));
  const Mask three_digits = digits & digits >> 1 & digits >> 2;
  const Mask above_55 = block.above('5') | (block.above('4') & block.above('5') >> 1);
  const Mask above_255 = three_digits & (block.above('2') | (block.above('1') & above_55 >> 1));
  const Mask four_digits = three_digits & digits >> 3;
  const Mask leading_zeros = block.equal('0') & ~(digits << 1) & digits >> 1;
  return alternates(digits, dots, text.size()) && third_dot != 0 &&
         (without_lowest(third_dot) | above_255 | four_digits | leading_zeros) == 0;
}

// Calls `classify` with blocks that cover the text, and their offsets. False if no mask suits the text.
template <class Classify>
inline bool for_each_block(std::string_view text, Classify classify) {
  if (text.size() < 8 || text.size() > 63) return false;
  if (text.size() < 16) {
    classify(Block(text), 0);
    return true;
  }
  const std::size_t last = text.size() - 16;
  for (std::size_t at = 0; at < last; at += 16) classify(Block(text.data() + at), at);
  classify(Block(text.data() + last), last);
  return true;
}

inline Mask word_characters(const Block& block) { return block.between('a', 'z') | block.between('0', '9'); }

// No label is too long, as the whole is not; and none is Punycode, as no hyphen is doubled.
inline bool accepts_hostname(std::string_view text) {
  Mask words = 0;
  Mask separators = 0;
  const bool classified = for_each_block(text, [&](const Block& block, std::size_t at) {
    words |= word_characters(block) << at;
    separators |= block.between('-', '.') << at;
  });
  return classified && alternates(words, separators, text.size());
}

inline bool accepts_email(std::string_view text) {
  Mask words = 0;
  Mask separators = 0;
  Mask local_only = 0;
  Mask at_sign = 0;
  const bool classified = for_each_block(text, [&](const Block& block, std::size_t at) {
    words |= word_characters(block) << at;
    separators |= block.between('-', '.') << at;
    local_only |= (block.equal('+') | block.equal('_')) << at;
    at_sign |= block.equal('@') << at;
  });
  return classified && without_lowest(at_sign) == 0 && local_only < at_sign &&
         alternates(words, separators | local_only | at_sign, text.size());
}

#else

inline bool accepts_ipv4(std::string_view) { return false; }
inline bool accepts_hostname(std::string_view) { return false; }
inline bool accepts_email(std::string_view) { return false; }

#endif

}  // namespace assay::format::shortcut
