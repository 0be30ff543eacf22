// Which schema a document gets. The first of these decides:
//
//   1. an entry of the configuration whose `files` match, and whose `when` holds if it has one
//   2. what the file says: a `$schema` member, or a comment that editors read
//   3. a catalog
//
// Most of that follows from the path. `FileChoices` holds what does not, and settles it for each document.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/inputs/document.h"
#include "cli/inputs/references.h"
#include "cli/options.h"
#include "cli/scan/catalog.h"
#include "cli/scan/config.h"

namespace assay::cli {

struct Choice {
  enum class Kind : std::uint8_t {
    none,
    schema,
    preflight,   // the document is a schema itself
    unreadable,  // its content would decide, and it is malformed or past a limit
  };
  enum class Source : std::uint8_t { config, file, local_catalog, fetched_catalog };

  Kind kind = Kind::none;
  Source source = Source::file;
  std::string schema = {};  // an absolute URI, with its fragment
  std::string why = {};
  bool is_surprise = false;  // there is no schema where the user would expect one, so the run says so

  bool operator==(const Choice&) const = default;
};

// What the choices depend on, besides the files.
struct ChoiceContext {
  const Config& config;
  const std::vector<Catalog>& catalogs;
  const SchemaOptions& options;
  const References& references;
  // Catalogs see a file's path from here on, so that it does not matter where a repository is checked out.
  std::string project;  // ends with a slash
};

struct FoundFile {
  std::string path;       // as it is shown
  std::string absolute;   // its folder's part is real
  bool is_named = false;  // on the command line
  bool is_link = false;
};

class FileChoices {
 public:
  // Reads the file only if its path does not decide. The configuration must outlive this.
  FileChoices(const FoundFile& file, const ChoiceContext& context);

  // Those of all its documents, each once. It is empty for a file that nothing takes for data, such as source
  // code.
  const std::vector<Choice>& all() const { return all_; }
  Choice choose(const Document& document) const;

  InputFormat format() const { return format_.value_or(InputFormat::json); }
  // Whether the configuration set the format, so that the schema cannot change it.
  bool has_fixed_format() const { return has_fixed_format_; }
  // If the file is a schema, its `$id`, or nothing.
  const std::string& id() const { return id_; }

 private:
  void match_rules(const PathNames& names, const Config& config);
  void match_catalogs(std::string_view absolute, const ChoiceContext& context);
  void read(const std::string& path, const SchemaOptions& options);
  void read_comments(std::string_view text);
  bool guess_format(std::string_view text);
  void add(Choice choice);
  bool is_export() const { return format_ == InputFormat::jsonl || format_ == InputFormat::concatenated; }

  // `root` is nothing if the document is malformed.
  Choice choose(const std::optional<Value>& root, std::size_t line) const;
  Choice declared(std::string_view written, std::string why) const;

  std::string uri_;
  std::string id_;
  std::optional<InputFormat> format_;
  bool has_fixed_format_ = false;
  bool is_wanted_;            // the user, a rule or a catalog asks for it, whatever its extension
  bool is_doubtful_ = false;  // only a catalog does, and the extension is not that of data
  std::vector<std::pair<const ConfigRule*, Choice>> conditional_;
  std::optional<Choice> by_rule_;
  std::vector<std::pair<std::size_t, Choice>> by_comment_;  // with the lines from which they hold
  Choice by_catalog_{.why = "nothing names one"};
  std::vector<Choice> all_;
};

}  // namespace assay::cli
