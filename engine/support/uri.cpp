#include "support/uri.h"

#include <fmt/format.h>
#include <uriparser/Uri.h>

#include <cctype>
#include <charconv>
#include <optional>

#include "support/text.h"

namespace assay {
namespace {

std::optional<char> escape_at(std::string_view text, std::size_t at) {
  if (text[at] != '%' || at + 3 > text.size()) return std::nullopt;
  unsigned char byte = 0;
  const char* digits = text.data() + at + 1;
  if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) return std::nullopt;
  return static_cast<char>(byte);
}

// Percent-encodes each byte that is not ASCII, or is a control, a space or in `illegal`.
void append_encoded(std::string& out, std::string_view text, std::string_view illegal, bool keeps_escapes) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool is_legal = letters_and_digits.has(text[at]) ||
                          (byte > ' ' && byte < 0x7F && illegal.find(text[at]) == std::string_view::npos);
    if (is_legal || (keeps_escapes && escape_at(text, at))) {
      out += text[at];
    } else {
      out += fmt::format("%{:02X}", byte);
    }
  }
}

std::string encode_illegal_bytes(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  append_encoded(out, text, "\"%<>\\^`{|}", true);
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
      for (const char* c = uri_.hostText.first; c != uri_.hostText.afterLast; ++c)
        ipv6_host += static_cast<char>(std::tolower(*c));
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
  const std::size_t hash = reference.find('#');
  if (hash == std::string_view::npos) return {reference, {}};
  return {reference.substr(0, hash), reference.substr(hash + 1)};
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
  append_encoded(uri, text, "\"#%<>[\\]^`{|}", false);
}

std::string percent_decode(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::optional<char> byte = escape_at(text, at);
    out += byte.value_or(text[at]);
    if (byte) at += 2;
  }
  return out;
}

}  // namespace assay
