// `assay-suite record` and `assay-suite diff`: another validator's answers, taken once and replayed without
// it.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

#include "driver/known_failures.h"

namespace assay::suite {

struct ReplayRequest {
  std::filesystem::path recordings;        // a folder; empty for the checkout's
  std::vector<std::string> dialects = {};  // empty for all that the validator or the folder has
  bool list = false;                       // also list each test that a known divergence covers
  // Record the released generated cases, and store neither those nor the official suite's.
  bool compact = false;
  KnownFailureFiles known_failures = {};
};

// Asks a program that speaks Bowtie's protocol about every input.
void record_command(const ReplayRequest& request, const std::string& implementation, std::ostream& out);

// Returns 0, or 1 for an unexplained result, an incomplete recording, or an unmatched divergence.
int diff_command(const ReplayRequest& request, std::ostream& out);

}  // namespace assay::suite
