// `assay validate`. Each worker takes the next batch, validates it and hands the results to the output.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <system_error>
#include <thread>

#include "assay/assay.h"
#include "cli/batches.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/document.h"
#include "cli/output.h"
#include "cli/schema_files.h"
#include "support/text.h"

namespace assay::cli {
namespace {

bool is_blank(std::string_view row) {
  for (const char c : row) {
    if (c != ' ' && c != '\t' && c != '\r') return false;
  }
  return true;
}

// A compiled schema, and what its files mean for the reading of documents.
struct LoadedSchema {
  Schema schema;
  bool allows_comments = false;
  std::size_t written_bytes = 0;
  bool is_expanded = false;
};

class Worker {
 public:
  Worker(const Arguments& arguments, const LoadedSchema& schema, Output& output)
      : arguments_(arguments),
        schema_(schema),
        explain_(arguments.quiet ? nullptr : &arguments.explain),
        has_deadline_(arguments.options.limits.deadline.count() > 0),
        validator_(schema.schema),
        part_(output) {}

  void validate(const Batch& batch) {
    part_.start(batch.number);
    const std::string_view file = display_name(*batch.path);
    if (batch.refusal) {
      part_.add(batch.refusal->result(file));
    } else if (batch.format == InputFormat::jsonl) {
      validate_rows(file, batch.rows, batch.first_row);
    } else {
      validate_file(file, batch);
    }
    part_.finish();
  }

 private:
  // The work that is allowed follows what people wrote, and not what aliases made of it.
  Result validate_document(Document document) {
    const Conversion* conversion = document.conversion;
    if (schema_.is_expanded || (conversion != nullptr && conversion->is_expanded())) {
      document.written_bytes =
          schema_.written_bytes + (conversion != nullptr ? conversion->size : document.json.size());
    }
    return document.validate(validator_, explain_, has_deadline_);
  }

  void validate_rows(std::string_view file, std::string_view rows, std::size_t first_row) {
    for (Document document{.file = file, .json = {}, .row = first_row}; !rows.empty(); ++document.row) {
      std::string_view row = rows.substr(0, rows.find('\n'));
      rows.remove_prefix(std::min(row.size() + 1, rows.size()));
      // A row past the size limit has lost bytes, so not even its size is known.
      if (const std::uint64_t limit = arguments_.options.limits.document_size; row.size() > limit) {
        part_.add(Refusal::too_large(limit, {.line = document.row}).result(file));
        continue;
      }
      if (row.ends_with('\r')) row.remove_suffix(1);
      if (is_blank(without_byte_order_mark(row))) continue;
      document.json = row;
      part_.add(validate_document(document));
    }
  }

  void validate_file(std::string_view file, const Batch& batch) {
    const Limits& limits = arguments_.options.limits;
    InputFormat format = batch.format.value_or(InputFormat::json);
    if (format == InputFormat::json && schema_.allows_comments && !arguments_.input_format)
      format = InputFormat::jsonc;
    std::string text;
    std::size_t count = 0;
    const auto visit = [&](const Document& document) {
      Result result = validate_document(document);
      result.ordinal = count++;
      if (result.status == Status::malformed && !batch.format && !result.findings.empty()) {
        result.findings[0].error.message += " (read as JSON; --input-format chooses another format)";
      }
      part_.add(result);
    };
    const auto refuse = [&](const Refusal& refusal) {
      part_.add(refusal.result(file, without_byte_order_mark(text)));
    };
    try {
      text = File(*batch.path).read_all(limits.document_size);
      for_each_document(file, text, format,
                        {limits.document_depth, arguments_.alias_growth, arguments_.yaml_1_1}, visit, refuse);
    } catch (const Refusal& refusal) {
      refuse(refusal);
    }
  }

  const Arguments& arguments_;
  const LoadedSchema& schema_;
  const ExplainOptions* explain_;
  bool has_deadline_;
  Validator validator_;
  Output::Part part_;
};

// Does the work on this thread and up to `jobs - 1` others. Each starts the next only once it has a batch
// and more may follow, so that one small file costs no thread.
void work(unsigned jobs, const Arguments& arguments, const LoadedSchema& schema, Batches& batches,
          Output& output) {
  std::thread helper;
  try {
    Worker worker(arguments, schema, output);
    for (Batch batch; batches.next(batch);) {
      if (jobs > 1 && batch.more && !helper.joinable()) {
        try {
          helper = std::thread([&] { work(jobs - 1, arguments, schema, batches, output); });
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

// "a, b, c and 2 more".
std::string list_some(std::span<const std::string> names) {
  constexpr std::size_t most = 5;
  if (names.size() <= most) return fmt::format("{}", fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(names.first(most), ", "), names.size() - most);
}

// Such a schema is nearly always a mistake: a forgotten argument, swapped ones, or a file of definitions.
Result refuse_empty_schema(std::string_view argument, const Schema& schema) {
  const std::string_view file = argument.substr(0, argument.rfind('#'));
  std::vector<std::string> entry_points = schema.entry_points();
  for (std::string& fragment : entry_points) fragment = fmt::format("'{}{}'", file, fragment);
  const std::string advice = entry_points.empty() ? "the first argument must be the schema"
                                                  : "name an entry point, such as " + list_some(entry_points);
  return Refusal(
             Status::unusable,
             fmt::format("this schema would pass every document; {} (or give --allow-empty-schema)", advice))
      .result(argument);
}

void note_unchecked_formats(const Arguments& arguments, const Schema& schema) {
  if (arguments.options.formats || arguments.has_profile || arguments.quiet) return;
  const std::vector<std::string> formats = schema.unchecked_formats();
  if (formats.empty()) return;
  complain(fmt::format("formats are not checked in this schema's dialect ({}); --formats assert checks them",
                       list_some(formats)));
}

}  // namespace

int run_validate(const Arguments& arguments) {
  Batches batches(arguments);
  SchemaFiles files(arguments);
  std::optional<LoadedSchema> schema;
  const Result compiled =
      files.use(arguments.schemas[0], [&](const Document& document, const Options& options) {
        schema = {compile(document.json, options), allows_comments(document.json), files.written_bytes(),
                  files.are_expanded()};
      });
  if (!schema) return reject_schema(arguments, compiled);
  if (!arguments.allow_empty_schema && schema->schema.checks_nothing()) {
    return reject_schema(arguments, refuse_empty_schema(compiled.file, schema->schema));
  }
  note_unchecked_formats(arguments, schema->schema);

  Output output(arguments, Subject::documents);
  work(arguments.jobs, arguments, *schema, batches, output);
  return output.finish();
}

}  // namespace assay::cli
