// Results for code scanning: a SARIF 2.1.0 log, with a rule for each keyword or status that occurs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "assay/assay.h"
#include "cli/inputs/formats.h"
#include "cli/inputs/paths.h"
#include "cli/outputs/printer.h"
#include "kit/display.h"
#include "support/text.h"

namespace assay::cli {
namespace {

// The length of a quoted string at the start of the text, as far as it stays on its line.
std::size_t quoted_length(std::string_view text) {
  std::size_t at = 1;
  for (; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) {
    if (text[at] == text[0]) return at + 1;
    if (text[at] == '\\' && text[0] == '"') ++at;
  }
  return std::min(at, text.size());
}

// The length of an array or object at the start of the text, or 1 if its end cannot be found.
std::size_t bracketed_length(std::string_view text) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == '"' || rest[0] == '\'') at += quoted_length(rest) - 1;
    if (rest[0] == '[' || rest[0] == '{') ++depth;
    if ((rest[0] == ']' || rest[0] == '}') && --depth == 0) return at + 1;
  }
  return 1;
}

// The length of a value or name without quotes. Outside brackets, YAML's may hold commas and brackets.
std::size_t bare_length(std::string_view text, bool is_yaml_block) {
  text = text.substr(0, text.find_first_of(is_yaml_block ? "\r\n" : "\r\n,]}="));
  for (const std::string_view end : {": ", " #", " /"}) text = text.substr(0, text.find(end));
  return text.find_last_not_of(" \t:") + 1;
}

// Just past the value or name that starts at the location. One that has no brackets ends with its line.
Position end_of(const Location& location) {
  Position end = location.position;
  const std::string_view before = location.text.substr(0, end.offset);
  std::string_view text = location.text.substr(before.size());
  if (text.empty()) return end;
  if (text[0] == '"' || text[0] == '\'') {
    text = text.substr(0, quoted_length(text));
  } else if (text[0] == '[' || text[0] == '{') {
    text = text.substr(0, bracketed_length(text));
  } else {
    const std::size_t opening = before.find_last_of("\n[{");
    const bool is_in_brackets = opening != std::string_view::npos && before[opening] != '\n';
    text =
        text.substr(0, bare_length(text, format_of(location.file) == InputFormat::yaml && !is_in_brackets));
  }
  const Position length = position_at(text, text.size());
  end.line += length.line - 1;
  end.column = length.line == 1 ? end.column + length.column - 1 : length.column;
  return end;
}

std::string region(const Result& result, const Location& location) {
  const Position start = location.position;
  if (start.line == 0) return {};
  if (start.column == 0) return fmt::format(R"(,"region":{{"startLine":{}}})", start.line);
  // Malformed text has no value to span, so the region is the character at fault.
  const Position end =
      result.status == Status::malformed ? Position{start.line, start.column + 1} : end_of(location);
  return fmt::format(R"(,"region":{{"startLine":{},"startColumn":{},"endLine":{},"endColumn":{}}})",
                     start.line, start.column, end.line, end.column);
}

// Tells a finding from the others, and stays the same when the lines around it move. Services store it, so
// it is FNV-1a, which is fixed, and not the engine's own hash.
std::uint64_t fingerprint(const Result& result, const Finding& finding) {
  const Error& error = finding.error;
  const std::string facts =
      fmt::format("{}\n{}\n{}\n{}\n{}", repository_path(finding.location.file), result.ordinal,
                  error.instanceLocation, error.keywordLocation, error.message);
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : facts) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

std::string describe_rule(const std::string& rule, std::string_view summary) {
  static const std::map<std::string_view, std::string_view> statuses = {
      {"invalid", "The value does not satisfy its schema."},
      {"malformed", "The text is not a well-formed document."},
      {"unreadable", "The input cannot be read."},
      {"unusable", "The schema cannot be used."},
      {"undecided", "A limit stopped the validation."}};
  if (const auto status = statuses.find(rule); status != statuses.end()) summary = status->second;
  const std::string text =
      !summary.empty() ? std::string(summary)
                       : fmt::format("The value does not satisfy the schema's keyword {}.", quote(rule));
  return fmt::format(R"({{"id":{0},"shortDescription":{{"text":{1}}},"fullDescription":{{"text":{1}}},)"
                     R"("help":{{"text":{1}}},"defaultConfiguration":{{"level":"error"}}}})",
                     quote(rule), quote(text));
}

class SarifPrinter : public Printer {
 public:
  void print(const Result& result, std::string& out) const override {
    for (const Finding& finding : result.findings) {
      // In a message, "{0}" is a placeholder and "[text](target)" a link (sections 3.11.5 and 3.11.6).
      std::string message = escaped(description(result, finding), {{'{', "{{"}, {'}', "}}"}});
      if (message.find("](") != std::string::npos) {
        message = escaped(message, {{'[', R"(\[)"}, {']', R"(\])"}, {'\\', R"(\\)"}});
      }
      const std::string_view rule = rule_of(result, finding);
      out += fmt::format(R"(,{}{{"ruleId":{},"level":"error","message":{{"text":{}}},)"
                         R"("partialFingerprints":{{"finding/v1":"{:016x}"}},"locations":[{{)"
                         R"("physicalLocation":{{"artifactLocation":{{"uri":{}}}{}}}}}]}})",
                         '\n', quote(rule), quote(message), fingerprint(result, finding),
                         quote(path_to_uri(repository_path(finding.location.file))),
                         region(result, finding.location));
      const std::lock_guard lock(mutex_);
      rules_.emplace(rule, finding.rule_summary);
    }
  }

  bool is_one_document() const override { return true; }

  void add_header(const Totals& /*totals*/, std::string& start) const override {
    std::vector<std::string> rules;
    for (const auto& [rule, summary] : rules_) rules.push_back(describe_rule(rule, summary));
    start.erase(0, 1);  // the first result's comma
    start.insert(
        0, fmt::format(R"({{"$schema":"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/)"
                       R"(sarif-schema-2.1.0.json","version":"2.1.0","runs":[{{"tool":{{"driver":)"
                       R"({{"name":"assay","version":"{}","rules":[{}]}}}},)"
                       R"("columnKind":"unicodeCodePoints","results":[)",
                       version(), fmt::join(rules, ",")));
  }

  std::string footer(const Totals& /*totals*/) const override { return "\n]}]}\n"; }

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::string_view> rules_;  // with their summaries
};

}  // namespace

std::unique_ptr<Printer> sarif_printer() { return std::make_unique<SarifPrinter>(); }

}  // namespace assay::cli
