// Every check, by the file that holds it.
#pragma once

#include <string_view>

#include "format/formats.h"

namespace assay::format {

// time.cpp
bool is_date(std::string_view text);
bool is_time(std::string_view text);
bool is_date_time(std::string_view text);
bool is_duration(std::string_view text);
bool is_draft3_time(std::string_view text);
bool is_ajv_time(std::string_view text);
bool is_ajv_date_time(std::string_view text);

// address.cpp
// The grammars that embed IP addresses differ in these details.
struct AddressRules {
  bool leading_zeros = false;  // in the parts of a dotted quad
  int fewest_elided = 1;       // groups that "::" stands for
};
bool is_ipv4(std::string_view text, AddressRules rules);
bool is_ipv6(std::string_view text, AddressRules rules);
bool is_ipv4(std::string_view text);
bool is_ipv6(std::string_view text);
bool is_rfc1123_hostname(std::string_view text);
bool is_hostname(std::string_view text);
bool is_email(std::string_view text);
bool is_idn_email(std::string_view text);

// idna.cpp
bool is_idna2008_name(std::string_view text);
bool is_idna2008_name_once_composed(std::string_view text);
bool is_idn_hostname(std::string_view text);

// uri.cpp, with the two in formats.h
bool is_iri(std::string_view text);
bool is_iri_reference(std::string_view text);
bool is_uri_template(std::string_view text);
bool is_ajv_uri(std::string_view text);

// formats.cpp
bool is_uuid(std::string_view text);
bool is_json_pointer(std::string_view text);
bool is_relative_json_pointer(std::string_view text);
bool is_relative_json_pointer_without_offset(std::string_view text);
bool is_css_color(std::string_view text);

}  // namespace assay::format
