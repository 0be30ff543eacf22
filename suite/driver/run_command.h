// `assay-suite run`.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "driver/known_failures.h"
#include "driver/report.h"

namespace assay::suite {

struct RunRequest {
  std::string folder;                 // or one file; empty for the official suite
  std::vector<std::string> dialects;  // the first is also that of schemas which name none
  std::vector<std::string> groups;
  std::string filter;
  std::vector<std::string> refs;  // files and folders of schemas that the cases refer to
  std::vector<std::string> regex_backends;
  std::vector<std::string> regex_libraries;  // their backends are run if none is named
  std::vector<std::string> implementations;  // shell commands
  bool with_assay = false;                   // beside those implementations
  double timeout_seconds = 10;
  std::string output = "text";
  KnownFailureFiles known_failures;
};

// Writes remarks to `err`. Throws if there is no test to run.
Conformance run_tests(const RunRequest& request, std::ostream& err);

// Writes the report to `out` and remarks to `err`. Returns 0, or 1 if a test failed that is no known failure.
// Throws if no test ran.
int run_command(const RunRequest& request, std::ostream& out, std::ostream& err);

}  // namespace assay::suite
