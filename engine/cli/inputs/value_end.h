// Finds where a JSON value ends, without parsing it, in text that comes in pieces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace assay::cli {

// It only counts brackets outside strings. Whether the value is well formed is left to the parser.
class ValueEnd {
 public:
  // Takes the next piece, of which the first starts with the value and is not empty. Each is followed by
  // `text_padding` readable bytes. Gives the offset in the piece that is past the value, or `npos`.
  std::size_t find(std::string_view piece);

  // Whether it is a number, a literal or rubbish, which the end of the text also ends.
  bool is_word() const { return kind_ == Kind::word; }

 private:
  enum class Kind : std::uint8_t { unknown, word, string, container };

  std::uint64_t find_escaped(std::uint64_t backslashes, std::uint64_t last);

  Kind kind_ = Kind::unknown;
  std::size_t depth_ = 0;
  bool is_in_string_ = false;
  bool is_escaped_ = false;  // the next byte
};

}  // namespace assay::cli
