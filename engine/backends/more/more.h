// Backends for the programs that compare them. The library and the `assay` command have none of these.
#pragma once

#include "assay/options.h"

namespace assay::backends {

// Registers RE2, PCRE2 and std::regex given the pattern as it was written, as "NAME-raw". That is how most
// validators use them. They are often wrong, and serve only to show it.
void add_raw(Options& options);

}  // namespace assay::backends
