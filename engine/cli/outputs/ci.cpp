// Results for CI systems: JUnit XML and GitHub's workflow commands.
#include <fmt/format.h>

#include "cli/outputs/printer.h"
#include "kit/display.h"
#include "support/text.h"

namespace assay::cli {
namespace {

// One test case for each document. No verdict is an error; any other fault is a failure.
class JunitPrinter : public Printer {
 public:
  void print(const Result& result, std::string& out) const override {
    std::string name = printable(result.title);
    if (name.empty()) append_location(name, {result.file, {}, {result.line, result.column}});
    out += fmt::format(R"(    <testcase classname="{0}" name="{1}" file="{0}" line="{2}")",
                       escape_xml(printable(result.file)), escape_xml(name), result.line);
    if (result.findings.empty()) {
      out += "/>\n";
      return;
    }
    std::string details;
    for (const Finding& finding : result.findings) {
      append_location(details, finding.location);
      details += ": " + description(result, finding) + "\n";
    }
    const bool failure = result.status == Status::invalid || result.status == Status::unusable;
    out += fmt::format(">\n      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n    </testcase>\n",
                       failure ? "failure" : "error", to_string(result.status),
                       escape_xml(description(result, result.findings.front())), escape_xml(details));
  }

  bool shows_valid() const override { return true; }
  bool is_one_document() const override { return true; }

  void add_header(const Totals& totals, std::string& start) const override {
    const std::uint64_t failures = totals.count(Status::invalid) + totals.count(Status::unusable);
    const std::string counts =
        fmt::format(R"(name="assay" tests="{}" failures="{}" errors="{}")", totals.all(), failures,
                    totals.all() - totals.count(Status::valid) - failures);
    start.insert(
        0, fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n",
                       counts));
  }

  std::string footer(const Totals& /*totals*/) const override { return "  </testsuite>\n</testsuites>\n"; }
};

// Printable text has no line ends, so it cannot start a command of its own.
class GithubPrinter : public Printer {
 public:
  explicit GithubPrinter(Subject subject) : subject_(subject) {}

  void print(const Result& result, std::string& out) const override {
    for (const Finding& finding : result.findings) {
      const Position position = finding.location.position;
      out += "::error file=" + property(repository_path(finding.location.file));
      if (position.line > 0) out += fmt::format(",line={}", position.line);
      if (position.column > 0) out += fmt::format(",col={}", position.column);
      out += fmt::format(",title={}::{}\n", property(rule_of(result, finding)),
                         escaped(description(result, finding), {{'%', "%25"}}));
    }
  }

  std::string footer(const Totals& totals) const override { return summary(totals, subject_) + "\n"; }

 private:
  static std::string property(std::string_view text) {
    return printable(escaped(text, {{'%', "%25"}, {':', "%3A"}, {',', "%2C"}, {'\r', "%0D"}, {'\n', "%0A"}}));
  }

  Subject subject_;
};

}  // namespace

std::unique_ptr<Printer> junit_printer() { return std::make_unique<JunitPrinter>(); }
std::unique_ptr<Printer> github_printer(Subject subject) { return std::make_unique<GithubPrinter>(subject); }

}  // namespace assay::cli
