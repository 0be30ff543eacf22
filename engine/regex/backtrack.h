// The backend `ecma`: ECMA-262's own matcher, which backtracks. It takes every pattern, so it matches those
// that no automaton can, and the tests hold the faster matchers against it.
#pragma once

#include <memory>

#include "assay/regex.h"

namespace assay::regex {

std::unique_ptr<RegexMatcher> compile_ecma(const RegexTree& tree);

}  // namespace assay::regex
