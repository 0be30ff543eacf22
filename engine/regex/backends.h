// The built-in backends. Each returns null for a pattern that it cannot match exactly.
#pragma once

#include <memory>

#include "assay/regex.h"

namespace assay::regex {

std::unique_ptr<RegexMatcher> compile_ecma(const RegexTree& tree);

}  // namespace assay::regex
