// The small formats: UUIDs, JSON Pointers and draft 3's colours.
#include "format/checks.h"
#include "support/characters.h"

namespace assay::format {
namespace {

constexpr CharacterSet css_spaces = CharacterSet().with(" \t\r\n\f");

// CSS 2.1, sections 4.3.6 and 18.2.
constexpr std::string_view css_color_names =
    "aqua black blue fuchsia gray green lime maroon navy olive orange purple red silver teal white yellow "
    "activeborder activecaption appworkspace background buttonface buttonhighlight buttonshadow buttontext "
    "captiontext graytext highlight highlighttext inactiveborder inactivecaption inactivecaptiontext "
    "infobackground infotext menu menutext scrollbar threeddarkshadow threedface threedhighlight "
    "threedlightshadow threedshadow window windowframe windowtext";

// A number with no sign and no leading zero.
bool take_count(std::string_view& text) { return take(text, '0') || !take_all(text, digits).empty(); }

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

}  // namespace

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

bool is_css_color(std::string_view text) {
  if (take(text, '#')) return (text.size() == 3 || text.size() == 6) && hex_digits.covers(text);
  if (take_ignoring_case(text, "rgb(")) return is_rgb_arguments(text);
  for (std::string_view names = css_color_names; !names.empty();) {
    if (equals_ignoring_case(text, take_until(names, ' '))) return true;
  }
  return false;
}

}  // namespace assay::format
