// Coverage at the lines of the files that users wrote, as text, JSON and LCOV.
//
// A Meter watches the documents of one schema. Several schemas may reach one file, as the cases of a test
// file do, so a CoverageMap adds their meters up by file and JSON Pointer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "api/compiled.h"
#include "authoring/coverage.h"
#include "cli/inputs/schema_files.h"
#include "cli/result.h"

namespace assay::cli {

class Meter {
 public:
  // Throws UnusableSchema.
  explicit Meter(const Schema& schema);

  // Takes well-formed JSON. Throws LimitReached.
  void record(std::string_view document, std::size_t written_bytes = SIZE_MAX);

 private:
  friend class CoverageMap;

  Schema schema_;
  const Compiled& compiled_;
  Budget budget_;
  std::optional<authoring::Coverage> coverage_;
};

class CoverageMap {
 public:
  // The meter's schema lies at the pointer in the file. What it refers to counts if a file holds it.
  void add(Meter& meter, const OpenSchema& file, const std::string& pointer = {});

  double percent() const;
  // "coverage 50.0%: 2 of 3 passes, 1 of 3 failures, 0 of 0 branches".
  std::string summary() const;
  // What is not covered, by file and in the order of the text.
  std::vector<Finding> gaps() const;
  // The counts and the gaps as one line.
  std::string to_json() const;
  std::string to_lcov() const;

 private:
  struct Tally {
    std::uint64_t hits = 0;
    std::string gap;  // what to say if there is no hit
    // If no value got as far as its subschema: the pointer to the outermost one that none got to.
    std::optional<std::string> unreached;
  };
  using Key = std::tuple<std::string, authoring::Goal::Kind, std::size_t>;  // a pointer, a kind and an edge
  struct File {
    const Document* document = nullptr;
    std::map<Key, Tally> tallies;
  };
  struct Count {
    std::size_t met = 0;
    std::size_t all = 0;
  };

  // Of one kind of goal, or of all.
  Count count(std::optional<authoring::Goal::Kind> kind = std::nullopt) const;

  std::map<std::string_view, File> files_;  // by the name that users see
};

}  // namespace assay::cli
