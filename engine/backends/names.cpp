// Which backend a name stands for, in this build.
#include <fmt/format.h>

#include <stdexcept>
#include <vector>

#include "backends/backends.h"
#include "regex/pattern.h"
#include "regex/tree.h"
#include "support/text.h"

namespace assay {
namespace {

const auto& built_in_backends() {
  static const LibraryBackend built_in[] = {
#ifdef ASSAY_RE2
      {"re2", backends::compile_re2},
#endif
#ifdef ASSAY_PCRE2
      {"pcre2", backends::compile_pcre2},
#endif
#ifdef ASSAY_STD_REGEX
      {"std", backends::compile_std},
#endif
      {"ecma", regex::compile_ecma}};
  return built_in;
}

std::string_view why_absent(std::string_view name) {
  if (name == "re2") return "was left out of this build of assay (it needs RE2 and -DASSAY_RE2=ON)";
  if (name == "pcre2") return "was left out of this build of assay (it needs PCRE2 and -DASSAY_PCRE2=ON)";
  if (name == "std") return "was left out of this build of assay (it needs -DASSAY_STD_REGEX=ON)";
  return "is not a regex backend";
}

}  // namespace

std::vector<std::string> regex_backend_names(const Options& options) {
  std::vector<std::string> names{"auto"};
  for (const auto& backend : built_in_backends()) names.emplace_back(backend.name());
  for (const auto& backend : options.regex_backends) names.emplace_back(backend->name());
  return names;
}

const RegexBackend* find_regex_backend(std::string_view name, const Options& options) {
  for (const auto& backend : options.regex_backends) {
    if (backend->name() == name) return backend.get();
  }
  for (const auto& backend : built_in_backends()) {
    if (backend.name() == name) return &backend;
  }
  return nullptr;
}

const RegexBackend* regex::chosen_backend(const Options& options) {
  if (options.regex == std::string_view("auto")) return nullptr;
  if (const RegexBackend* backend = find_regex_backend(options.regex, options)) return backend;
  std::string names;
  for (const std::string& name : regex_backend_names(options)) names += (names.empty() ? "" : ", ") + name;
  throw std::invalid_argument(
      fmt::format("{} {}; choose from {}", quote(options.regex), why_absent(options.regex), names));
}

}  // namespace assay
