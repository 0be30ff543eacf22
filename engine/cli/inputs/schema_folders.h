// The folders that --ref supplies. One may hold a thousand schemas, so a file is read only when it is wanted.
//
// A name such as "https://example.com/a.json" leads straight to its file. An `$id` may be in any file, so it
// is looked for in two steps: first in the files that are named like it or have it among their first bytes,
// and only then in all.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/inputs/files.h"
#include "cli/inputs/paths.h"
#include "cli/inputs/schema_store.h"

namespace assay::cli {

// The schemas that the paths name: files, and the files in folders that have a schema's extension.
std::vector<ListedFile> list_schemas(std::span<const std::string> paths);

struct SchemaFolder {
  std::string prefix;  // of the URIs that it stands for; may be empty
  std::string given;
  Path path;  // real
};

// Threads may share it once the folders are added. It gives only files that can be read: for any other,
// `References::find` says why, if a reference leads there.
class SchemaFolders {
 public:
  struct Held {
    const SchemaFolder* folder = nullptr;
    std::string relative;  // its path in that folder
    const SchemaFile* file = nullptr;
  };

  explicit SchemaFolders(SchemaStore& store) : store_(store) {}

  void add(SchemaFolder folder) { folders_.push_back(std::move(folder)); }
  const std::vector<SchemaFolder>& all() const { return folders_; }

  // A file's name is its folder's prefix and its path in that, or else its `file:` URI.
  const Held& with_name(std::string_view name) const;
  const SchemaFile* at(const Path& real) const;
  const std::vector<Held>& read_all() const;

  // The first step gives the files whose root has the `$id`, and the second all that may hold it anywhere.
  std::vector<const SchemaFile*> likely_to_declare(const std::string& id) const;
  std::vector<const SchemaFile*> may_declare(const std::string& id) const;

 private:
  struct Listed {
    const SchemaFolder* folder;
    std::string relative;
    std::string start;  // of its text
  };

  const SchemaFile* load(const SchemaFolder& folder, const std::string& relative) const;
  const std::vector<Listed>& listed() const;

  SchemaStore& store_;
  std::vector<SchemaFolder> folders_;

  mutable std::once_flag is_listed_;
  mutable std::vector<Listed> listed_;
  mutable std::once_flag is_read_;
  mutable std::vector<Held> read_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Held, std::less<>> by_name_;
};

}  // namespace assay::cli
