// `assay fill`: documents with the defaults that they lack. They go to standard output, and whatever is wrong
// with them to standard error.
#include <optional>

#include "assay/assay.h"
#include "cli/command.h"
#include "cli/inputs/batches.h"
#include "cli/inputs/checker.h"
#include "cli/inputs/schema_files.h"
#include "cli/options.h"
#include "cli/outputs/console.h"
#include "cli/outputs/output.h"
#include "support/text.h"

namespace assay::cli {
namespace {

class Fill : public Command {
 public:
  explicit Fill(CommandLine& line) {
    add_schema_argument(line, schema_);
    line.arguments("FILE", files_, "Files, or - for standard input (the default)");
    add_input_format_option(line, format_);
    line.flag("--patch", as_patch_, "Prints a JSON Patch for each document instead");
    line.flag("--hide-values", explain_.hide_values, "Keeps the documents' values out of errors");
    add_schema_options(line, options_);
    line.examples(
        {"assay fill schema.json config.json > full.json", "assay fill schema.json config.yaml --patch"});
  }

  int run() override {
    SchemaFiles files(options_);
    const Result result = files.use(schema_, [&](const OpenSchema& schema) { loaded_ = schema.load(); });
    if (!loaded_) return reject_schema({}, result);
    // Such a schema may still have defaults, so only the plain mistake is refused.
    if (loaded_->schema.checks_nothing() && !loaded_->schema.entry_points().empty()) {
      return reject_schema({}, refuse_empty_schema(result.file, loaded_->schema, "").result(result.file));
    }
    note_unchecked_formats(loaded_->schema.unchecked_formats(), options_, {});
    hides_ = explain_.hide_values || loaded_->schema.has_secrets();
    if (files_.empty()) files_.emplace_back(standard_input);
    for (const std::string& path : files_) {
      InputFormat format = format_.value_or(format_of(path).value_or(InputFormat::json));
      if (format == InputFormat::json && loaded_->allows_comments && !format_) format = InputFormat::jsonc;
      read_documents(
          path, format, options_, [this](const Document& document) { fill(document); },
          [this](const Result& refused) { tell(hides_ ? without_source(refused) : refused); });
      write_output(std::exchange(out_, {}));
    }
    return exit_status(totals_.worst());
  }

 private:
  void fill(const Document& document) {
    Filled filled =
        loaded_->schema.fill(Input(document.json).written_in(written_bytes(*loaded_, document)), explain_);
    if (!filled.text.empty()) {
      out_ += without_byte_order_mark(as_patch_ ? filled.patch : filled.text);
      if (!out_.ends_with('\n')) out_ += '\n';
      if (out_.size() > buffer_bytes) write_output(std::exchange(out_, {}));
    }
    // The library has not seen comments or overridden merges.
    if (hides_ && document.conversion != nullptr) filled.report.holds_secrets = true;
    tell(document.describe(std::move(filled.report)));
  }

  void tell(const Result& result) {
    totals_.add(result.status);
    if (result.status != Status::valid) print_to_error(result);
  }

  static constexpr std::size_t buffer_bytes = std::size_t{256} << 10;

  std::string schema_;
  std::vector<std::string> files_;
  std::optional<InputFormat> format_;
  bool as_patch_ = false;
  ExplainOptions explain_;
  SchemaOptions options_;

  std::optional<LoadedSchema> loaded_;
  bool hides_ = false;
  std::string out_;
  Totals totals_;
};

}  // namespace

extern const CommandEntry fill_command{"fill", "Prints documents with the defaults that they lack",
                                       make_command<Fill>};

}  // namespace assay::cli
