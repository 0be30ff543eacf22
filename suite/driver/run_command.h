// `assay-suite run`.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace assay::suite {

struct RunRequest {
  std::string folder;  // or one file; empty for the official suite
  std::string dialect;
  std::string group;
  std::string filter;
  std::vector<std::string> refs;  // files and folders of schemas that the cases refer to
  std::vector<std::string> regex_backends;
  std::vector<std::string> implementations;  // shell commands
  bool with_assay = false;                   // beside those implementations
  double timeout_seconds = 10;
  std::string output = "text";
};

// Writes the report to `out` and remarks to `err`. Returns 0, or 1 if a test failed. Throws if no test ran.
int run_command(const RunRequest& request, std::ostream& out, std::ostream& err);

}  // namespace assay::suite
