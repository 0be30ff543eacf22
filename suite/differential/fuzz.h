// `assay-suite fuzz`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "driver/known_failures.h"

namespace assay::suite {

struct FuzzRequest {
  std::uint32_t seed = 1;
  double seconds = 10;
  std::size_t pairs = 0;              // if not zero, stop after this many pairs instead of after a time
  std::size_t findings = 3;           // stop after this many new causes, unless known failures are written
  std::vector<std::string> dialects;  // empty for all
  std::vector<std::string> excluded_keywords;
  std::string implementation;  // a shell command; empty to compare assay with itself alone
  double timeout_seconds = 10;
  std::string corpus;  // a folder of real schemas and documents to mutate, instead of generating
  std::string schema;  // a file with the one schema to generate documents for
  KnownFailureFiles known_failures;
};

// Writes a shrunk case for each new cause to `out`, as a file of test cases, and a summary to `err`.
// Returns 0, or 1 if there is a disagreement whose cause is not a known failure.
int fuzz_command(const FuzzRequest& request, std::ostream& out, std::ostream& err);

}  // namespace assay::suite
