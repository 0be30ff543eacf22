#include "cli/arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <thread>

#include "assay/assay.h"
#include "cli/console.h"

namespace assay::cli {
namespace {

constexpr const char* help_footer = R"(Examples:
  assay validate schema.json config.yaml
  assay validate workflow.schema.json .github/workflows --output github
  assay validate 'api.json#/$defs/Order' export.jsonl
  zcat export.jsonl.gz | assay validate order.json --input-format jsonl
  assay validate order.json --ref https://example.com/schemas/=schemas orders
  assay check --meta schemas
  assay bundle order.json > order.bundle.json

Exit status, the highest that applies:
  0 all valid   1 a document is invalid   2 wrong usage, unreadable or malformed input
  3 unusable schema   4 undecided, because of a limit)";

void restrict_to(CLI::Option& option, const std::vector<std::string>& names) {
  std::string shown;
  for (const std::string& name : names) shown.append(shown.empty() ? "" : "|").append(name);
  option.check(CLI::IsMember(names).description(""))->type_name(shown);
}

// An option whose value is one of a few names.
template <class Choice, class Take>
void add_choice(CLI::App& command, const std::string& flag, const std::string& help,
                const std::vector<std::pair<std::string, Choice>>& choices, Take take) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  const auto look_up = [choices, take](const std::string& name) {
    for (const auto& choice : choices) {
      if (choice.first == name) take(choice.second);
    }
  };
  restrict_to(*command.add_option_function<std::string>(flag, look_up, help), names);
}

template <class Take>
void add_count(CLI::App& command, const std::string& flag, const std::string& help, const std::string& group,
               Take take) {
  const auto convert = [flag, take](const std::string& digits) {
    if (digits.empty() || digits.size() > 18 || digits.find_first_not_of("0123456789") != std::string::npos) {
      throw CLI::ValidationError(flag, "takes a whole number of up to 18 digits, not " + digits);
    }
    take(std::stoull(digits));
  };
  command.add_option_function<std::string>(flag, convert, help)->type_name("N")->group(group);
}

void add_limits(CLI::App& command, Arguments& arguments) {
  const auto add = [&command](const std::string& name, auto& limit, const std::string& help) {
    add_count(command, "--max-" + name, help, "Limits", [&limit](std::uint64_t count) {
      limit = static_cast<std::remove_reference_t<decltype(limit)>>(count);
    });
  };
  Limits& limits = arguments.options.limits;
  add("pattern-length", limits.pattern_length, "Characters in a pattern");
  add("schema-depth", limits.schema_depth, "Nesting of a schema");
  add("subschemas", limits.subschemas, "Subschemas in all");
  add("document-depth", limits.document_depth, "Nesting of a document");
  add("document-size", limits.document_size, "Bytes in a document or a JSON Lines row");
  add("errors", limits.errors, "Errors shown for each document");
  add("report-size", limits.report_size, "Bytes, roughly, of errors and annotations for each document");
  add("work", limits.work, "Steps for each byte of schema and document");
  add("deadline", limits.deadline, "Milliseconds for one compilation or validation; 0 means none");
  add("stack", limits.stack, "Bytes of stack for deeply nested work");
  add("alias-growth", arguments.alias_growth, "How many times as large aliases may make a YAML file");
}

void add_schema_options(CLI::App& command, Arguments& arguments) {
  // CLI11 applies options in the order of their definition, so the others override the profile.
  using Preset = Options (*)();
  add_choice<Preset>(command, "--profile", "Preset for untrusted MCP schemas, or for A2UI",
                     {{"mcp", Options::mcp}, {"a2ui", Options::a2ui}}, [&arguments](Preset preset) {
                       arguments.options = preset();
                       arguments.has_profile = true;
                       arguments.file_references = preset != Options::mcp;
                     });
  Options& options = arguments.options;
  command.add_option("--dialect", options.dialect, "For a schema without $schema; 2020-12 by default")
      ->type_name("3|4|6|7|2019-09|2020-12|v1|openapi-3.0|openapi-3.1|URI");
  add_choice<Formats>(command, "--formats", "Whether `format` can fail a document",
                      {{"annotate", Formats::annotate}, {"assert", Formats::assert}, {"ajv", Formats::ajv}},
                      [&options](Formats formats) { options.formats = formats; });
  add_choice<Direction>(command, "--direction",
                        "Bars readOnly properties from requests, writeOnly from responses",
                        {{"request", Direction::request}, {"response", Direction::response}},
                        [&options](Direction direction) { options.direction = direction; });
  command.add_option("--ref", arguments.refs, "Supplies documents that the schema refers to; repeatable")
      ->type_name("[NAME=]FILE|[URI-PREFIX=]FOLDER")
      ->allow_extra_args(false);
  command.add_option("--root", options.root, "The file or --ref name in which the schema's #/... resolve")
      ->type_name("NAME");
  command.add_flag("--match-basename", options.match_basename, "Also find a --ref by its last path segment");
  restrict_to(*command.add_option("--regex", options.regex, "The engine that matches patterns"),
              {"auto", "re2", "pcre2", "std", "ecma"});
  command.add_flag("--property-dependencies", options.property_dependencies,
                   "Switches on v1's proposed keyword propertyDependencies");
  add_choice<bool>(command, "--yaml",
                   "For YAML without a %YAML directive; in 1.1, `no` is false and 0644 is octal",
                   {{"1.1", true}, {"1.2", false}}, [&arguments](bool old) { arguments.yaml_1_1 = old; });
  add_limits(command, arguments);
}

void add_output_options(CLI::App& command, Arguments& arguments, bool standard_formats) {
  using Output = std::pair<Style, std::optional<OutputFormat>>;
  std::vector<std::pair<std::string, Output>> outputs = {{"text", {Style::text, {}}},
                                                         {"json", {Style::json, {}}},
                                                         {"sarif", {Style::sarif, {}}},
                                                         {"junit", {Style::junit, {}}},
                                                         {"github", {Style::github, {}}}};
  if (standard_formats) {
    outputs.insert(outputs.end(), {{"flag", {Style::standard, OutputFormat::flag}},
                                   {"basic", {Style::standard, OutputFormat::basic}},
                                   {"detailed", {Style::standard, OutputFormat::detailed}},
                                   {"verbose", {Style::standard, OutputFormat::verbose}},
                                   {"list", {Style::standard, OutputFormat::list}},
                                   {"hierarchical", {Style::standard, OutputFormat::hierarchical}}});
  }
  add_choice(command, "-o,--output", "The form of the results; text by default", outputs,
             [&arguments](const Output& output) {
               arguments.style = output.first;
               arguments.explain.output = output.second;
               arguments.explain.annotations =
                   output.second.value_or(OutputFormat::flag) != OutputFormat::flag;
             });
  command.add_flag("-q,--quiet", arguments.quiet, "Prints no results; the exit status tells");
}

CLI::App& add_command(CLI::App& app, Arguments& arguments, Command command, const std::string& name,
                      const std::string& help) {
  CLI::App& added = *app.add_subcommand(name, help);
  added.callback([&arguments, command] { arguments.command = command; });
  if (command != Command::check) {
    added
        .add_option_function<std::string>(
            "SCHEMA", [&arguments](const std::string& schema) { arguments.schemas = {schema}; },
            "A JSON or YAML file, with #FRAGMENT for an entry point inside it")
        ->type_name("")
        ->required();
  }
  add_schema_options(added, arguments);
  return added;
}

void add_commands(CLI::App& app, Arguments& arguments) {
  CLI::App& validate = add_command(app, arguments, Command::validate, "validate", "Validates documents");
  validate.add_option("INPUT", arguments.inputs, "Files, folders, or - for standard input (the default)")
      ->type_name("");
  add_choice<InputFormat>(validate, "--input-format", "Overrides the file extension",
                          {{"json", InputFormat::json},
                           {"jsonc", InputFormat::jsonc},
                           {"json5", InputFormat::json5},
                           {"jsonl", InputFormat::jsonl},
                           {"ndjson", InputFormat::jsonl},
                           {"yaml", InputFormat::yaml},
                           {"toml", InputFormat::toml}},
                          [&arguments](InputFormat format) { arguments.input_format = format; });
  add_output_options(validate, arguments, true);
  validate.add_flag("--all-errors", arguments.explain.all_errors, "Shows every branch of a failed union");
  validate.add_flag("--allow-empty-schema", arguments.allow_empty_schema,
                    "Accepts a schema that can reject nothing");
  const auto set_jobs = [&arguments](std::uint64_t jobs) {
    if (jobs < 1 || jobs > 1024) throw CLI::ValidationError("--jobs", "must be from 1 to 1024");
    arguments.jobs = static_cast<unsigned>(jobs);
  };
  add_count(validate, "-j,--jobs", "Worker threads; one for each core by default", "Options", set_jobs);

  CLI::App& check = add_command(app, arguments, Command::check, "check", "Checks that schemas are usable");
  check.add_option("SCHEMA", arguments.schemas, "JSON or YAML files, or folders")->type_name("")->required();
  check.add_flag("--meta", arguments.meta, "Also validates each schema against its meta-schema");
  add_output_options(check, arguments, false);
  check.add_flag("--plan", arguments.plan, "Prints the checks that one schema is compiled to")
      ->excludes("--meta", "--output", "--quiet");
  add_count(check, "-j,--jobs", "Accepted as for validate; schemas are checked on one thread", "Options",
            set_jobs);

  add_command(app, arguments, Command::bundle, "bundle", "Prints a schema and all it refers to as one")
      .add_flag("--local-refs", arguments.bundle.local_refs, "Writes every reference as #/...");
}

}  // namespace

std::variant<Arguments, int> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  arguments.jobs = std::max(1U, std::thread::hardware_concurrency());
  CLI::App app("An exact and fast JSON Schema validator.", "assay");
  app.footer(help_footer);
  app.set_version_flag("--version", "assay " + std::string(version()));
  app.require_subcommand(1);
  add_commands(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    app.exit(request, answer);
    write_output(answer.str());
    return 0;
  } catch (const CLI::ParseError& error) {
    complain(app.get_subcommands().empty() ? "expected a command: validate, check or bundle" : error.what());
    write_error("Run `assay --help` or `assay COMMAND --help` for the options and examples.\n");
    return 2;
  }
  return arguments;
}

}  // namespace assay::cli
