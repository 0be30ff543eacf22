// `contentEncoding` and `contentMediaType` as assertions, which drafts 6 and 7 allow.
#include <string>

#include "format/formats.h"
#include "json/syntax.h"
#include "support/characters.h"

namespace assay::format {
namespace {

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

}  // namespace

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
