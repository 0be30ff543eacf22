// The options that commands share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "assay/options.h"
#include "assay/report.h"
#include "cli/command.h"
#include "cli/inputs/conversion.h"
#include "cli/inputs/formats.h"

namespace assay::cli {

// How schemas are found, read and compiled, and the limits on them and on documents.
struct SchemaOptions {
  Options library;
  std::vector<std::string> refs;
  bool has_profile = false;
  bool file_references = true;       // whether a reference may lead to a file that `refs` does not supply
  std::uint64_t alias_growth = 100;  // aliases may make a YAML file this many times as large
  bool yaml_1_1 = false;

  ReadOptions reading() const { return {library.limits.document_depth, alias_growth, yaml_1_1}; }
};

enum class Style : std::uint8_t { text, json, standard, sarif, junit, github };
enum class Subject : std::uint8_t { documents, schemas, lint, tests };

struct OutputOptions {
  Style style = Style::text;
  bool quiet = false;
  bool summary = false;
  bool fail_fast = false;
  bool only_failures = false;
  ExplainOptions explain = {};  // `output` is set if the style is `standard`
};

// The schema that a command works on, as FILE[#FRAGMENT].
void add_schema_argument(CommandLine& line, std::string& schema);
// Declare these last, since they have headings of their own in the help.
void add_schema_options(CommandLine& line, SchemaOptions& options);
// Only documents have the specification's formats and --all-errors.
void add_output_options(CommandLine& line, OutputOptions& options, Subject subject);
void add_input_format_option(CommandLine& line, std::optional<InputFormat>& format);
// Also sets `jobs` to the number of cores.
void add_jobs_option(CommandLine& line, unsigned& jobs);

}  // namespace assay::cli
