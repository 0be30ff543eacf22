#include "support/characters.h"

#include <unicode/utf8.h>

namespace assay {

int take_code_point(std::string_view& text) {
  const int available = static_cast<int>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  int length = 0;
  UChar32 code_point = 0;
  U8_NEXT(text.data(), length, available, code_point);
  text.remove_prefix(length);
  return code_point;
}

}  // namespace assay
