#include "cli/scan/download.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "assay/json.h"
#include "cli/inputs/cache.h"
#include "cli/inputs/document.h"
#include "cli/options.h"
#include "cli/scan/program.h"
#include "support/uri.h"

namespace assay::cli {
namespace {

constexpr std::size_t max_download_bytes = std::size_t{32} << 20;
constexpr int max_seconds = 60;
constexpr int max_redirects = 5;
constexpr std::size_t max_requests = 5'000;

struct Address {
  std::string host;  // with its port, unless that is 443
  std::string rest;  // from the "/" of its path on
};

// Takes only what curl cannot read in another way: no user name, and nothing odd in the host. Schemas are
// often known by an http: URI and served over HTTPS, so one without a port is asked for that way.
std::optional<Address> https_address(const std::string& url) {
  const std::string uri = normalize_uri(url);
  const bool is_secure = uri.starts_with("https://");
  if (!is_secure && !uri.starts_with("http://")) return std::nullopt;
  const std::size_t start = uri.find("//") + 2;
  const std::size_t end = std::min(uri.find_first_of("/?", start), uri.size());
  Address address{uri.substr(start, end - start), uri.substr(end)};
  const bool is_plain =
      !address.host.empty() &&
      address.host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:[]") == uri.npos;
  if (!is_plain || (!is_secure && address.host.find(':') != uri.npos)) return std::nullopt;
  if (address.host.ends_with(":443")) address.host.resize(address.host.rfind(':'));
  if (!address.rest.starts_with('/')) address.rest.insert(0, "/");
  return address;
}

struct Response {
  std::string body;
  std::string status;
  std::string redirect;  // an absolute URL
};

// curl follows no redirect itself, so that each one is checked. It appends a line of facts to the body.
Response request(const std::string& address) {
  constexpr std::size_t room_for_facts = 1 << 16;
  // clang-format off
  ProgramRun run = run_program({"curl", "--disable", "--silent", "--globoff", "--proto", "=https",
                                "--connect-timeout", "15", "--max-time", std::to_string(max_seconds),
                                "--max-filesize", std::to_string(max_download_bytes),
                                "--write-out", "\n%{exitcode}\t%{http_code}\t%{redirect_url}\t%{errormsg}",
                                "--url", address},
                               max_download_bytes + room_for_facts);
  // clang-format on
  const std::size_t end = run.output.rfind('\n');
  std::istringstream facts(run.output.substr(end + 1));
  std::string exit_code;
  std::string failure;
  Response response;
  for (std::string* fact : {&exit_code, &response.status, &response.redirect, &failure}) {
    std::getline(facts, *fact, '\t');
  }
  response.body = std::move(run.output);
  constexpr std::string_view file_too_large = "63";
  if (exit_code == file_too_large || response.body.size() > max_download_bytes) {
    throw std::runtime_error(fmt::format("it is larger than the limit of {} bytes", max_download_bytes));
  }
  if (!run.succeeded || end == std::string::npos) throw std::runtime_error("the download failed: " + failure);
  response.body.resize(end);
  return response;
}

// A login page that comes with status 200 must not end up in the lock.
void require_data(const std::string& url, std::string text) {
  const bool is_yaml = is_yaml_url(url);
  bool is_data = true;
  try {
    for_each_document(
        url, text, is_yaml ? InputFormat::yaml : InputFormat::json, SchemaOptions().reading(),
        [&](const Document& document) {
          is_data = is_data && json::is_json(document.json) && !document.json.starts_with('"');
        },
        [&](const Refusal&) { is_data = false; });
  } catch (const Refusal&) {
    is_data = false;
  }
  if (!is_data) throw std::runtime_error(fmt::format("the answer is not {}", is_yaml ? "YAML" : "JSON"));
}

}  // namespace

void Downloader::allow_host_of(const std::string& url) {
  const std::optional<Address> address = https_address(url);
  if (!address) return;
  hosts_.insert(address->host);
  // SchemaStore's catalog has only the one name of its site, and its schemas refer to each other by the
  // other.
  if (address->host == "www.schemastore.org") hosts_.insert("json.schemastore.org");
}

std::string Downloader::checked_address(const std::string& url) const {
  const std::optional<Address> address = https_address(url);
  if (!address) throw std::runtime_error(fmt::format("{} is not a plain https: address", quote(url)));
  if (!hosts_.contains(address->host)) {
    throw std::runtime_error(
        fmt::format("neither the catalog nor the configuration names its host; to allow it, add this line to "
                    ".assay.yaml: hosts: [\"{}\"]",
                    address->host));
  }
  return fmt::format("https://{}{}", address->host, address->rest);
}

std::string Downloader::get(const std::string& url) {
  std::string address = checked_address(url);
  for (int redirects = 0; redirects <= max_redirects; ++redirects) {
    if (++requests_ > max_requests)
      throw std::runtime_error(fmt::format("one run makes at most {} requests", max_requests));
    Response response = request(address);
    if (response.status == "200") {
      require_data(url, response.body);
      return std::move(response.body);
    }
    if (response.redirect.empty())
      throw std::runtime_error("the server answered with status " + response.status);
    try {
      address = checked_address(response.redirect);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("it redirects to {}: {}", response.redirect, error.what()));
    }
  }
  throw std::runtime_error(fmt::format("it redirects more than {} times", max_redirects));
}

}  // namespace assay::cli
