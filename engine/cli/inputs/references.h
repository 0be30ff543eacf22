// Leads references to files, since the library reads none.
//
// What --ref supplies goes into the library's registry. Any other reference comes to `find`, which tries the
// folders that --ref maps and the folder of the file that refers, and never leaves the allowed folders.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "assay/options.h"
#include "cli/inputs/files.h"
#include "cli/inputs/paths.h"
#include "cli/inputs/schema_store.h"
#include "cli/options.h"

namespace assay::cli {

// The schemas that the paths name: files, and the files in folders that have a schema's extension.
std::vector<ListedFile> list_schemas(std::span<const std::string> paths);

// Threads may share it.
class References {
 public:
  // Reads what --ref supplies. Throws std::invalid_argument if it cannot.
  References(const SchemaOptions& options, SchemaStore& store);

  // With the registry filled.
  const Options& library_options() const { return library_; }

  // The file that a reference leads to, in the working directory, a --ref folder or one of `folders`. If
  // there is none, this gives null, or throws std::runtime_error where it can say more.
  const SchemaFile* find(const Reference& reference, std::span<const Path> folders) const;

 private:
  struct Folder {
    std::string prefix;  // of the URIs that it stands for; may be empty
    std::string given;
    Path path;  // real
  };

  void supply(const std::string& argument);
  void supply_folder(const Folder& folder);
  std::string registry_key(const std::string& name) const;
  std::vector<Path> candidates(const Reference& reference) const;
  bool is_allowed(const Path& path, std::span<const Path> folders) const;

  const SchemaOptions& options_;
  SchemaStore& store_;
  Options library_;
  Path working_folder_ = real_path(".");
  std::vector<Folder> folders_;
  std::map<Path, const SchemaFile*> supplied_;            // by their real paths
  std::map<std::string, const SchemaFile*> short_names_;  // of the files that --ref gave no name
};

}  // namespace assay::cli
