// The checks too small for a file of their own: UUIDs, JSON Pointers, draft 3's colours, and the content that
// drafts 6 and 7 may assert. After them comes the table that says which check a name stands for.
#include "format/formats.h"

#include <cstdint>
#include <span>
#include <string>

#include "json/syntax.h"
#include "regex/pattern.h"
#include "support/text.h"

namespace assay::format {
namespace {

// RFC 4122, of any version and variant.
bool is_uuid(std::string_view text) {
  if (text.size() != 36 || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-')
    return false;
  // Counted by arithmetic, with no branch or table, so that the compiler checks 16 characters at a time.
  std::uint8_t count = 0;
  for (std::size_t i = 0; i < 36; ++i) {
    const std::uint8_t digit = text[i] - '0';
    const std::uint8_t letter = (text[i] | 0x20) - 'a';
    count += (digit < 10 ? 1 : 0) | (letter < 6 ? 1 : 0);
  }
  return count == 32;
}

// RFC 6901.
bool is_json_pointer(std::string_view text) {
  if (!text.empty() && text[0] != '/') return false;
  for (auto at = text.find('~'); at != text.npos; at = text.find('~')) {
    text.remove_prefix(at + 1);
    if (!take(text, '0') && !take(text, '1')) return false;
  }
  return true;
}

// A number with no sign and no leading zero.
bool take_count(std::string_view& text) { return take(text, '0') || !take_all(text, digits).empty(); }

// draft-handrews-relative-json-pointer-01.
bool is_relative_json_pointer_without_offset(std::string_view text) {
  return take_count(text) && (text == "#" || is_json_pointer(text));
}

// draft-bhutton-relative-json-pointer-00, which can also step to a neighbouring item: "0-1/name".
bool is_relative_json_pointer(std::string_view text) {
  std::string_view rest = text;
  const bool has_offset = take_count(rest) && (take(rest, '+') || take(rest, '-'));
  return is_relative_json_pointer_without_offset(has_offset ? rest : text);
}

constexpr CharacterSet css_spaces = CharacterSet().with(" \t\r\n\f");

// CSS 2.1, sections 4.3.6 and 18.2.
constexpr std::string_view css_color_names =
    "aqua black blue fuchsia gray green lime maroon navy olive orange purple red silver teal white yellow "
    "activeborder activecaption appworkspace background buttonface buttonhighlight buttonshadow buttontext "
    "captiontext graytext highlight highlighttext inactiveborder inactivecaption inactivecaptiontext "
    "infobackground infotext menu menutext scrollbar threeddarkshadow threedface threedhighlight "
    "threedlightshadow threedshadow window windowframe windowtext";

// What follows "rgb(": three integers or three percentages.
bool is_rgb_arguments(std::string_view text) {
  int percentages = 0;
  for (const char separator : {',', ',', ')'}) {
    take_all(text, css_spaces);
    if (!take(text, '+')) take(text, '-');
    bool has_digits = !take_all(text, digits).empty();
    const bool has_fraction = take(text, '.');
    if (has_fraction) has_digits = !take_all(text, digits).empty();
    const bool is_percentage = take(text, '%');
    percentages += is_percentage ? 1 : 0;
    take_all(text, css_spaces);
    if (!has_digits || (has_fraction && !is_percentage) || !take(text, separator)) return false;
  }
  return text.empty() && percentages % 3 == 0;
}

bool is_css_color(std::string_view text) {
  if (take(text, '#')) return (text.size() == 3 || text.size() == 6) && hex_digits.covers(text);
  if (take_ignoring_case(text, "rgb(")) return is_rgb_arguments(text);
  for (std::string_view names = css_color_names; !names.empty();) {
    if (equals_ignoring_case(text, take_until(names, ' '))) return true;
  }
  return false;
}

constexpr std::string_view base64_alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr CharacterSet base64_characters = CharacterSet().with(base64_alphabet);
constexpr CharacterSet media_type_characters = letters_and_digits.with("!#$&-^_.+/");

// RFC 2045, section 6.8: padded, and perhaps broken into lines.
bool is_base64(std::string_view text) {
  std::size_t data = 0;
  std::size_t padding = 0;
  for (const char c : text) {
    if (base64_characters.has(c) && padding == 0) {
      ++data;
    } else if (c == '=') {
      ++padding;
    } else if (c != '\r' && c != '\n') {
      return false;
    }
  }
  return padding <= 2 && (data + padding) % 4 == 0;
}

std::string decode_base64(std::string_view text) {
  std::string bytes;
  unsigned bits = 0;
  int pending = 0;
  for (const char c : text) {
    if (!base64_characters.has(c)) continue;
    bits = bits << 6 | base64_alphabet.find(c);
    pending += 6;
    if (pending >= 8) {
      pending -= 8;
      bytes.push_back(static_cast<char>(bits >> pending));
    }
  }
  return bytes;
}

bool is_base64_json(std::string_view text) { return is_base64(text) && json::is_json(decode_base64(text)); }

// "application/json" or a type with the suffix "+json", whatever its parameters.
bool names_json(std::string_view media_type) {
  std::string_view name = take_all(media_type, media_type_characters);
  if (equals_ignoring_case(name, "application/json")) return true;
  take_until(name, '+');
  return equals_ignoring_case(name, "json");
}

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
    {"ipv6", [](std::string_view text) { return is_ipv6(text, {}); }},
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

std::vector<std::string_view> standard_names() {
  std::vector<std::string_view> names;
  for (const NamedCheck& row : standard_checks) names.push_back(row.name);
  return names;
}

Check find_content_encoding(std::string_view encoding) {
  return equals_ignoring_case(encoding, "base64") ? is_base64 : nullptr;
}

Check find_content_media_type(std::string_view media_type, std::string_view encoding) {
  if (!names_json(media_type)) return nullptr;
  for (const std::string_view identity : {"", "7bit", "8bit", "binary"}) {
    if (equals_ignoring_case(encoding, identity)) return json::is_json;
  }
  return find_content_encoding(encoding) != nullptr ? is_base64_json : nullptr;
}

}  // namespace assay::format
