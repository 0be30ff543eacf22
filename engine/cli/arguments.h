// What the command line asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "assay/bundle.h"
#include "assay/options.h"
#include "assay/report.h"
#include "cli/inputs/formats.h"

namespace assay::cli {

enum class Command : std::uint8_t { validate, check, bundle };
enum class Style : std::uint8_t { text, json, standard, sarif, junit, github };

struct Arguments {
  Command command = Command::validate;
  std::vector<std::string> schemas;  // exactly one, unless the command is `check`
  std::vector<std::string> inputs;
  std::optional<InputFormat> input_format;

  Options options;
  std::vector<std::string> refs;
  bool file_references = true;
  bool has_profile = false;
  bool allow_empty_schema = false;
  BundleOptions bundle;
  bool meta = false;
  bool plan = false;
  // Aliases may make a YAML file this many times as large.
  std::uint64_t alias_growth = 100;
  bool yaml_1_1 = false;

  Style style = Style::text;
  ExplainOptions explain{.annotations = false};  // `output` is set if the style is `standard`
  bool quiet = false;
  unsigned jobs = 1;
};

// Gives an exit status instead if there is nothing left to do, as after --help or wrong usage.
std::variant<Arguments, int> parse_arguments(int argc, const char* const* argv);

}  // namespace assay::cli
