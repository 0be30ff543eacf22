// Opens the schemas that a command works on, and places their problems in the files that users wrote.
//
//   SchemaFiles files(options);
//   const Result result = files.use("order.yaml#/$defs/Line", [](const OpenSchema& schema) {
//     assay::compile(schema.document().json, schema.options());
//   });
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "assay/problem.h"
#include "cli/inputs/checker.h"
#include "cli/inputs/document.h"
#include "cli/inputs/references.h"
#include "cli/inputs/schema_store.h"
#include "cli/options.h"
#include "cli/result.h"

namespace assay::cli {

// A schema, ready for any function of the library that takes a text and Options.
class OpenSchema {
 public:
  OpenSchema(const OpenSchema&) = delete;
  OpenSchema& operator=(const OpenSchema&) = delete;

  const SchemaFile& file() const { return file_; }
  const Document& document() const { return file_.document; }
  // They name the schema and its entry point, and find what it refers to.
  const Options& options() const { return options_; }

  // The file that the library knows by this name; null if there is none, as for a meta-schema.
  const SchemaFile* find_file(const std::string& name) const { return store_.find(name); }
  const Document* find_document(const std::string& name) const;

  // Compiles it. Throws UnusableSchema.
  LoadedSchema load() const;
  // A problem in the schema or in a document that it refers to, at its place in that file.
  Finding place(const Problem& problem) const;
  // The keyword or the subschema at a pointer in the document that the library knows by that name.
  Location locate(const std::string& document, const std::string& pointer) const;

 private:
  friend class SchemaFiles;
  OpenSchema(const SchemaFile& file, const std::string& fragment, const References& references,
             SchemaStore& store);
  std::optional<ResolvedDocument> resolve(const Reference& reference);
  LazyRegistry::Entry reach(const SchemaFile& file);

  const SchemaFile& file_;
  const References& references_;
  SchemaStore& store_;
  Options options_;
  std::vector<Path> folders_;  // that references may lead into
  std::set<const SchemaFile*> reached_;
};

// Threads may share it. Its results borrow from it.
class SchemaFiles {
 public:
  using Work = std::function<void(const OpenSchema&)>;

  // Throws std::invalid_argument if what --ref names cannot be read. The options must outlive it. The
  // project's lock says what the cache may give.
  explicit SchemaFiles(const SchemaOptions& options, const Path& project = project_folder(real_path(".")))
      : store_(options), cache_(project), references_(options, store_, cache_) {}

  // Does the work with the schema that "FILE[#FRAGMENT]" or "URL[#FRAGMENT]" names. The result says why that
  // could not be read, or what UnusableSchema the work threw. It also borrows from `argument`.
  Result use(const std::string& argument, const Work& work);
  // The same for an absolute URI, which is followed as a reference is. The result borrows from `shown`.
  Result use_uri(const std::string& uri, std::string_view shown, const Work& work);

  // Of the files that it has read.
  std::vector<std::string> paths() { return store_.paths(); }
  Cache& cache() { return cache_; }
  References& references() { return references_; }
  const References& references() const { return references_; }

 private:
  Result use_file(const SchemaFile& file, const std::string& fragment, std::string_view shown,
                  const Work& work);

  SchemaStore store_;
  Cache cache_;
  References references_;
};

}  // namespace assay::cli
