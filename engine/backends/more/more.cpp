#include "backends/more/more.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <stdexcept>

#include "assay/assay.h"
#include "backends/backends.h"
#include "backends/more/libraries.h"

namespace assay::backends {
namespace {

[[maybe_unused]] void add(Options& options, const char* name, LibraryBackend::Compile compile) {
  options.regex_backends.push_back(std::make_shared<LibraryBackend>(name, compile));
}

// The library stays loaded, since its matchers and their exceptions may outlive any options.
void load(Options& options, const std::string& file) {
  const auto failure = [&](std::string_view cause) {
    return std::runtime_error(fmt::format("cannot use {} as a regex backend: {}", file, cause));
  };
  // Given a bare name, dlopen would search the system's folders and not this one.
  void* library = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw failure(dlerror());  // NOLINT(concurrency-mt-unsafe): it is per thread
  const auto built_with = reinterpret_cast<const char* (*)()>(dlsym(library, "assay_regex_backend_version"));
  const auto backend = reinterpret_cast<const RegexBackend* (*)()>(dlsym(library, "assay_regex_backend"));
  if (built_with == nullptr || backend == nullptr) throw failure("it has no ASSAY_EXPORT_REGEX_BACKEND");
  if (built_with() != version()) {
    throw failure(fmt::format("it was built with assay {}; build it again with {}", built_with(), version()));
  }
  const std::vector<std::string> names = regex_backend_names(options);
  if (std::find(names.begin(), names.end(), backend()->name()) != names.end()) {
    throw failure(fmt::format("the name {} is taken", backend()->name()));
  }
  options.regex_backends.emplace_back(backend(), [](const RegexBackend* /*owned_by_the_library*/) {});
}

}  // namespace

void add_more(Options& options, const std::vector<std::string>& library_files) {
#ifdef ASSAY_HYPERSCAN
  add(options, "hyperscan", compile_hyperscan);
#endif
#ifdef ASSAY_ONIGURUMA
  add(options, "oniguruma", compile_oniguruma);
#endif
#ifdef ASSAY_BOOST
  add(options, "boost", compile_boost);
#endif
#ifdef ASSAY_ICU
  add(options, "icu", compile_icu);
#endif
  for (const std::string& file : library_files) load(options, file);
}

void add_raw([[maybe_unused]] Options& options) {
#ifdef ASSAY_RE2
  add(options, "re2-raw", [](const RegexTree& tree) { return re2_matcher(tree.source); });
#endif
#ifdef ASSAY_PCRE2
  add(options, "pcre2-raw", [](const RegexTree& tree) { return pcre2_matcher(tree.source, 0); });
#endif
#ifdef ASSAY_STD_REGEX
  add(options, "std-raw", [](const RegexTree& tree) { return std_matcher(tree.source, tree); });
#endif
}

}  // namespace assay::backends
