// Small operations on UTF-8 text and JSON Pointers.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace assay {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool starts_code_point(char byte) { return static_cast<signed char>(byte) >= -64; }

inline std::size_t count_code_points(std::string_view text) {
  std::size_t count = 0;
  for (const char byte : text) count += starts_code_point(byte) ? 1 : 0;
  return count;
}

// At most `max_characters` code points of the text; "..." marks a cut.
std::string clip(std::string_view text, std::size_t max_characters = 64);

// Appends a JSON string literal. Control characters, C1 and DEL included, are escaped.
void append_quoted(std::string& out, std::string_view text);
std::string quote(std::string_view text);

// Appends "/" and the token, with "~" and "/" escaped.
void append_pointer_token(std::string& pointer, std::string_view token);
// Undoes that escaping for one token.
std::string unescape_pointer_token(std::string_view token);

}  // namespace assay
