// A repository's .assay.yaml. config.schema.json describes it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "assay/json.h"
#include "cli/inputs/formats.h"
#include "cli/inputs/paths.h"
#include "cli/scan/glob.h"

namespace assay::cli {

std::string_view config_schema();

struct ConfigRule {
  Globs files;
  std::string schema;         // an absolute URI; empty if the rule only sets the format
  std::optional<Value> when;  // an object
  std::optional<InputFormat> format;

  // Whether a document has the values that `when` asks for.
  bool applies_to(Value document) const;
};

struct Config {
  Path path;  // absolute; empty if there is no file
  std::vector<ConfigRule> rules;
  Globs excluded;
  std::optional<std::vector<std::string>> catalogs;  // absolute URIs
  std::vector<std::string> hosts;
  std::vector<std::pair<std::string, std::string>> options;  // such as "--formats" and "assert"
  std::optional<json::Document> document;                    // which the rules refer to
};

// If the file is wrong, this prints its errors and throws std::invalid_argument.
Config read_config(const std::string& path);

}  // namespace assay::cli
