// Test cases in the official suite's formats. Schemas and data are kept as JSON text, with exact numbers.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/options.h"

namespace assay::suite {

using Registry = decltype(Options::registry);

inline constexpr Dialect all_dialects[] = {Dialect::draft3, Dialect::draft4,       Dialect::draft6,
                                           Dialect::draft7, Dialect::draft2019_09, Dialect::draft2020_12,
                                           Dialect::v1};

// The official suite's name for a dialect: "draft7", "draft2020-12", "v1".
std::string folder_name(Dialect dialect);

// The dialects with those names, with or without "draft", in the order given; all if there is no name.
// Throws std::invalid_argument for any other name.
std::vector<Dialect> chosen_dialects(const std::vector<std::string>& names);

enum class Group { required, optional, format, proposals, annotations, output };

std::string_view to_string(Group group);
std::string_view to_string(Formats formats);
// Throws std::invalid_argument for a name other than "annotate", "assert" and "ajv".
Formats parse_formats(std::string_view name);

// All the annotations that one keyword must give one instance location.
struct Assertion {
  std::string location;
  std::string keyword;
  std::string expected;  // an object of values by schema location
};

// A schema that the output must satisfy.
struct OutputCheck {
  std::string format;  // "basic", "list", ...
  std::string schema;
};

struct Test {
  std::string description;
  std::string data;
  std::optional<bool> valid = std::nullopt;
  std::vector<Assertion> assertions = {};
  std::vector<OutputCheck> outputs = {};
};

struct Case {
  std::string file;  // relative to the folder that was loaded
  std::string description;
  std::string schema;
  Dialect dialect = Dialect::draft2020_12;
  Group group = Group::required;
  std::optional<Formats> formats;            // not set where the dialect's default holds
  std::shared_ptr<const Registry> registry;  // may be null
  std::vector<Test> tests;
  std::string pointer = {};  // JSON Pointer to the case in its file
};

// The options under which assay compiles a case's schema.
Options options_for(const Case& test_case);

struct Suite {
  std::vector<Case> cases;           // in order of file name
  std::vector<std::string> ignored;  // JSON files that hold neither tests nor a schema
};

// The JSON files that are named, or below the folders that are, by file name or by path in the folder.
Registry load_schemas(const std::vector<std::string>& paths);

// Loads one file, or every JSON file below a folder. A case's dialect is that of its folder ("draft7"), else
// of its `$schema`, else `fallback`. Throws std::runtime_error, naming the file, if a test is unreadable.
// If the schema is optional, a case that leaves it out has an empty one, for the caller to fill in.
Suite load_suite(const std::filesystem::path& path, Dialect fallback = Dialect::draft2020_12,
                 Registry schemas = {}, bool schema_is_optional = false);

}  // namespace assay::suite
