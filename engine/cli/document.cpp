#include "cli/document.h"

#include <simdjson.h>

#include <algorithm>

#include "cli/files.h"
#include "support/text.h"

namespace assay::cli {
namespace {

static_assert(text_padding >= simdjson::SIMDJSON_PADDING);

Status status_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::valid: return Status::valid;
    case Outcome::invalid: return Status::invalid;
    case Outcome::malformed: return Status::malformed;
    case Outcome::undecided: break;
  }
  return Status::undecided;
}

bool is_about_name(const Error& error) {
  return error.keyword == "propertyNames" || error.message.starts_with("in a property name") ||
         (error.code == "extra_field" && error.keyword != "maxProperties");
}

// The errors, in the order of the text.
std::vector<Finding> place_errors(const Document& document, std::vector<Error> errors) {
  std::vector<std::string> pointers;
  pointers.reserve(errors.size());
  for (const Error& error : errors) pointers.push_back(error.instanceLocation);
  const std::vector<Place> places = document.locate(pointers);

  std::vector<Finding> findings;
  findings.reserve(errors.size());
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const Position position = is_about_name(errors[i]) ? places[i].name : places[i].value;
    findings.push_back({document.location(position), std::move(errors[i])});
  }
  const auto earlier = [](const Finding& a, const Finding& b) {
    return a.location.position.offset < b.location.position.offset;
  };
  if (findings.size() > 1) std::stable_sort(findings.begin(), findings.end(), earlier);
  return findings;
}

// Why a document is malformed or undecided.
Finding place_cause(const Document& document, const Report& report) {
  Finding finding{{document.file}, {}};
  std::string& message = finding.error.message = report.message;
  if (report.position.line == 0 || document.tree != nullptr) {
    if (document.line() > 1 || document.row > 0) finding.location.position.line = document.line();
    return finding;
  }
  finding.location = document.location(report.position);
  // The location says it better: the library knows nothing of the rows before this one.
  if (message.starts_with("line ")) message.erase(0, message.find(": ") + 2);
  if (document.row > 0 && report.position.line > 1)
    message += " (rows must end with LF or CRLF, not CR alone)";
  return finding;
}

}  // namespace

std::size_t Document::line() const {
  return tree != nullptr ? source->position_of(tree->nodes.front().at).line : std::max<std::size_t>(row, 1);
}

std::vector<Place> Document::locate(std::span<const std::string> pointers) const {
  return tree == nullptr ? assay::locate(json, pointers) : tree->locate(pointers, *source);
}

Location Document::location(Position position) const {
  if (row > 0) {
    if (position.line > 1) position.column = count_code_points(json.substr(0, position.offset)) + 1;
    position.line = row;
  }
  return {file, tree != nullptr ? source->text() : json, position};
}

Result Document::validate(Validator& validator, const ExplainOptions* explain, bool has_deadline) const {
  const simdjson::padded_string_view text(json.data(), json.size(), json.size() + text_padding);
  Result result{.file = file, .line = line(), .ordinal = row};
  if (explain == nullptr || !(explain->output || has_deadline)) {
    result.status = status_of(validator.check(text));
    if (result.status == Status::valid || explain == nullptr) return result;
  }
  Report report = validator.explain(text, *explain);
  if (explain->output) report.errors.clear();
  report.truncated = report.truncated && explain->output != OutputFormat::flag;
  return describe(std::move(report));
}

Result Document::describe(Report report) const {
  Result result{.file = file, .line = line(), .ordinal = row, .status = status_of(report.outcome)};
  result.truncated = report.truncated;
  result.standard_output = std::move(report.output);
  if (report.outcome == Outcome::malformed || report.outcome == Outcome::undecided) {
    result.findings = {place_cause(*this, report)};
  } else if (!report.errors.empty()) {
    result.findings = place_errors(*this, std::move(report.errors));
  }
  return result;
}

void for_each_document(std::string_view file, std::string_view text, InputFormat format, YamlLimits limits,
                       const std::function<void(const Document&)>& visit, const Refuse& refuse) {
  if (format != InputFormat::yaml && format != InputFormat::toml) return visit({file, text});
  refuse_utf16(text);
  const CharacterIndex source(without_byte_order_mark(text));
  const auto convert = [&](const Tree& tree) {
    std::string json = tree.to_json();
    json.reserve(json.size() + text_padding);
    visit({.file = file, .json = json, .tree = &tree, .source = &source});
  };
  if (format == InputFormat::toml) return convert(read_toml(source));
  read_yaml(source, limits, convert, refuse);
}

}  // namespace assay::cli
