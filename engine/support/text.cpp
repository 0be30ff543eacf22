#include "support/text.h"

#include <fmt/format.h>

namespace assay {

std::string clip(std::string_view text, std::size_t max_characters) {
  std::size_t characters = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (starts_code_point(text[i]) && characters++ == max_characters) {
      return std::string(text.substr(0, i)) + "...";
    }
  }
  return std::string(text);
}

void append_to_uri(std::string& uri, std::string_view text) {
  constexpr std::string_view marks = "/$-._~!&'()*+,;=:@?";
  for (const char c : text) {
    if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) ||
        marks.find(c) != std::string_view::npos) {
      uri += c;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
}

}  // namespace assay
