// assay as a program that Bowtie, or `assay-suite run --implementation`, can drive.
#pragma once

#include <iosfwd>
#include <optional>

#include "assay/options.h"

namespace assay::suite {

struct ServerSettings {
  std::optional<Formats> formats = std::nullopt;
  bool offers_v1 = false;  // Bowtie itself refuses a greeting that lists a dialect which it does not know
};

// Answers each line of input with a line of output, until "stop" or the end of the input.
void serve_bowtie(std::istream& in, std::ostream& out, const ServerSettings& settings);

}  // namespace assay::suite
