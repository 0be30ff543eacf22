// `assay validate`. Each worker takes the next batch, validates it and hands the results to the output.
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <thread>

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
  std::optional<InputFormat> input_format;
  bool allow_empty_schema = false;
  unsigned jobs = 1;
  SchemaOptions schemas;
  OutputOptions output;
};

class Worker {
 public:
  Worker(const ValidateOptions& options, const LoadedSchema& schema, Output& output)
      : options_(options),
        schema_(schema),
        checker_(schema, options.schemas, options.output),
        part_(output) {}

  void validate(const Batch& batch) {
    part_.start(batch.number);
    if (batch.refusal) {
      part_.add(batch.refusal->result(display_name(*batch.path)));
    } else if (batch.format == InputFormat::jsonl) {
      for_each_row(
          batch, options_.schemas.library.limits.document_size,
          [this](const Document& row) { part_.add(checker_.check(row)); },
          [this](const Result& refused) { part_.add(refused); });
    } else {
      validate_file(batch);
    }
    part_.finish();
  }

 private:
  void validate_file(const Batch& batch) {
    InputFormat format = batch.format.value_or(InputFormat::json);
    if (format == InputFormat::json && schema_.allows_comments && !options_.input_format) {
      format = InputFormat::jsonc;
    }
    std::size_t count = 0;
    const auto visit = [&](const Document& document) {
      Result result = checker_.check(document);
      result.ordinal = count++;
      if (result.status == Status::malformed && !batch.format && !result.findings.empty()) {
        result.findings[0].error.message += " (read as JSON; --input-format chooses another format)";
      }
      part_.add(result);
    };
    read_documents(*batch.path, format, options_.schemas, visit,
                   [this](const Result& refused) { part_.add(checker_.refuse(refused)); });
  }

  const ValidateOptions& options_;
  const LoadedSchema& schema_;
  Checker checker_;
  Output::Part part_;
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

class Validate : public Command {
 public:
  explicit Validate(CommandLine& line) {
    add_schema_argument(line, options_.schema);
    line.arguments("INPUT", options_.inputs, "Files, folders, or - for standard input (the default)");
    add_input_format_option(line, options_.input_format);
    add_output_options(line, options_.output, Subject::documents);
    line.flag("--allow-empty-schema", options_.allow_empty_schema,
              "Accepts a schema that can reject nothing");
    add_jobs_option(line, options_.jobs);
    add_schema_options(line, options_.schemas);
    line.examples({"assay validate schema.json config.yaml",
                   "assay validate workflow.schema.json .github/workflows --output github",
                   "assay validate 'api.json#/$defs/Order' export.jsonl",
                   "zcat export.jsonl.gz | assay validate order.json --input-format jsonl",
                   "assay validate order.json --ref https://example.com/schemas/=schemas orders"});
  }

  int run() override {
    Batches batches(list_inputs(), options_.input_format, options_.schemas.library.limits.document_size);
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

    Output output(options_.output, Subject::documents);
    validate_batches(options_.jobs, options_, *loaded, batches, output);
    return output.finish();
  }

 private:
  std::vector<ListedFile> list_inputs() const {
    const FileFilter filter{
        [this](const std::string& path) { return options_.input_format || format_of(path); },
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
