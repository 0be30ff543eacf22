// What `assay scan` and `assay fetch` share: finding a project's files, choosing their schemas, and loading
// each of those once.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "cli/inputs/schema_files.h"
#include "cli/options.h"
#include "cli/scan/catalog.h"
#include "cli/scan/choices.h"
#include "cli/scan/config.h"
#include "cli/scan/download.h"

namespace assay::cli {

struct SurveyOptions {
  std::vector<std::string> paths;
  std::string config;
  std::vector<std::string> catalogs;
  std::vector<std::string> excluded;
  bool no_ignore = false;
  bool allow_empty_schema = false;
  bool fetch = false;
  bool update = false;
  unsigned jobs = 1;
  SchemaOptions schemas;
};

// All but --fetch. Declare them last, as `add_schema_options` says.
void add_survey_options(CommandLine& line, SurveyOptions& options);

// Reads the project's configuration, if it has one, and applies its options where the command line is silent,
// except for those that the command lacks.
Config apply_config(CommandLine& line, const SurveyOptions& options,
                    std::span<const std::string_view> lacked = {});

struct SurveyedFile : FoundFile {
  std::optional<Refusal> refusal = std::nullopt;      // if it cannot be listed or is no file
  std::optional<FileChoices> choices = std::nullopt;  // otherwise
};

struct SurveyedSchema {
  std::string shown;
  bool is_confined = true;  // only a checked file or a fetched catalog asks for it
  bool is_used = false;     // by documents; otherwise it is only preflighted

  Result result;                       // says why it is not valid
  bool lacks_document = false;         // it, or one that it refers to, could not be had
  std::optional<LoadedSchema> loaded;  // if it is valid and used
  std::vector<std::string> unchecked_formats;
  bool is_meta_schema = false;
};

class Survey {
 public:
  // Lists the files and chooses their schemas. The options must outlive it.
  Survey(const SurveyOptions& options, Config config);

  // Compiles the schemas, on all cores. If fetching, this downloads them, writes the lock and says what it
  // did.
  std::string load_schemas();

  // The data files, and the inputs that cannot be read.
  const std::vector<SurveyedFile>& files() const { return files_; }
  const std::map<std::string, SurveyedSchema>& schemas() const { return schemas_; }
  // The schema of a choice, or for a file that is a schema, the file.
  const SurveyedSchema& schema_of(const SurveyedFile& file, const Choice& choice) const;
  // How that schema is shown: a file by its path.
  std::string show(const Choice& choice) const;
  // For a file that has turned out to be a schema only now, under a meta-schema that is not official.
  Result preflight(const SurveyedFile& file);
  // Whether SchemaStore's catalog would be used, had it been fetched.
  bool lacks_catalog() const { return lacks_catalog_; }

 private:
  void start_fetching();
  void read_catalog(const std::string& uri, bool is_default);
  void read_catalogs();
  std::vector<SurveyedFile> list_files() const;
  void add_input(const std::string& path, std::vector<SurveyedFile>& files) const;
  void choose_schemas();
  std::string uri_of(const Choice& choice) const;
  std::string key_of(const SurveyedFile& file, const Choice& choice) const;
  void load(const std::string& uri, SurveyedSchema& schema);

  const SurveyOptions& options_;
  Config config_;
  Path project_;
  Downloader downloader_;
  SchemaFiles schema_files_;
  std::vector<Catalog> catalogs_;
  bool lacks_catalog_ = false;
  std::vector<SurveyedFile> files_;
  std::map<std::string, SurveyedSchema> schemas_;  // by URI
};

}  // namespace assay::cli
