// Backends for the programs that compare them. The library and the `assay` command have none of these.
#pragma once

#include <string>
#include <vector>

#include "assay/options.h"

namespace assay::backends {

// Registers hyperscan, oniguruma, boost and icu, where they were built, and then the backend of each shared
// library (see ASSAY_EXPORT_REGEX_BACKEND). Throws std::runtime_error, naming a file that it cannot use.
void add_more(Options& options, const std::vector<std::string>& library_files = {});

// Registers RE2, PCRE2 and std::regex given the pattern as it was written, as "NAME-raw". That is how most
// validators use them. They are often wrong, and serve only to show it.
void add_raw(Options& options);

}  // namespace assay::backends
