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

// Dates and times, in time.cpp.
bool is_date(std::string_view text);
bool is_time(std::string_view text);
bool is_date_time(std::string_view text);
bool is_duration(std::string_view text);
bool is_draft3_time(std::string_view text);
bool is_ajv_time(std::string_view text);
bool is_ajv_date_time(std::string_view text);

// Addresses, in address.cpp. The grammars that embed IP addresses differ in these details.
struct AddressRules {
  bool leading_zeros = false;  // in the parts of a dotted quad
  int fewest_elided = 1;       // groups that "::" stands for
};
bool is_ipv4(std::string_view text);
bool is_ipv6(std::string_view text, AddressRules rules);
bool is_rfc1123_hostname(std::string_view text);
bool is_hostname(std::string_view text);
bool is_email(std::string_view text);
bool is_idn_email(std::string_view text);

// International domain names, in idna.cpp.
bool is_idna2008_name(std::string_view text);
bool is_idna2008_name_once_composed(std::string_view text);
bool is_idn_hostname(std::string_view text);

// URIs, in uri.cpp.
bool is_uri(std::string_view text);
bool is_uri_reference(std::string_view text);
bool is_iri(std::string_view text);
bool is_iri_reference(std::string_view text);
bool is_uri_template(std::string_view text);
bool is_ajv_uri(std::string_view text);

}  // namespace assay::format
