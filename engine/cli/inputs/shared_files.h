// Finds the files that two versions of a schema both reach, where comparing them can see no change.
#pragma once

#include <string>
#include <vector>

#include "assay/assay.h"
#include "cli/inputs/schema_files.h"

namespace assay::cli {

struct SchemaVersion {
  const OpenSchema& source;
  const Schema& schema;
};

// By the names that results give them. A file is in neither list if it was fetched, or if each version has an
// equal copy at the same place.
struct SharedFiles {
  // The same path leads to these from the folder of either version.
  std::vector<std::string> common;
  // These stand with one version, and the other has no copy or a different one.
  std::vector<std::string> borrowed;
};

SharedFiles find_shared_files(const SchemaVersion& one, const SchemaVersion& other);

}  // namespace assay::cli
