#include <memory>

#include "backends/backends.h"
#include "backends/more/more.h"

namespace assay::backends {

void add_raw(Options& options) {
  [[maybe_unused]] const auto add = [&](const char* name, LibraryBackend::Compile compile) {
    options.regex_backends.push_back(std::make_shared<LibraryBackend>(name, compile));
  };
#ifdef ASSAY_RE2
  add("re2-raw", [](const RegexTree& tree) { return re2_matcher(tree.source); });
#endif
#ifdef ASSAY_PCRE2
  add("pcre2-raw", [](const RegexTree& tree) { return pcre2_matcher(tree.source, 0); });
#endif
#ifdef ASSAY_STD_REGEX
  add("std-raw", [](const RegexTree& tree) { return std_matcher(tree.source, tree); });
#endif
}

}  // namespace assay::backends
