// The schema files that a run has read. Each is read once, whichever threads ask for it.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cli/inputs/document.h"
#include "cli/options.h"
#include "cli/result.h"

namespace assay::cli {

// The `$id` of a schema's root as an absolute URI, or nothing.
std::string root_id(Value schema);

class SchemaFile {
 public:
  // As `root_id` gives it.
  const std::string& id() const;
  // "file:line:column: why", if there is a refusal.
  std::string describe_refusal() const;

  std::string name;            // by which the library knows it: a `file:` URI, unless --ref gave it another
  std::filesystem::path path;  // absolute
  std::string shown;           // to the user
  bool is_fetched = false;     // it is in the cache, and its name is a URL
  std::string text;
  std::optional<Conversion> conversion;
  Document document;
  std::optional<Refusal> refusal;  // instead of a document

 private:
  friend class SchemaStore;
  std::once_flag read_;
  mutable std::once_flag id_found_;
  mutable std::string id_;
};

class SchemaStore {
 public:
  explicit SchemaStore(const SchemaOptions& options) : options_(options) {}

  // The file that has this name. If there is none yet, it is read from the path.
  const SchemaFile& load(const std::string& name, const std::string& path, bool is_fetched = false);
  // Null if no file has the name. Unless `load` has given it to this thread, only its names may be read.
  const SchemaFile* find(const std::string& name);
  // Of all the files so far.
  std::vector<std::string> paths();

 private:
  void read(SchemaFile& file, const std::string& path) const;

  const SchemaOptions& options_;
  std::mutex mutex_;
  std::map<std::string, SchemaFile> files_;
};

}  // namespace assay::cli
