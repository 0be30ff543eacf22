// assay as a program that Bowtie, or `assay-suite run --implementation`, can drive.
#pragma once

#include <iosfwd>
#include <optional>

#include "assay/options.h"

namespace assay::suite {

// Answers each line of input with a line of output, until "stop" or the end of the input.
void serve_bowtie(std::istream& in, std::ostream& out, std::optional<Formats> formats);

}  // namespace assay::suite
