// `assay check` and `assay bundle`, which need a schema and no document.
#include <unistd.h>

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

Result validate_against_meta_schema(const Document& document, const Schema& schema, Options options) {
  options.name = options.fragment = options.root = options.default_root = {};
  Validator validator(compile(R"({"$ref":)" + quote(schema.meta_schema()) + "}", options));
  const ExplainOptions explain{.annotations = false};
  Result result = document.validate(validator, &explain);
  if (result.status == Status::invalid) result.status = Status::unusable;
  return result;
}

Result check_schema(const Arguments& arguments, SchemaFiles& files, const std::string& path) {
  Result meta;
  Result preflight = files.use(path, [&](const Document& document, const Options& options) {
    const Schema schema = compile(document.json, options);
    if (arguments.meta) meta = validate_against_meta_schema(document, schema, options);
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
    for (const std::string& path : list_files(schema)) {
      if (path != schema && !may_be_schema(path)) continue;
      part.start(count++);
      part.add(check_schema(arguments, files, path));
      part.finish();
    }
  }
  return output.finish();
}

int run_bundle(const Arguments& arguments) {
  SchemaFiles files(arguments);
  const Result result = files.use(arguments.schemas[0], [](const Document& document, const Options& options) {
    write_output(bundle(document.json, options) + "\n");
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
