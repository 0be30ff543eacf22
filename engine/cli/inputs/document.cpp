#include "cli/inputs/document.h"

#include <fmt/format.h>
#include <algorithm>

#include "assay/json.h"
#include "cli/inputs/archives.h"
#include "cli/inputs/files.h"
#include "support/text.h"

namespace assay::cli {
namespace {

Status status_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::valid: return Status::valid;
    case Outcome::invalid: return Status::invalid;
    case Outcome::malformed: return Status::malformed;
    case Outcome::undecided: break;
  }
  return Status::undecided;
}

// The errors, in the order of the text.
std::vector<Finding> place_errors(const Document& document, Report report) {
  std::vector<Error>& errors = report.errors;
  std::vector<std::string> pointers;
  pointers.reserve(errors.size());
  for (const Error& error : errors) pointers.push_back(error.instanceLocation);
  const std::vector<Place> places = document.locate(pointers);

  std::vector<Finding> findings;
  findings.reserve(errors.size());
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const Position position = errors[i].aboutName ? places[i].name : places[i].value;
    if (document.conversion != nullptr && !errors[i].aboutName) {
      errors[i].message += document.conversion->remark_at(position.offset, !report.holds_secrets);
    }
    findings.push_back({document.location(position), std::move(errors[i])});
  }
  const auto earlier = [](const Finding& a, const Finding& b) {
    return a.location.position.offset < b.location.position.offset;
  };
  if (findings.size() > 1) std::stable_sort(findings.begin(), findings.end(), earlier);
  return findings;
}

// Whether a comment or a trailing comma stands there.
bool is_jsonc_at(std::string_view text, std::size_t offset) {
  const std::string_view rest = text.substr(std::min(offset, text.size()));
  if (rest.starts_with("//") || rest.starts_with("/*")) return true;
  const std::size_t next = rest.find_first_not_of(" \t\r\n", 1);
  return rest.starts_with(',') && next < rest.size() && (rest[next] == ']' || rest[next] == '}');
}

bool is_second_value_at(std::string_view text, std::size_t offset) {
  constexpr CharacterSet value_starts = digits.with("{[\"-tfn\xEF");
  return offset < text.size() && value_starts.has(text[offset]) && json::is_json(text.substr(0, offset));
}

// Why a document is malformed or undecided.
Finding place_cause(const Document& document, const Report& report) {
  Finding finding{{document.file}, {}};
  std::string& message = finding.error.message = report.message + limit_advice(report.limit);
  if (report.position.line == 0) {
    if (document.line() > 1 || !document.as_written.empty()) finding.location.position.line = document.line();
    return finding;
  }
  finding.location = document.location_of_json(report.position);
  // The location says it better: the library knows nothing of the rows before this one.
  message = report.cause;
  if (document.row > 0 && report.position.line > 1)
    message += " (rows must end with LF or CRLF, not CR alone)";
  if (document.row == 1 && document.json == "[") message += " (--each '' reads the items of an array)";
  if (document.row == 1 && document.json == "{")
    message += " (--input-format concatenated reads documents that span lines)";
  if (!document.as_written.empty() || document.conversion != nullptr) return finding;
  if (is_jsonc_at(document.json, report.position.offset)) {
    message += fmt::format(" ({} jsonc, or a name that ends in .jsonc, allows it)", document.format_option);
  } else if (is_second_value_at(document.json, report.position.offset)) {
    message += fmt::format(" (for several documents, give {} jsonl, or concatenated if they span lines)",
                           document.format_option);
  }
  return finding;
}

}  // namespace

std::size_t Document::line() const {
  return conversion != nullptr ? conversion->line : std::max<std::size_t>({row, start.line, 1});
}

std::vector<Place> Document::locate(std::span<const std::string> pointers) const {
  return conversion != nullptr ? conversion->locate(pointers) : assay::locate(json, pointers);
}

Location Document::location(Position position) const {
  if (row > 0) {
    if (position.line > 1) position.column = count_code_points(json.substr(0, position.offset)) + 1;
    position.line = row;
  } else if (conversion == nullptr && start.line > 0) {
    if (position.line == 1) position.column += start.column - 1;
    position.line += start.line - 1;
  }
  return {file, conversion != nullptr ? conversion->source : json, position};
}

Location Document::location_of_json(Position position) const {
  if (conversion == nullptr || position.line == 0) return location(position);
  return location(conversion->position_of(conversion->source_offset(position.offset)));
}

Result Document::describe(Report report) const {
  Result result{.file = file, .line = line(), .ordinal = ordinal, .status = status_of(report.outcome)};
  result.column = start.column;
  result.item = item;
  result.row = as_written;
  result.truncated = report.truncated;
  result.hides_source = report.holds_secrets;
  result.standard_output = std::move(report.output);
  if (report.outcome == Outcome::malformed || report.outcome == Outcome::undecided) {
    result.findings = {place_cause(*this, report)};
  } else if (!report.errors.empty()) {
    Error& first = report.errors.front();
    if (first.reason == Reason::unknown) first.message += limit_advice(report.limit);
    result.findings = place_errors(*this, std::move(report));
  }
  return result;
}

Document converted_document(std::string_view file, Conversion& conversion) {
  conversion.json.reserve(conversion.json.size() + text_padding);
  return {.file = file, .json = conversion.json, .conversion = &conversion};
}

void for_each_document(std::string_view file, std::string& text, InputFormat format,
                       const ReadOptions& options, const std::function<void(const Document&)>& visit,
                       const Refuse& refuse) {
  refuse_archive(text);
  format == InputFormat::toml ? refuse_utf16(text) : decode_utf16(text);
  text.reserve(text.size() + text_padding);
  const std::string_view source = without_byte_order_mark(text);
  const auto visit_converted = [&](Conversion& conversion) { visit(converted_document(file, conversion)); };
  if (format == InputFormat::json) return visit({file, text});
  if (format == InputFormat::yaml) return read_yaml(source, 1, options, visit_converted, refuse);
  Conversion conversion = format == InputFormat::toml    ? read_toml(source, options)
                          : format == InputFormat::json5 ? read_json5(source)
                                                         : read_jsonc(source);
  visit_converted(conversion);
}

}  // namespace assay::cli
