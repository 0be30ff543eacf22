// Supplies the library, which reads no file, with the schema and the documents that it refers to.
//
// A file is known to the library by its `file:` URI, unless --ref gives it a name.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/arguments.h"
#include "cli/document.h"
#include "cli/files.h"
#include "cli/result.h"

namespace assay::cli {

// Accepts the files that have the extension of a schema.
FileFilter schema_filter();

class SchemaFiles {
 public:
  // Reads what --ref supplies. Throws std::invalid_argument if it cannot.
  explicit SchemaFiles(const Arguments& arguments);
  SchemaFiles(const SchemaFiles&) = delete;
  SchemaFiles& operator=(const SchemaFiles&) = delete;

  // Calls `compile` with the schema that "FILE[#FRAGMENT]" names. The result says why it could not be read,
  // or what UnusableSchema the call threw; it borrows from this object and from `argument`.
  Result use(const std::string& argument,
             const std::function<void(const Document&, const Options&)>& compile);

  // Of all the files read so far: their bytes, and whether aliases have made any much larger.
  std::size_t written_bytes() const;
  bool are_expanded() const;

 private:
  using Path = std::filesystem::path;

  struct SchemaFile {
    Path path;          // absolute
    std::string shown;  // to the user
    std::string text;
    std::optional<Conversion> conversion;
    Document document;
    std::optional<Refusal> refusal;                 // instead of a document
    mutable std::optional<std::string> folder_uri;  // see `folder_uri_of`
  };

  const SchemaFile& load(const std::string& name, const std::string& path);
  void read(SchemaFile& file, const std::string& path) const;
  void supply(const std::string& argument);
  void supply_folder(const std::string& prefix, const std::string& folder);
  std::string registry_key(const std::string& name) const;

  std::optional<ResolvedDocument> resolve(const Reference& reference);
  static const std::string& folder_uri_of(const SchemaFile& file);
  std::vector<Path> candidates(const Reference& reference) const;
  bool is_allowed(const Path& real_path) const;
  Finding place(const Problem& problem, const SchemaFile& schema) const;

  const Arguments& arguments_;
  Options options_;
  std::map<std::string, SchemaFile> files_;         // by the library's name for them
  std::map<std::string, std::string> short_names_;  // of files that --ref gave no name, to their keys
  std::map<Path, std::string> supplied_;  // the keys of files that --ref supplies, by their real paths
  std::vector<std::pair<std::string, Path>> ref_folders_;  // with their URI prefixes
  Path schema_folder_;
};

}  // namespace assay::cli
