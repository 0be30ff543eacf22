#include "support/text.h"

#include <unicode/utf8.h>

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

int take_code_point(std::string_view& text) {
  const int available = static_cast<int>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  int length = 0;
  UChar32 code_point = 0;
  U8_NEXT(text.data(), length, available, code_point);
  text.remove_prefix(length);
  return code_point;
}

}  // namespace assay
