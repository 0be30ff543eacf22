// The checks behind `format`, `contentEncoding` and `contentMediaType`.
#pragma once

#include <string_view>
#include <vector>

#include "assay/options.h"

namespace assay::format {

using Check = bool (*)(std::string_view);

// The check for a format name under `Formats::assert` or `Formats::ajv`; null if there is none.
Check find(std::string_view name, Dialect dialect, Formats mode);
// The names that `find` knows in some dialect, with repeats.
std::vector<std::string_view> standard_names();

// The checks for drafts 6 and 7; null if the encoding or media type is not one that can be checked.
// `encoding` is empty where the schema has none.
Check find_content_encoding(std::string_view encoding);
Check find_content_media_type(std::string_view media_type, std::string_view encoding);

// RFC 3986.
bool is_uri(std::string_view text);
bool is_uri_reference(std::string_view text);

}  // namespace assay::format
