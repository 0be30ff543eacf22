#include "cli/options.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <thread>
#include <type_traits>
#include <utility>

#include "cli/result.h"

namespace assay::cli {
namespace {

void add_limits(CommandLine& line, SchemaOptions& options) {
  const auto add = [&line](std::string_view name, auto& limit, const std::string& help) {
    using Limit = std::remove_reference_t<decltype(limit)>;
    line.count(
        limit_flag(name), [&limit](std::uint64_t count) { limit = static_cast<Limit>(count); }, help);
  };
  line.heading("Limits");
  Limits& limits = options.library.limits;
  add("pattern_length", limits.pattern_length, "Characters in a pattern");
  add("schema_depth", limits.schema_depth, "Nesting of a schema");
  add("subschemas", limits.subschemas, "Subschemas in all");
  add("document_depth", limits.document_depth, "Nesting of a document");
  add("document_size", limits.document_size, "Bytes in a document or a JSON Lines row");
  add("errors", limits.errors, "Errors shown for each document");
  add("report_size", limits.report_size, "Bytes, roughly, of errors and annotations for each document");
  add("work", limits.work, "Steps for each byte of schema and document");
  add("deadline", limits.deadline, "Milliseconds for one compilation or validation; 0 means none");
  add("stack", limits.stack, "Bytes of stack for deeply nested work");
  add("alias_growth", options.alias_growth, "How many times as large aliases may make a YAML file");
}

// It comes first, so that the other options override it.
void add_profile(CommandLine& line, SchemaOptions& options) {
  using Preset = Options (*)();
  const auto take = [&options](Preset preset) {
    options.library = preset();
    options.has_profile = true;
    options.file_references = preset != Options::mcp;
  };
  line.choice<Preset>("--profile", {{"mcp", Options::mcp}, {"a2ui", Options::a2ui}}, take,
                      "Preset for untrusted MCP schemas, or for A2UI");
}

template <class Field>
auto assign_to(Field& field) {
  return [&field](const auto& value) { field = value; };
}

}  // namespace

void add_schema_argument(CommandLine& line, std::string& schema) {
  line.argument("SCHEMA", schema, "A JSON or YAML file, with #FRAGMENT for an entry point inside it");
}

void add_schema_options(CommandLine& line, SchemaOptions& options) {
  Options& library = options.library;
  line.heading("Schemas");
  add_profile(line, options);
  line.text("--dialect", "3|4|6|7|2019-09|2020-12|v1|openapi-3.0|openapi-3.1|URI", library.dialect,
            "For a schema without $schema; 2020-12 by default");
  line.choice<Formats>("--formats",
                       {{"annotate", Formats::annotate}, {"assert", Formats::assert}, {"ajv", Formats::ajv}},
                       assign_to(library.formats), "Whether `format` can fail a document");
  line.choice<Direction>("--direction", {{"request", Direction::request}, {"response", Direction::response}},
                         assign_to(library.direction),
                         "Bars readOnly properties from requests, writeOnly from responses");
  line.repeated("--ref", "[NAME=]FILE|[URI-PREFIX=]FOLDER", options.refs,
                "Supplies documents that the schema refers to; repeatable");
  line.text("--root", "NAME", library.root, "The file or --ref name in which the schema's #/... resolve");
  line.flag("--match-basename", library.match_basename, "Also find a --ref by its last path segment");
  line.choice<const char*>(
      "--regex", {{"auto", "auto"}, {"re2", "re2"}, {"pcre2", "pcre2"}, {"std", "std"}, {"ecma", "ecma"}},
      assign_to(library.regex), "The engine that matches patterns");
  line.flag("--property-dependencies", library.property_dependencies,
            "Switches on v1's proposed keyword propertyDependencies");
  line.choice<bool>("--yaml", {{"1.1", true}, {"1.2", false}}, assign_to(options.yaml_1_1),
                    "For YAML without a %YAML directive; in 1.1, `no` is false and 0644 is octal");
  add_limits(line, options);
}

void add_output_options(CommandLine& line, OutputOptions& options, Subject subject) {
  using Form = std::pair<Style, std::optional<OutputFormat>>;
  std::vector<std::pair<std::string, Form>> forms = {{"text", {Style::text, {}}},
                                                     {"json", {Style::json, {}}},
                                                     {"sarif", {Style::sarif, {}}},
                                                     {"junit", {Style::junit, {}}},
                                                     {"github", {Style::github, {}}}};
  if (subject == Subject::documents) {
    forms.insert(forms.end(), {{"flag", {Style::standard, OutputFormat::flag}},
                               {"basic", {Style::standard, OutputFormat::basic}},
                               {"detailed", {Style::standard, OutputFormat::detailed}},
                               {"verbose", {Style::standard, OutputFormat::verbose}},
                               {"list", {Style::standard, OutputFormat::list}},
                               {"hierarchical", {Style::standard, OutputFormat::hierarchical}}});
  }
  const auto take = [&options](const Form& form) {
    options.style = form.first;
    options.explain.output = form.second;
  };
  line.choice("-o,--output", forms, take, "The form of the results; text by default");
  line.flag("-q,--quiet", options.quiet, "Prints no results; the exit status tells");
  if (subject == Subject::documents || subject == Subject::tests)
    line.flag("--hide-values", options.explain.hide_values, "Keeps the documents' values out of the results");
  if (subject == Subject::documents) {
    line.flag("--all-errors", options.explain.all_errors, "Shows every branch of a failed union");
    line.flag("--only-failures", options.only_failures, "Leaves valid documents out of the results");
    line.flag("--fail-fast", options.fail_fast, "Stops at the first document that is not valid");
    line.flag("--summary", options.summary,
              "Groups the errors by their place in the schema, as text or json");
    line.exclude("--summary", {"--quiet", "--fail-fast"});
  }
}

void add_input_format_option(CommandLine& line, std::optional<InputFormat>& format) {
  line.choice<InputFormat>(
      "--input-format",
      {{"json", InputFormat::json},
       {"jsonc", InputFormat::jsonc},
       {"json5", InputFormat::json5},
       {"jsonl", InputFormat::jsonl},
       {"ndjson", InputFormat::jsonl},
       {"concatenated", InputFormat::concatenated},
       {"yaml", InputFormat::yaml},
       {"toml", InputFormat::toml}},
      [&format](InputFormat chosen) { format = chosen; }, "Overrides the file extension");
}

void add_jobs_option(CommandLine& line, unsigned& jobs) {
  jobs = std::max(1U, std::thread::hardware_concurrency());
  const auto take = [&jobs](std::uint64_t count) {
    if (count < 1 || count > 1024) throw std::invalid_argument("must be from 1 to 1024");
    jobs = static_cast<unsigned>(count);
  };
  line.count("-j,--jobs", take, "Worker threads; one for each core by default");
}

}  // namespace assay::cli
