// URIs (RFC 3986), IRIs (RFC 3987) and URI templates (RFC 6570).
#include "format/formats.h"
#include "support/text.h"

namespace assay::format {
namespace {

constexpr CharacterSet scheme_characters = letters_and_digits.with("+-.");
constexpr CharacterSet host_characters = letters_and_digits.with("-._~!$&'()*+,;=");
constexpr CharacterSet userinfo_characters = host_characters.with(":");
constexpr CharacterSet first_segment_characters = host_characters.with("@");
constexpr CharacterSet path_characters = host_characters.with(":@/");
constexpr CharacterSet query_characters = path_characters.with("?");
constexpr CharacterSet literal_characters = query_characters.with("#[]");
constexpr CharacterSet variable_characters = letters_and_digits.with("_");
constexpr CharacterSet template_operators = CharacterSet().with("+#./;?&=,!@|");

// What a component may hold beyond ASCII.
enum class Repertoire { ascii, ucschar, ucschar_and_private };

bool is_in_repertoire(int c, Repertoire repertoire) {
  const bool noncharacter = (c >= 0xFDD0 && c <= 0xFDEF) || (c & 0xFFFE) == 0xFFFE;
  const bool special = (c >= 0xFFF0 && c <= 0xFFFF) || (c >= 0xE0000 && c <= 0xE0FFF);
  if (c < 0xA0 || noncharacter || special) return false;
  const bool is_private = (c >= 0xE000 && c <= 0xF8FF) || c >= 0xF0000;
  return !is_private || repertoire == Repertoire::ucschar_and_private;
}

// Takes members of the set, percent-encoded bytes and characters of the repertoire; false if there are none.
inline bool take_component(std::string_view& text, const CharacterSet& set, Repertoire repertoire) {
  const std::size_t before = text.size();
  for (take_all(text, set); !text.empty(); take_all(text, set)) {
    if (text[0] == '%' && text.size() >= 3 && hex_digits.has(text[1]) && hex_digits.has(text[2])) {
      text.remove_prefix(3);
      continue;
    }
    if (repertoire == Repertoire::ascii) break;
    std::string_view rest = text;
    if (!is_in_repertoire(take_code_point(rest), repertoire)) break;
    text = rest;
  }
  return text.size() != before;
}

bool take_scheme(std::string_view& text) {
  std::string_view rest = text;
  if (take_all(rest, scheme_characters).empty() || !letters.has(text[0]) || !take(rest, ':')) return false;
  text = rest;
  return true;
}

// What stands between the brackets of an IP-literal.
bool is_ip_literal(std::string_view text, AddressRules rules) {
  if (!take_ignoring_case(text, "v")) return is_ipv6(text, rules);
  return !take_all(text, hex_digits).empty() && take(text, '.') && !text.empty() &&
         userinfo_characters.covers(text);
}

bool ends_authority(std::string_view rest) {
  return rest.empty() || rest[0] == '/' || rest[0] == '?' || rest[0] == '#';
}

inline bool take_host_and_port(std::string_view& text, Repertoire repertoire, AddressRules rules) {
  if (take(text, '[')) {
    if (text.find(']') == text.npos || !is_ip_literal(take_until(text, ']'), rules)) return false;
  } else {
    take_component(text, host_characters, repertoire);
  }
  if (take(text, ':')) take_all(text, digits);
  return ends_authority(text);
}

inline bool take_authority(std::string_view& text, Repertoire repertoire, AddressRules rules = {}) {
  // Most authorities have no user, so that reading is tried first.
  const std::string_view whole = text;
  if (take_host_and_port(text, repertoire, rules)) return true;
  text = whole;
  take_component(text, userinfo_characters, repertoire);
  return take(text, '@') && take_host_and_port(text, repertoire, rules);
}

inline bool is_path_query_and_fragment(std::string_view text, Repertoire repertoire) {
  take_component(text, path_characters, repertoire);
  if (take(text, '?')) {
    const bool international = repertoire != Repertoire::ascii;
    take_component(text, query_characters, international ? Repertoire::ucschar_and_private : repertoire);
  }
  if (take(text, '#')) take_component(text, query_characters, repertoire);
  return text.empty();
}

// What follows the scheme.
inline bool is_hierarchy(std::string_view text, Repertoire repertoire) {
  if (text.starts_with("//")) {
    text.remove_prefix(2);
    if (!take_authority(text, repertoire)) return false;
  }
  return is_path_query_and_fragment(text, repertoire);
}

bool is_reference(std::string_view text, Repertoire repertoire) {
  if (!take_scheme(text)) {
    // A colon in the first segment would read as the end of a scheme.
    std::string_view rest = text;
    take_component(rest, first_segment_characters, repertoire);
    if (rest.starts_with(':')) return false;
  }
  return is_hierarchy(text, repertoire);
}

// A variable's name and its modifier.
bool take_varspec(std::string_view& text) {
  do {
    if (!take_component(text, variable_characters, Repertoire::ascii)) return false;
  } while (take(text, '.'));
  if (take(text, '*') || !take(text, ':')) return true;
  const std::string_view length = take_all(text, digits);
  return !length.empty() && length.size() <= 4 && length[0] != '0';
}

}  // namespace

bool is_uri(std::string_view text) { return take_scheme(text) && is_hierarchy(text, Repertoire::ascii); }
bool is_iri(std::string_view text) { return take_scheme(text) && is_hierarchy(text, Repertoire::ucschar); }
bool is_uri_reference(std::string_view text) { return is_reference(text, Repertoire::ascii); }
bool is_iri_reference(std::string_view text) { return is_reference(text, Repertoire::ucschar); }

bool is_uri_template(std::string_view text) {
  while (true) {
    take_component(text, literal_characters, Repertoire::ucschar_and_private);
    if (!take(text, '{')) return text.empty();
    if (!text.empty() && template_operators.has(text[0])) text.remove_prefix(1);
    do {
      if (!take_varspec(text)) return false;
    } while (take(text, ','));
    if (!take(text, '}')) return false;
  }
}

// ajv wants a path or an authority, and lets the authority follow a single slash. So "//a:b" passes as an
// empty authority and a path, and only one with brackets has to be well formed.
bool is_ajv_uri(std::string_view text) {
  if (!take_scheme(text) || text.empty() || text[0] == '?' || text[0] == '#') return false;
  if (is_path_query_and_fragment(text, Repertoire::ascii)) return true;
  if (!take(text, '/')) return false;
  take(text, '/');
  return take_authority(text, Repertoire::ascii, {.leading_zeros = true}) &&
         is_path_query_and_fragment(text, Repertoire::ascii);
}

}  // namespace assay::format
