// Generated and mutated documents as test cases. Their tests have no expected result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "driver/cases.h"
#include "generate/generate.h"

namespace assay::suite {

Case generated_case(std::uint64_t seed, Dialect dialect, generate::Reach reach, std::size_t documents);

// A real schema with real documents.
class Corpus {
 public:
  // Reads NAME/schema.json and NAME/instances.jsonl for each NAME in the folder, in order of name.
  // Throws std::runtime_error if there is none, or one is unreadable.
  static std::vector<Corpus> load(const std::filesystem::path& folder);

  Case mutated_case(std::uint64_t seed, generate::Reach reach, std::size_t documents) const;

 private:
  std::string name_;
  generate::Tree schema_;
  std::vector<std::string> documents_;
};

}  // namespace assay::suite
