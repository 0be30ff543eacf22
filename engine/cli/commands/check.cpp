// `assay check`: whether schemas are usable, and on request whether they meet their meta-schemas.
#include <algorithm>
#include <stdexcept>

#include "assay/assay.h"
#include "assay/json.h"
#include "cli/command.h"
#include "cli/inputs/schema_files.h"
#include "cli/options.h"
#include "cli/outputs/console.h"
#include "cli/outputs/output.h"
#include "cli/workers.h"
#include "kit/plan_text.h"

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
  // The `{}` that stands for an inner part is not the user's.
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

class Check : public Command {
 public:
  explicit Check(CommandLine& line) {
    line.arguments("SCHEMA", schemas_, "JSON or YAML files, or folders");
    line.require("SCHEMA");
    line.flag("--meta", meta_, "Also validates each schema against its meta-schema");
    line.flag("--plan", plan_, "Prints the checks that one schema is compiled to");
    add_output_options(line, output_, Subject::schemas);
    line.exclude("--plan", {"--meta", "--output", "--quiet"});
    add_jobs_option(line, jobs_);
    add_schema_options(line, options_);
    line.examples({"assay check --meta schemas", "assay check order.json --plan"});
  }

  int run() override {
    SchemaFiles files(options_);
    if (plan_) return print_plan(files);
    return report_each_schema(schemas_, jobs_, output_, Subject::schemas,
                              [&](const std::string& path) { return check(files, path); });
  }

 private:
  Result check(SchemaFiles& files, const std::string& path) const {
    Result meta;
    Result preflight = files.use(path, [&](const OpenSchema& schema) {
      compile(schema.document().json, schema.options());
      if (meta_) meta = validate_against_meta_schemas(schema.document(), schema.options());
    });
    return meta.status == Status::valid ? preflight : meta;
  }

  int print_plan(SchemaFiles& files) const {
    if (schemas_.size() != 1) throw std::invalid_argument("--plan takes one schema");
    const Result result = files.use(
        schemas_[0], [](const OpenSchema& schema) { write_output(plan::describe(schema.load().schema)); });
    return result.status == Status::valid ? 0 : reject_schema(output_, result);
  }

  std::vector<std::string> schemas_;
  bool meta_ = false;
  bool plan_ = false;
  unsigned jobs_ = 1;
  OutputOptions output_;
  SchemaOptions options_;
};

}  // namespace

extern const CommandEntry check_command{"check", "Checks that schemas are usable", make_command<Check>};

}  // namespace assay::cli
