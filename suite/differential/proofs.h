// `assay-suite proofs`: whether `assay compat` is ever wrong, and how often it has an answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace assay::suite {

struct ProofsRequest {
  std::uint32_t seed = 1;
  std::size_t pairs = 10'000;  // of generated schemas
  std::string corpus;          // a folder of real schemas and documents to change, instead of generating
  std::size_t changes = 10;    // of each kind, to each of those
};

// Writes each pair that got a wrong answer, or with a corpus none, as a line of JSON to `out`, and a summary
// to `err`. Returns 0, or 1 if an answer was wrong.
int proofs_command(const ProofsRequest& request, std::ostream& out, std::ostream& err);

}  // namespace assay::suite
