// One thread does this for all the workers, so it looks at 64 bytes at a time, with a bit for each:
//
//   text        {"a":"}\"",  "b":[1]}
//   quotes      .1.1.1...1...1.1.....   without those that are escaped
//   in_string   .11..1111....11......   each quote flips it
//   brackets    1................1.11   outside strings
#include "cli/inputs/value_end.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "cli/inputs/files.h"
#include "support/platform.h"
#include "support/text.h"

namespace assay::cli {
namespace {

constexpr std::size_t chunk_bytes = 64;
static_assert(text_padding >= chunk_bytes);

// Setting this bit turns "[" into "{", and "]" into "}".
constexpr char square_or_curly = 0x20;

// The bytes of a chunk that equal `wanted`, once the bits of `ignored` are set in them.
std::uint64_t find_bytes(const char* chunk, signed char wanted, signed char ignored = 0) {
  std::uint64_t found = 0;
  for (std::size_t at = 0; at < chunk_bytes; at += sizeof(SixteenBytes)) {
    SixteenBytes bytes;
    std::memcpy(&bytes, chunk + at, sizeof bytes);
    found |= bits_of((bytes | ignored) == wanted) << at;
  }
  return found;
}

// Each bit becomes the parity of itself and those below it.
std::uint64_t running_parity(std::uint64_t bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

std::uint64_t lowest_bit(std::uint64_t bits) { return bits & (~bits + 1); }

std::size_t end_of_word(std::string_view text) {
  static constexpr CharacterSet ends = CharacterSet().with(" \t\r\n,:[]{}\"");
  const auto* const end = std::ranges::find_if(text, [](char c) { return ends.has(c); });
  return end == text.end() ? std::string_view::npos : end - text.begin();
}

}  // namespace

// `last` is the bit of the chunk's last byte.
std::uint64_t ValueEnd::find_escaped(std::uint64_t backslashes, std::uint64_t last) {
  std::uint64_t escaped = is_escaped_ ? 1 : 0;
  is_escaped_ = false;
  while ((backslashes &= ~escaped) != 0) {
    const std::uint64_t backslash = lowest_bit(backslashes);
    backslashes ^= backslash;
    escaped |= backslash << 1;
    is_escaped_ = backslash == last;
  }
  return escaped;
}

std::size_t ValueEnd::find(std::string_view piece) {
  if (kind_ == Kind::unknown) {
    kind_ = (piece[0] | square_or_curly) == '{' ? Kind::container
            : piece[0] == '"'                   ? Kind::string
                                                : Kind::word;
  }
  if (kind_ == Kind::word) return end_of_word(piece);

  for (std::size_t at = 0; at < piece.size(); at += chunk_bytes) {
    const char* const chunk = piece.data() + at;
    const std::uint64_t last = std::uint64_t{1} << (std::min(piece.size() - at, chunk_bytes) - 1);
    const std::uint64_t in_piece = last | (last - 1);
    const std::uint64_t escaped = find_escaped(find_bytes(chunk, '\\') & in_piece, last);
    const std::uint64_t quotes = find_bytes(chunk, '"') & in_piece & ~escaped;
    const std::uint64_t in_string = running_parity(quotes ^ (is_in_string_ ? 1 : 0));
    is_in_string_ = (in_string & last) != 0;
    if (kind_ == Kind::string) {
      if ((quotes & ~in_string) != 0) return at + std::countr_zero(quotes & ~in_string) + 1;
      continue;
    }
    const std::uint64_t opens = find_bytes(chunk, '{', square_or_curly);
    const std::uint64_t closes = find_bytes(chunk, '}', square_or_curly);
    for (std::uint64_t left = (opens | closes) & in_piece & ~in_string; left != 0; left &= left - 1) {
      const int bracket = std::countr_zero(left);
      depth_ += 2 * ((opens >> bracket) & 1) - 1;
      if (depth_ == 0) return at + bracket + 1;
    }
  }
  return std::string_view::npos;
}

}  // namespace assay::cli
