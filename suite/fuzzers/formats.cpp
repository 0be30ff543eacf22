// A string, under every format: against other implementations, and against the formats that include it.
#include <arpa/inet.h>
#include <uriparser/Uri.h>

#include <chrono>
#include <string>

#include "fuzzers/fuzzer.h"

namespace assay::fuzzers {
namespace {

bool libc_reads_address(int family, std::string_view text) {
  in6_addr address{};
  return text.find('\0') == text.npos && inet_pton(family, std::string(text).c_str(), &address) == 1;
}

void check_against_uriparser(std::string_view text) {
  UriUriA uri;
  const bool parsed = uriParseSingleUriExA(&uri, text.begin(), text.end(), nullptr) == URI_SUCCESS;
  require(has_format("uri-reference", text) == parsed, "uri-reference agrees with uriparser");
  require(has_format("uri", text) == (parsed && uri.scheme.first != nullptr), "uri agrees with uriparser");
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
  std::string_view narrow;
  std::string_view wide;
  Dialect narrow_dialect = Dialect::draft2020_12;
  Dialect wide_dialect = Dialect::draft2020_12;
};

constexpr Inclusion inclusions[] = {
    {"uri", "iri"},
    {"iri", "iri-reference"},
    {"uri-reference", "iri-reference"},
    {"uri-reference", "uri-template"},
    {"email", "idn-email"},
    {"hostname", "hostname", Dialect::draft2020_12, Dialect::draft4},
    {"relative-json-pointer", "relative-json-pointer", Dialect::draft7},
};

// These have nothing to agree with, and must only do no harm.
void run_other_checks(std::string_view text) {
  for (const char* format : {"duration", "idn-hostname", "uuid", "json-pointer"}) has_format(format, text);
  for (const char* format : {"time", "color"}) has_format(format, text, Dialect::draft3);
  for (const char* format : {"time", "date-time", "uri"})
    has_format(format, text, Dialect::draft2020_12, Formats::ajv);
  string_passes(R"({"$schema": "http://json-schema.org/draft-07/schema#",
                    "contentEncoding": "base64", "contentMediaType": "application/json"})",
                text);
}

}  // namespace

void fuzz(std::string_view text) {
  if (!is_utf8(text)) return;
  run_other_checks(text);
  for (const Inclusion& inclusion : inclusions) {
    const bool wide = has_format(inclusion.wide, text, inclusion.wide_dialect);
    require(wide || !has_format(inclusion.narrow, text, inclusion.narrow_dialect), "a wider format includes",
            inclusion.narrow);
  }
  check_against_uriparser(text);
  require(has_format("ipv4", text) == libc_reads_address(AF_INET, text), "ipv4 agrees with inet_pton");
  require(has_format("ipv6", text) == libc_reads_address(AF_INET6, text), "ipv6 agrees with inet_pton");
  require(has_format("date", text) == chrono_reads_date(text), "date agrees with std::chrono");
  const bool has_t = text.size() > 10 && (text[10] == 'T' || text[10] == 't');
  require(has_format("date-time", text) ==
              (has_t && has_format("date", text.substr(0, 10)) && has_format("time", text.substr(11))),
          "date-time is a date and a time");
}

}  // namespace assay::fuzzers
