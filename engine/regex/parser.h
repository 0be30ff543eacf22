// ECMA-262's pattern grammar with the `u` flag, and three of the liberties that browsers allow without it:
// escaped punctuation, a stray "{", "}" or "]", and a dash beside a class escape are literals.
#pragma once

#include <string_view>

#include "assay/regex.h"

namespace assay::regex {

// A few classes, such as [:alpha:], are ECMA-262 by the letter but were surely written for another dialect.
enum class Accept : bool { what_is_meant, the_letter };

// Throws UnusablePattern.
RegexTree parse(std::string_view source, Accept accept = Accept::what_is_meant);

}  // namespace assay::regex
