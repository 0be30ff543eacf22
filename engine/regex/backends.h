// The built-in backends. Each returns null for a pattern that it cannot match exactly.
#pragma once

#include <memory>

#include "assay/regex.h"

namespace assay::regex {

std::unique_ptr<RegexMatcher> compile_ecma(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_re2(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_pcre2(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_std(const RegexTree& tree);

// The same libraries given the pattern as it was written. They are often wrong, and serve only to show it.
std::unique_ptr<RegexMatcher> compile_raw_re2(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_raw_pcre2(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_raw_std(const RegexTree& tree);

}  // namespace assay::regex
