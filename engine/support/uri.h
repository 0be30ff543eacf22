// URI references as schemas write them: RFC 3986, but a base may be a plain name, and characters that should
// have been percent-encoded are accepted.
#pragma once

#include <string>
#include <string_view>

namespace assay {

struct UriParts {
  std::string_view document;
  std::string_view fragment;  // without its "#"
};
UriParts split_fragment(std::string_view reference);

bool has_scheme(std::string_view uri);
std::string_view last_segment(std::string_view uri);

// The form in which URIs are compared. It has no fragment.
std::string normalize_uri(std::string_view uri);
// `base` must be in that form, and so is the result.
std::string resolve_uri(const std::string& base, std::string_view reference);

// Appends text, such as a JSON Pointer, with each byte percent-encoded that a fragment cannot hold.
void append_to_uri(std::string& uri, std::string_view text);
// A "%" that starts no escape stays as it is.
std::string percent_decode(std::string_view text);

}  // namespace assay
