// Generated schemas and documents. A seed gives the same case on every platform. No validator is consulted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "authoring/words.h"
#include "cases/cases.h"

namespace assay::suite {

using authoring::Reach;
using authoring::Tree;

struct Generated {
  Tree schema;
  std::vector<Tree> documents;  // aimed at the schema; about half are valid
};

Generated generate(std::uint64_t seed, Dialect dialect, Reach reach, std::size_t documents);

// A schema of any dialect and all its subschemas, parents first.
std::vector<Tree*> subschemas_of(Tree& schema);

// What `generate` makes, as a test case, whose tests have no expected result.
Case generated_case(std::uint64_t seed, Dialect dialect, Reach reach, std::size_t documents);

// A real schema with real documents.
class Corpus {
 public:
  // Reads NAME/schema.json and NAME/instances.jsonl for each NAME in the folder, in order of name.
  // Throws std::runtime_error if there is none, or one is unreadable.
  static std::vector<Corpus> load(const std::filesystem::path& folder);

  Case mutated_case(std::uint64_t seed, Reach reach, std::size_t documents) const;

 private:
  std::string name_;
  Tree schema_;
  std::vector<std::string> documents_;
};

}  // namespace assay::suite
