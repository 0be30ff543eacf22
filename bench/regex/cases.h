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
  std::vector<Subject> subjects{};   // checked and timed
  std::vector<Subject> generated{};  // only checked
  bool is_met = false;               // by a string of the documents
};

using Cases = std::vector<Case>;

// These throw std::runtime_error, with the name of the file at fault.

// JSON Lines of {"pattern", "match": [...], "miss": [...]}, or of {"pattern", "error"} for a syntax error.
Cases read_cases(const std::filesystem::path& file);
Cases bundled_cases();

// A schema and its documents.
struct Corpus {
  std::string schema;
  Options options;
  std::vector<std::string> documents{};
};
Corpus read_corpus(const std::filesystem::path& schema, const std::vector<std::filesystem::path>& documents,
                   Options options);

// The schema's patterns, each with the distinct strings that it meets while the documents are validated.
Cases collect_cases(const Corpus& corpus);

// Gives each pattern strings made from `count` of its matches, and every string its right answer. If no
// pattern has strings of its own, the generated ones take their place.
void complete_cases(Cases& cases, std::size_t count);

}  // namespace assay::regex_bench
