#include "cli/inputs/checker.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "cli/inputs/padding.h"
#include "cli/outputs/console.h"

namespace assay::cli {
namespace {

// "a, b, c, d, e and 2 more".
std::string list_some(std::span<const std::string> names) {
  constexpr std::size_t most = 5;
  if (names.size() <= most) return fmt::format("{}", fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(names.first(most), ", "), names.size() - most);
}

}  // namespace

Checker::Checker(const LoadedSchema& schema, const SchemaOptions& options, const OutputOptions& output)
    : schema_(schema),
      explain_(output.quiet ? nullptr : &output.explain),
      has_deadline_(options.library.limits.deadline.count() > 0) {}

// The work that is allowed follows what people wrote, and not what aliases made of it.
std::size_t written_bytes(const LoadedSchema& schema, const Document& document) {
  const Conversion* conversion = document.conversion;
  if (!schema.is_expanded && (conversion == nullptr || !conversion->is_expanded())) return SIZE_MAX;
  return schema.written_bytes + (conversion != nullptr ? conversion->size : document.json.size());
}

// A deadline holds for one call of the library, so with one the verdict is not asked for on its own first.
Report Checker::judge(const Document& document) {
  const simdjson::padded_string_view padded = with_padding(document.json);
  const Input text = Input(padded).written_in(written_bytes(schema_, document));
  Report report;
  if (explain_ == nullptr || !(explain_->output || has_deadline_)) {
    report.outcome = document.outcome ? *document.outcome : schema_.schema.check(text);
    if (report.outcome == Outcome::valid || explain_ == nullptr) return report;
  }
  const bool may_hold_secrets = document.conversion != nullptr && has_secrets();
  ExplainOptions how = *explain_;
  // Through an alias, any of its values may be the secret of another item.
  if (may_hold_secrets && document.conversion->shares_values) how.hide_values = true;
  report = schema_.schema.explain(text, how);
  // The library has not seen comments, overridden merges or the other items on a line.
  if (may_hold_secrets) report.holds_secrets = true;
  if (explain_->output) report.errors.clear();
  report.truncated = report.truncated && explain_->output != OutputFormat::flag;
  return report;
}

Result Checker::refuse(const Result& refused) {
  if (explain_ == nullptr) return refused;
  return has_secrets() || explain_->hide_values ? without_source(refused) : refused;
}

bool Checker::has_secrets() {
  if (!has_secrets_) has_secrets_ = schema_.schema.has_secrets();
  return *has_secrets_;
}

// Such a schema is nearly always a mistake: a forgotten argument, swapped ones, or a file of definitions.
Refusal refuse_empty_schema(std::string_view name, const Schema& schema, std::string advice) {
  const std::string_view file = name.substr(0, name.rfind('#'));
  std::vector<std::string> entry_points = schema.entry_points();
  for (std::string& fragment : entry_points) fragment = fmt::format("'{}{}'", file, fragment);
  if (!entry_points.empty()) advice = "name an entry point, such as " + list_some(entry_points);
  return {Status::unusable,
          fmt::format("this schema would pass every document; {} (or give --allow-empty-schema)", advice)};
}

void note_unchecked_formats(std::span<const std::string> formats, const SchemaOptions& options,
                            const OutputOptions& output) {
  if (formats.empty() || options.library.formats || options.has_profile || output.quiet) return;
  complain(fmt::format("the schema's dialect leaves formats unchecked ({}); --formats assert checks them",
                       list_some(formats)));
}

}  // namespace assay::cli
