// Generated schemas and documents. A seed gives the same case on every platform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "authoring/generator.h"
#include "authoring/mutator.h"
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

// A user's schema, with valid documents, near misses and mutations of both.
class OwnSchema {
 public:
  // `fallback` is for a schema without `$schema`. Throws std::runtime_error, naming the file, if the schema
  // is unusable or no document is found for it.
  OwnSchema(const std::filesystem::path& file, Dialect fallback, std::uint64_t seed);

  Dialect dialect() const { return case_.dialect; }
  Case next_case(std::size_t documents);

 private:
  Case case_;
  authoring::Random random_;
  std::optional<authoring::Generator> generator_;
  std::optional<authoring::Mutator> mutator_;
  std::size_t rounds_ = 0;
};

// A real schema with real documents.
class Corpus {
 public:
  // Reads NAME/schema.json and NAME/instances.jsonl for each NAME in the folder, in order of name.
  // Throws std::runtime_error if there is none, or one is unreadable.
  static std::vector<Corpus> load(const std::filesystem::path& folder);

  const std::string& name() const { return name_; }
  const Tree& schema() const { return schema_; }
  const std::vector<std::string>& documents() const { return documents_; }

  Case mutated_case(std::uint64_t seed, Reach reach, std::size_t documents) const;

 private:
  std::string name_;
  Tree schema_;
  std::vector<std::string> documents_;
};

}  // namespace assay::suite
