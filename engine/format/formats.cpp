// Which check a format's name stands for.
#include "format/formats.h"

#include <span>

#include "format/checks.h"
#include "regex/pattern.h"

namespace assay::format {
namespace {

struct NamedCheck {
  std::string_view name;
  Check check;
  Dialect last = Dialect::v1;  // the last dialect in which the name has this meaning
};

// The first row that fits counts. A format is also known in the dialects before the one that introduced it:
// whoever asserts formats in a draft 7 schema with "uuid" wants it checked.
constexpr NamedCheck standard_checks[] = {
    {"color", is_css_color, Dialect::draft3},
    {"date", is_date},
    {"date-time", is_date_time},
    {"duration", is_duration},
    {"email", is_email},
    {"host-name", is_rfc1123_hostname, Dialect::draft3},
    {"hostname", is_rfc1123_hostname, Dialect::draft6},
    {"hostname", is_hostname},
    {"idn-email", is_idn_email},
    {"idn-hostname", is_idn_hostname},
    {"ip-address", is_ipv4, Dialect::draft3},
    {"ipv4", is_ipv4},
    {"ipv6", is_ipv6},
    {"iri", is_iri},
    {"iri-reference", is_iri_reference},
    {"json-pointer", is_json_pointer},
    {"regex", regex::is_ecma_pattern},
    {"relative-json-pointer", is_relative_json_pointer_without_offset, Dialect::draft2019_09},
    {"relative-json-pointer", is_relative_json_pointer},
    {"time", is_draft3_time, Dialect::draft3},
    {"time", is_time},
    {"uri", is_uri},
    {"uri-reference", is_uri_reference},
    {"uri-template", is_uri_template},
    {"uuid", is_uuid},
};

constexpr NamedCheck ajv_checks[] = {
    {"date", is_date},
    {"date-time", is_ajv_date_time},
    {"time", is_ajv_time},
    {"uri", is_ajv_uri},
};

}  // namespace

Check find(std::string_view name, Dialect dialect, Formats mode) {
  std::span<const NamedCheck> rows;
  if (mode == Formats::assert) rows = standard_checks;
  if (mode == Formats::ajv) rows = ajv_checks;
  for (const NamedCheck& row : rows) {
    if (row.name == name && dialect <= row.last) return row.check;
  }
  return nullptr;
}

}  // namespace assay::format
