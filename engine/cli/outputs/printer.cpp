#include "cli/outputs/printer.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "cli/outputs/console.h"
#include "kit/display.h"

namespace assay::cli {

std::unique_ptr<Printer> make_printer(Style style, Subject subject) {
  switch (style) {
    case Style::json:
    case Style::standard: return json_printer(subject);
    case Style::sarif: return sarif_printer();
    case Style::junit: return junit_printer();
    case Style::github: return github_printer(subject);
    case Style::text: break;
  }
  return text_printer(subject, wants_colour(STDOUT_FILENO));
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string_view status_name(Status status, Subject subject) {
  if (subject == Subject::schemas && status == Status::valid) return "usable";
  if (subject == Subject::lint && status <= Status::invalid)
    return status == Status::valid ? "clean" : "with findings";
  if (subject == Subject::tests && status <= Status::invalid)
    return status == Status::valid ? "passed" : "failed";
  return to_string(status);
}

std::string summary(const Totals& totals, Subject subject) {
  constexpr std::array nouns = {"document", "schema", "schema", "test"};
  std::string text = counted(totals.all(), nouns[static_cast<std::size_t>(subject)]);
  std::string_view separator = ": ";
  for (std::size_t i = 0; i < status_count; ++i) {
    const auto status = static_cast<Status>(i);
    if (totals.count(status) == 0) continue;
    text += fmt::format("{}{} {}", separator, totals.count(status), status_name(status, subject));
    separator = ", ";
  }
  return text;
}

void append_location(std::string& out, const Location& location) {
  // GitHub takes a line that starts with "::" as a command.
  const std::size_t start = location.file.find_first_not_of(' ');
  if (start != std::string::npos && location.file.substr(start).starts_with("::")) out += "./";
  append_printable(out, location.file);
  for (const std::size_t number : {location.position.line, location.position.column}) {
    if (number > 0) out.append(":").append(std::to_string(number));
  }
}

void append_description(std::string& out, Status status, const Finding& finding) {
  const Error& error = finding.error;
  if (status != Status::invalid && finding.rule.empty()) out.append(to_string(status)).append(": ");
  if (!error.instanceLocation.empty()) {
    append_printable(out, error.instanceLocation);
    out += ": ";
  }
  append_printable(out, error.message);
}

std::string description(const Result& result, const Finding& finding) {
  std::string text;
  append_description(text, result.status, finding);
  if (result.truncated && &finding == &result.findings.back())
    text += fmt::format(" (there are more errors; {})", truncation_advice);
  return text;
}

std::string_view rule_of(const Result& result, const Finding& finding) {
  if (!finding.rule.empty()) return finding.rule;
  const bool has_keyword = result.status == Status::invalid && !finding.error.keyword.empty();
  return has_keyword ? finding.error.keyword : to_string(result.status);
}

std::string repository_path(std::string_view file) { return std::filesystem::path(file).lexically_normal(); }

}  // namespace assay::cli
