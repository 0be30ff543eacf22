// Leads references to files, since the library reads none.
//
// The files that --ref supplies go into the library's registry, and its folders stand behind the lazy
// registry. Any other reference comes to `find`, which tries the folders that --ref maps, the folder of the
// file that refers and then the cache, and never leaves the allowed folders.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/options.h"
#include "cli/inputs/cache.h"
#include "cli/inputs/paths.h"
#include "cli/inputs/schema_folders.h"
#include "cli/inputs/schema_store.h"
#include "cli/options.h"

namespace assay::cli {

// Threads may share it, but not while it is being changed.
class References {
 public:
  // Reads the files that --ref supplies. Throws std::invalid_argument if it cannot.
  References(const SchemaOptions& options, SchemaStore& store, Cache& cache);

  // With the registry filled.
  const Options& library_options() const { return library_; }

  // Lets every reference lead into this folder too. Its path must be real.
  void allow(const Path& folder) { allowed_.push_back(folder); }
  // Whether a real path is in the working directory, a --ref folder, an allowed one or one of `folders`.
  bool is_allowed(const Path& path, std::span<const Path> folders = {}) const;
  // Lets references from local files find this one by its `$id`, ahead of the cache.
  void add_own_schema(const std::string& id, const Path& path) { own_schemas_[id].push_back(path); }
  std::span<const Path> own_schemas(const std::string& id) const;

  // The two lookups of the lazy registry.
  const SchemaFile* with_key(std::string_view key) const;
  std::vector<const SchemaFile*> may_declare(const Reference& reference) const;

  // The file that a reference leads to, within the folders that `is_allowed` takes. If there is none, this
  // gives null, or throws std::runtime_error where it can say more.
  const SchemaFile* find(const Reference& reference, std::span<const Path> folders) const;
  // The same for a schema that is named by its URI, where the library does not look first.
  const SchemaFile* find_schema(const std::string& uri) const;

 private:
  void supply(const std::string& argument);
  void supply_folders_whole();
  std::string registry_key(const std::string& name) const;
  std::vector<Path> candidates(const Reference& reference) const;
  const SchemaFile* find_supplied(const Path& path) const;
  const SchemaFile* find_by_id(const std::string& uri) const;
  const SchemaFile* find_in_schemastore_copy(const std::string& uri) const;
  const SchemaFile* find_fetched(const std::string& uri) const;
  bool is_from_fetched(const Reference& reference) const;

  const SchemaOptions& options_;
  SchemaStore& store_;
  Cache& cache_;
  Options library_;
  SchemaFolders folders_;
  std::vector<Path> allowed_{real_path(".")};
  std::map<Path, const SchemaFile*> supplied_;            // by their real paths
  std::map<std::string, const SchemaFile*> short_names_;  // of the files that --ref gave no name
  std::map<std::string, std::vector<Path>> own_schemas_;
};

}  // namespace assay::cli
