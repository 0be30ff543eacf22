#include "kit/display.h"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include "support/text.h"

namespace assay {
namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

// Written without an early exit, so that it is vectorised.
bool is_printable_ascii(std::string_view text) {
  unsigned char others = 0;
  for (const char byte : text) others |= static_cast<unsigned char>(byte - ' ') >= 95 ? 1 : 0;
  return others == 0;
}

// Calls `visit` with each code point, negative for stray bytes, and its text.
template <class Visit>
void for_each_code_point(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const std::string_view from = text;
    const UChar32 code_point = take_code_point(text);
    visit(code_point, from.substr(0, from.size() - text.size()));
  }
}

bool is_unprintable(UChar32 code_point) {
  const auto categories = U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK;
  const bool xml_forbids = code_point == 0xFFFE || code_point == 0xFFFF;
  return (U_GET_GC_MASK(code_point) & categories) != 0 ||
         u_hasBinaryProperty(code_point, UCHAR_BIDI_CONTROL) || xml_forbids;
}

}  // namespace

void append_printable(std::string& out, std::string_view text) {
  // CI services take these as commands anywhere in a log.
  for (std::size_t at = text.find("##"); at != std::string_view::npos; at = text.find("##", at + 1)) {
    if (!text.substr(at).starts_with("##[") && !text.substr(at).starts_with("##vso[")) continue;
    append_printable(out, text.substr(0, at + 1));
    out += "\\u0023";
    text.remove_prefix(at + 2);
    at = 0;
  }
  if (is_printable_ascii(text)) {
    out += text;
    return;
  }
  for_each_code_point(text, [&out](UChar32 code_point, std::string_view character) {
    if (code_point < 0) {
      out += replacement_character;
    } else if (is_unprintable(code_point)) {
      out += fmt::format("\\u{:04x}", code_point);
    } else {
      out += character;
    }
  });
}

std::string printable(std::string_view text) {
  std::string out;
  append_printable(out, text);
  return out;
}

std::size_t display_width(std::string_view text) {
  if (is_printable_ascii(text)) return text.size();
  std::size_t width = 0;
  for_each_code_point(text, [&width](UChar32 code_point, std::string_view) {
    if ((U_GET_GC_MASK(code_point) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return;
    const int east_asian = u_getIntPropertyValue(code_point, UCHAR_EAST_ASIAN_WIDTH);
    width += east_asian == U_EA_WIDE || east_asian == U_EA_FULLWIDTH ? 2 : 1;
  });
  return width;
}

void append_json_string(std::string& out, std::string_view text) {
  if (is_printable_ascii(text)) return append_quoted(out, text);
  std::string well_formed;
  for_each_code_point(text, [&well_formed](UChar32 code_point, std::string_view character) {
    well_formed += code_point < 0 ? replacement_character : character;
  });
  append_quoted(out, well_formed);
}

std::string escaped(std::string_view text, Escapes escapes) {
  std::string out;
  for (const char& c : text) {
    std::string_view replacement(&c, 1);
    for (const auto& escape : escapes) {
      if (escape.first == c) replacement = escape.second;
    }
    out += replacement;
  }
  return out;
}

std::string escape_xml(std::string_view printable_text) {
  return escaped(printable_text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

}  // namespace assay
