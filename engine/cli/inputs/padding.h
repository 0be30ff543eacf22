// Tells the library that a text is padded, which spares it a copy. Few files need this, and simdjson's
// header.
#pragma once

#include <simdjson.h>

#include <string_view>

#include "cli/inputs/files.h"

namespace assay::cli {

static_assert(text_padding >= simdjson::SIMDJSON_PADDING);

// For a text that is followed by `text_padding` readable bytes.
inline simdjson::padded_string_view with_padding(std::string_view text) {
  return simdjson::padded_string_view(text.data(), text.size(), text.size() + text_padding);
}

}  // namespace assay::cli
