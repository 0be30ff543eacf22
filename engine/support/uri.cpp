#include "support/uri.h"

#include <fmt/format.h>
#include <uriparser/Uri.h>

#include <algorithm>
#include <iterator>
#include <optional>

#include "support/text.h"

namespace assay {
namespace {

// What needs no percent-encoding.
constexpr CharacterSet fragment_characters = letters_and_digits.with("-._~!$&'()*+,;=:@/?");
constexpr CharacterSet uri_characters = fragment_characters.with("#[]");

std::optional<unsigned char> escape_at(std::string_view text, std::size_t at) {
  if (text[at] != '%' || at + 3 > text.size()) return std::nullopt;
  return read_integer<unsigned char>(text.substr(at + 1, 2), 16);
}

void append_byte(std::string& out, char byte, bool is_legal) {
  if (is_legal) return out.push_back(byte);
  out += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
}

std::string encode_illegal_bytes(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    append_byte(out, text[at], uri_characters.has(text[at]) || escape_at(text, at));
  }
  return out;
}

// uriparser points into the text that it parsed, which must outlive this.
class ParsedUri {
 public:
  explicit ParsedUri(const std::string& text)
      : valid_(uriParseSingleUriExA(&uri_, text.data(), text.data() + text.size(), nullptr) == URI_SUCCESS) {}
  ParsedUri(const ParsedUri& base, const ParsedUri& reference)
      : valid_(base.valid_ && reference.valid_ &&
               uriAddBaseUriA(&uri_, &reference.uri_, &base.uri_) == URI_SUCCESS) {}
  ParsedUri(const ParsedUri&) = delete;
  ParsedUri& operator=(const ParsedUri&) = delete;
  ~ParsedUri() {
    if (valid_) uriFreeUriMembersA(&uri_);
  }

  std::optional<std::string> normalized() {
    const bool has_authority = uri_.hostText.first != nullptr;
    std::string ipv6_host;
    if (valid_ && uri_.hostData.ip6) {
      std::transform(uri_.hostText.first, uri_.hostText.afterLast, std::back_inserter(ipv6_host), to_lower);
    }
    int length = 0;
    if (!valid_ || uriNormalizeSyntaxA(&uri_) != URI_SUCCESS ||
        uriToStringCharsRequiredA(&uri_, &length) != URI_SUCCESS) {
      return std::nullopt;
    }
    std::string text(length + 1, '\0');
    if (uriToStringA(text.data(), &uri_, length + 1, &length) != URI_SUCCESS) return std::nullopt;
    text.resize(length - 1);  // the count includes the terminator
    // uriparser writes "[::1]" with all its zeros.
    if (const std::size_t host = text.find('[') + 1; !ipv6_host.empty())
      text.replace(host, text.find(']') - host, ipv6_host);
    // uriparser turns "a:/..//b" into "a://b", whose path reads as an authority.
    const std::size_t path = has_scheme(text) ? text.find(':') + 1 : 0;
    if (!has_authority && text.compare(path, 2, "//") == 0) text.insert(path, "/.");
    return text;
  }

 private:
  UriUriA uri_{};
  bool valid_;
};

}  // namespace

UriParts split_fragment(std::string_view reference) {
  const std::string_view document = take_until(reference, '#');
  return {document, reference};
}

bool has_scheme(std::string_view uri) {
  const std::size_t end = uri.find_first_of(":/?#");
  return end != std::string_view::npos && end > 0 && uri[end] == ':';
}

std::string_view last_segment(std::string_view uri) {
  uri = uri.substr(0, uri.find_first_of("?#"));
  return uri.substr(uri.rfind('/') + 1);
}

std::string normalize_uri(std::string_view uri) {
  const std::string text = encode_illegal_bytes(split_fragment(uri).document);
  return text.empty() ? text : ParsedUri(text).normalized().value_or(text);
}

std::string resolve_uri(const std::string& base, std::string_view reference) {
  reference = split_fragment(reference).document;
  if (reference.empty()) return base;
  if (has_scheme(reference)) return normalize_uri(reference);
  if (!has_scheme(base)) {
    const std::string folder = reference.front() == '/' ? "" : base.substr(0, base.rfind('/') + 1);
    return normalize_uri(folder + std::string(reference));
  }
  const std::string text = encode_illegal_bytes(reference);
  return ParsedUri(ParsedUri(base), ParsedUri(text)).normalized().value_or(text);
}

void append_to_uri(std::string& uri, std::string_view text) {
  for (const char c : text) append_byte(uri, c, fragment_characters.has(c));
}

std::string percent_decode(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::optional<unsigned char> byte = escape_at(text, at);
    out += static_cast<char>(byte.value_or(text[at]));
    if (byte) at += 2;
  }
  return out;
}

}  // namespace assay
