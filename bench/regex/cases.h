// The patterns to compare the backends on, and the strings to match.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "assay/options.h"

namespace assay::regex_bench {

struct Subject {
  std::string text;
  std::optional<bool> matches;  // empty where the `ecma` backend is to say
};

struct Case {
  std::string pattern;
  bool is_ecma = true;
  std::vector<Subject> subjects{};
};

using Cases = std::vector<Case>;

// These throw std::runtime_error, with the name of the file at fault.

// JSON Lines of {"pattern", "match": [...], "miss": [...]}, or of {"pattern", "error"} for a syntax error.
Cases read_cases(const std::filesystem::path& file);
Cases bundled_cases();

// The schema's patterns, each with the distinct strings that it meets while the documents are validated.
Cases collect_cases(const std::filesystem::path& schema, const std::vector<std::filesystem::path>& documents,
                    Options options);

}  // namespace assay::regex_bench
