// `assay validate`. Each worker takes the next batch, validates it and hands the results to the output.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

#include "cli/command.h"
#include "cli/inputs/batches.h"
#include "cli/inputs/checker.h"
#include "cli/inputs/schema_files.h"
#include "cli/options.h"
#include "cli/outputs/console.h"
#include "cli/outputs/output.h"

namespace assay::cli {
namespace {

struct ValidateOptions {
  std::string schema;
  std::vector<std::string> inputs;
  InputOptions input;
  std::optional<std::string> valid_to;
  std::optional<std::string> invalid_to;
  bool allow_empty_schema = false;
  unsigned jobs = 1;
  SchemaOptions schemas;
  OutputOptions output;
};

class Worker {
 public:
  Worker(const ValidateOptions& options, const LoadedSchema& schema, Output& output)
      : options_(options), checker_(schema, options.schemas, options.output), part_(output) {
    visitor_.visit = [this](const Document& document) { check(document); };
    visitor_.refuse = [this](const Result& refused) { part_.add(checker_.refuse(refused)); };
    // The specification's formats say more of a valid document than its outcome.
    if (!output.shows_valid() || options.output.style != Style::standard) visitor_.sieve = checker_.sieve();
    if (!output.shows_valid()) visitor_.pass = [this](std::string_view row) { part_.add_valid(row); };
  }
  Worker(const Worker&) = delete;

  void validate(const Batch& batch) {
    is_format_assumed_ = batch.kind == Batch::Kind::file && !options_.input.format && !format_of(*batch.path);
    part_.start(batch.number);
    read_batch(batch, options_.input, options_.schemas, visitor_);
    part_.add_unchecked(batch.unchecked, batch.ends_unchecked);
    part_.finish();
  }

 private:
  void check(const Document& document) {
    Report report = checker_.judge(document);
    if (!is_format_assumed_ || report.outcome != Outcome::malformed)
      return part_.add(document, std::move(report));
    Result result = document.describe(std::move(report));
    std::string& message = result.findings.front().error.message;
    if (message.find("--input-format") == std::string::npos) {
      message += " (read as JSON; --input-format chooses another format)";
    }
    part_.add(result);
  }

  const ValidateOptions& options_;
  Checker checker_;
  Output::Part part_;
  Visitor visitor_;
  bool is_format_assumed_ = false;
};

// Does the work on this thread and up to `jobs - 1` others. Each starts the next only once it has a batch
// and more may follow, so that one small file costs no thread.
void validate_batches(unsigned jobs, const ValidateOptions& options, const LoadedSchema& schema,
                      Batches& batches, Output& output) {
  std::thread helper;
  try {
    Worker worker(options, schema, output);
    for (Batch batch; batches.next(batch);) {
      if (jobs > 1 && batch.more && !helper.joinable()) {
        try {
          helper = std::thread([&, jobs] { validate_batches(jobs - 1, options, schema, batches, output); });
        } catch (const std::system_error&) {
          jobs = 1;  // the system has no more threads to give, and the work needs none
        }
      }
      worker.validate(batch);
    }
  } catch (const std::exception& error) {
    fail(error);
  }
  if (helper.joinable()) helper.join();
}

bool can_be_read(const ListedFile& input) {
  return !input.refusal && (input.path == standard_input || access(input.path.c_str(), R_OK) == 0);
}

class Validate : public Command {
 public:
  explicit Validate(CommandLine& line) {
    add_schema_argument(line, options_.schema);
    line.arguments("INPUT", options_.inputs, "Files, folders, or - for standard input (the default)");
    add_input_format_option(line, options_.input.format);
    line.text("--each", "POINTER", options_.input.each,
              "Takes the items of the array there as the documents; '' is the root");
    add_output_options(line, options_.output, Subject::documents);
    line.text("--valid-to", "FILE", options_.valid_to, "Copies the valid rows there");
    line.text("--invalid-to", "FILE", options_.invalid_to, "Copies all the other rows there");
    line.exclude("--fail-fast", {"--valid-to", "--invalid-to"});
    line.flag("--allow-empty-schema", options_.allow_empty_schema,
              "Accepts a schema that can reject nothing");
    add_jobs_option(line, options_.jobs);
    add_schema_options(line, options_.schemas);
    line.examples({"assay validate schema.json config.yaml",
                   "assay validate workflow.schema.json .github/workflows --output github",
                   "assay validate 'api.json#/$defs/Order' export.jsonl",
                   "assay validate order.json export.json.gz --each /orders --summary",
                   "assay validate order.json export.jsonl -q --valid-to good.jsonl --invalid-to bad.jsonl",
                   "assay validate order.json --ref https://example.com/schemas/=schemas orders"});
  }

  int run() override {
    std::vector<ListedFile> inputs = list_inputs();
    check_usage(inputs);
    SchemaFiles files(options_.schemas);
    std::optional<LoadedSchema> loaded;
    const Result result =
        files.use(options_.schema, [&](const OpenSchema& schema) { loaded = schema.load(); });
    if (!loaded) return reject_schema(options_.output, result);
    if (!options_.allow_empty_schema && loaded->schema.checks_nothing()) {
      const Refusal refusal =
          refuse_empty_schema(result.file, loaded->schema, "the first argument must be the schema");
      return reject_schema(options_.output, refusal.result(result.file));
    }
    note_unchecked_formats(loaded->schema.unchecked_formats(), options_.schemas, options_.output);

    std::optional<Split> split;
    // A mistyped or misplaced input must not cost what the files hold.
    if (splits() && std::ranges::any_of(inputs, can_be_read)) {
      std::vector<std::string> kept = files.paths();
      for (const ListedFile& input : inputs) kept.push_back(input.path);
      split.emplace(options_.valid_to, options_.invalid_to, kept, !options_.output.quiet);
    }
    options_.input.allows_comments = loaded->allows_comments;
    options_.input.keeps_unchecked = split && options_.invalid_to;
    Batches batches(std::move(inputs), options_.input, options_.schemas.library.limits);
    Output output(options_.output, Subject::documents, split ? &*split : nullptr);
    validate_batches(options_.jobs, options_, *loaded, batches, output);
    return output.finish();
  }

 private:
  bool splits() const { return options_.valid_to || options_.invalid_to; }

  void check_usage(const std::vector<ListedFile>& inputs) const {
    check_summary_style(options_.output);
    const std::string pointer = options_.input.each.value_or("");
    if (!pointer.empty() && !pointer.starts_with('/')) {
      throw std::invalid_argument("--each takes a JSON Pointer, such as /items, or '' for the root");
    }
    for (const ListedFile& input : inputs) {
      if (!splits() || input.refusal || options_.input.has_rows(input.path)) continue;
      throw std::invalid_argument(
          fmt::format("{} has no rows to split; those are JSON Lines, concatenated JSON, or JSON with --each",
                      display_name(input.path)));
    }
  }

  std::vector<ListedFile> list_inputs() const {
    const FileFilter filter{
        [this](const std::string& path) { return options_.input.format || format_of(path); },
        "found no document: no file in this folder has the extension of JSON, YAML or TOML"};
    std::vector<ListedFile> files;
    for (const std::string& input : options_.inputs) {
      const std::vector<ListedFile> listed = list_files(input, filter);
      files.insert(files.end(), listed.begin(), listed.end());
    }
    if (files.empty()) {
      if (isatty(STDIN_FILENO) == 1)
        throw std::invalid_argument("name a file, a folder, or - for standard input");
      files.push_back({std::string(standard_input)});
    }
    const auto is_standard_input = [](const ListedFile& file) { return file.path == standard_input; };
    if (std::ranges::count_if(files, is_standard_input) + (options_.schema == standard_input) > 1) {
      throw std::invalid_argument("standard input can be read only once");
    }
    return files;
  }

  ValidateOptions options_;
};

}  // namespace

extern const CommandEntry validate_command{"validate", "Validates documents against one schema",
                                           make_command<Validate>};

}  // namespace assay::cli
