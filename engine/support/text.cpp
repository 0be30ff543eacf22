#include "support/text.h"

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

}  // namespace assay
