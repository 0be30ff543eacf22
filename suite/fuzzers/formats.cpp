// A string, under every format: against other implementations, and against the formats that include it.
#include <arpa/inet.h>
#include <uriparser/Uri.h>

#include <chrono>
#include <string>

#include "format/checks.h"
#include "fuzzers/fuzzer.h"

namespace assay::fuzzers {
namespace {

using namespace format;

bool libc_reads_address(int family, std::string_view text) {
  in6_addr address{};
  return text.find('\0') == text.npos && inet_pton(family, std::string(text).c_str(), &address) == 1;
}

void check_against_uriparser(std::string_view text) {
  UriUriA uri;
  const bool parsed = uriParseSingleUriExA(&uri, text.begin(), text.end(), nullptr) == URI_SUCCESS;
  require(is_uri_reference(text) == parsed, "uri-reference agrees with uriparser");
  require(is_uri(text) == (parsed && uri.scheme.first != nullptr), "uri agrees with uriparser");
  if (parsed) uriFreeUriMembersA(&uri);
}

bool chrono_reads_date(std::string_view text) {
  std::string shape(text);
  std::replace_if(
      shape.begin(), shape.end(), [](char c) { return c >= '0' && c <= '9'; }, '0');
  if (shape != "0000-00-00") return false;
  const auto number = [&](std::size_t at) { return std::stoi(std::string(text.substr(at))); };
  return (std::chrono::year(number(0)) / number(5) / number(8)).ok();
}

struct Inclusion {
  std::string_view promise;
  Check narrow;
  Check wide;
};

constexpr Inclusion inclusions[] = {
    {"uri in iri", is_uri, is_iri},
    {"iri in iri-reference", is_iri, is_iri_reference},
    {"uri-reference in iri-reference", is_uri_reference, is_iri_reference},
    {"uri-reference in uri-template", is_uri_reference, is_uri_template},
    {"email in idn-email", is_email, is_idn_email},
    {"hostname in RFC 1123", is_hostname, is_rfc1123_hostname},
    {"relative pointers", is_relative_json_pointer_without_offset, is_relative_json_pointer},
};

const Check others[] = {is_duration,
                        is_draft3_time,
                        is_ajv_time,
                        is_ajv_date_time,
                        is_ajv_uri,
                        is_idn_hostname,
                        is_idn_email,
                        is_uri_template,
                        is_uuid,
                        is_json_pointer,
                        is_css_color,
                        find_content_encoding("base64"),
                        find_content_media_type("application/json", "base64")};

}  // namespace

void fuzz(std::string_view text) {
  for (const Check check : others) check(text);
  for (const Inclusion& inclusion : inclusions) {
    const bool wide = inclusion.wide(text);
    require(!inclusion.narrow(text) || wide, inclusion.promise);
  }
  check_against_uriparser(text);
  require(is_ipv4(text) == libc_reads_address(AF_INET, text), "ipv4 agrees with inet_pton");
  require(is_ipv6(text) == libc_reads_address(AF_INET6, text), "ipv6 agrees with inet_pton");
  require(is_date(text) == chrono_reads_date(text), "date agrees with std::chrono");
  const bool has_t = text.size() > 10 && (text[10] == 'T' || text[10] == 't');
  require(is_date_time(text) == (has_t && is_date(text.substr(0, 10)) && is_time(text.substr(11))),
          "date-time is a date and a time");
}

}  // namespace assay::fuzzers
