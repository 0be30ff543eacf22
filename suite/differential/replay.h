// `assay-suite record` and `assay-suite diff`: ajv's answers, taken once and replayed without Node.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>

namespace assay::suite {

struct ReplayRequest {
  std::filesystem::path recordings;  // a folder; empty for the checkout's
  std::string dialect;               // empty for all that ajv has
  bool list = false;                 // also list each test that a known divergence covers
  // Record the released generated cases, and store neither those nor the official suite's.
  bool compact = false;
};

// Asks a program that speaks Bowtie's protocol about every input.
void record_command(const ReplayRequest& request, const std::string& implementation, std::ostream& out);

// Returns 0, or 1 for an unexplained result, an incomplete recording, or an unmatched divergence.
int diff_command(const ReplayRequest& request, std::ostream& out);

}  // namespace assay::suite
