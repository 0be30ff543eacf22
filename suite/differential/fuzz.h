// `assay-suite fuzz`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace assay::suite {

struct FuzzRequest {
  std::uint32_t seed = 1;
  double seconds = 10;
  std::size_t pairs = 0;       // if not zero, stop after this many pairs instead of after a time
  std::size_t findings = 3;    // stop after this many
  std::string dialect;         // empty for all
  std::string implementation;  // a shell command; empty to compare assay with itself alone
  std::string corpus;          // a folder of real schemas and documents to mutate, instead of generating
};

// Writes the shrunk disagreements to `out` as a file of test cases, and a summary to `err`.
// Returns 0, or 1 if there is a disagreement.
int fuzz_command(const FuzzRequest& request, std::ostream& out, std::ostream& err);

}  // namespace assay::suite
