// `assay check` and `assay bundle`, which need a schema and no document.
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "assay/assay.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/files.h"
#include "cli/output.h"
#include "cli/schema_files.h"
#include "support/text.h"

namespace assay::cli {
namespace {

// The errors of one part of a schema under its own meta-schema, with their pointers in the whole document.
Report explain_part(const SchemaPart& part, std::span<const SchemaPart> parts, Options options) {
  options.name = options.fragment = options.root = options.default_root = {};
  // Preflight has judged references and patterns already, and more kindly than the drafts' formats would.
  options.assert_formats_up_to_draft7 = false;
  Validator validator(compile(R"({"$ref":)" + quote(part.meta_schema) + "}", options));
  Report report = validator.explain(part.text, {.annotations = false});
  for (Error& error : report.errors) error.instanceLocation.insert(0, part.pointer);
  std::erase_if(report.errors, [&](const Error& error) {
    return std::ranges::any_of(parts, [&](const SchemaPart& inner) {
      return inner.pointer.size() > part.pointer.size() &&
             (error.instanceLocation + "/").starts_with(inner.pointer + "/");
    });
  });
  return report;
}

Result validate_against_meta_schemas(const Document& document, const Options& options) {
  const std::vector<SchemaPart> parts = split_by_meta_schema(document.json, options);
  Report all;
  for (const SchemaPart& part : parts) {
    const Report report = explain_part(part, parts, options);
    if (report.outcome == Outcome::undecided) return document.describe(report);
    all.errors.insert(all.errors.end(), report.errors.begin(), report.errors.end());
    all.truncated = all.truncated || report.truncated;
    if (all.errors.size() >= options.limits.errors) break;
  }
  all.outcome = all.errors.empty() ? Outcome::valid : Outcome::invalid;
  Result result = document.describe(std::move(all));
  if (result.status == Status::invalid) result.status = Status::unusable;
  return result;
}

Result check_schema(const Arguments& arguments, SchemaFiles& files, const std::string& path) {
  Result meta;
  Result preflight = files.use(path, [&](const Document& document, const Options& options) {
    compile(document.json, options);
    if (arguments.meta) meta = validate_against_meta_schemas(document, options);
  });
  return meta.status == Status::valid ? preflight : meta;
}

int print_plan(const Arguments& arguments) {
  if (arguments.schemas.size() != 1) throw std::invalid_argument("--plan takes one schema");
  SchemaFiles files(arguments);
  const Result result = files.use(arguments.schemas[0], [](const Document& document, const Options& options) {
    write_output(compile(document.json, options).describe_plan());
  });
  return result.status == Status::valid ? 0 : reject_schema(arguments, result);
}

}  // namespace

int run_check(const Arguments& arguments) {
  if (arguments.plan) return print_plan(arguments);
  SchemaFiles files(arguments);
  Output output(arguments, Subject::schemas);
  Output::Part part(output);
  std::size_t count = 0;
  for (const std::string& schema : arguments.schemas) {
    for (const ListedFile& file : list_files(schema, schema_filter())) {
      part.start(count++);
      part.add(file.refusal ? file.refusal->result(file.path) : check_schema(arguments, files, file.path));
      part.finish();
    }
  }
  return output.finish();
}

int run_bundle(const Arguments& arguments) {
  SchemaFiles files(arguments);
  const Result result =
      files.use(arguments.schemas[0], [&](const Document& document, const Options& options) {
        write_output(bundle(document.json, options, arguments.bundle));
      });
  return result.status == Status::valid ? 0 : reject_schema(arguments, result);
}

int reject_schema(const Arguments& arguments, const Result& result) {
  if (arguments.style == Style::text || arguments.style == Style::standard || arguments.quiet) {
    std::string text;
    text_printer(Subject::schemas, wants_colour(STDERR_FILENO))->print(result, text);
    write_error(text);
    return exit_status(result.status);
  }
  Output output(arguments, Subject::schemas);
  Output::Part part(output);
  part.add(result);
  part.finish();
  return output.finish();
}

}  // namespace assay::cli
