// ECMA-262's pattern grammar with the `u` flag, and three of the liberties that browsers allow without it:
// escaped punctuation, a stray "{", "}" or "]", and a dash beside a class escape are literals.
#pragma once

#include <string_view>

#include "assay/regex.h"

namespace assay::regex {

// Throws UnusablePattern.
RegexTree parse(std::string_view source);

}  // namespace assay::regex
