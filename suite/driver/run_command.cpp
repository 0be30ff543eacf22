#include "driver/run_command.h"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "assay/assay.h"
#include "assay/json.h"
#include "driver/bowtie_client.h"
#include "driver/forms.h"
#include "driver/locations.h"
#include "driver/report.h"
#include "kit/display.h"

namespace assay::suite {
namespace {

std::optional<Dialect> requested_dialect(const std::string& name) {
  if (name.empty()) return std::nullopt;
  const auto dialect = find_dialect(name.starts_with("draft") ? name.substr(5) : name);
  if (dialect) return dialect;
  throw std::invalid_argument(
      fmt::format("{} is not a dialect; they are 3, 4, 6, 7, 2019-09, 2020-12 and v1", quote(name)));
}

struct Source {
  std::filesystem::path folder;
  std::string description;
  bool required_only = false;
};

Source choose_source(const RunRequest& request) {
  if (!request.folder.empty()) return {request.folder, request.folder};
  if (const auto official = find_official_suite())
    return {official->folder, official->description, !official->pinned};
  return {own_cases_folder(),
          "assay's own cases only; the official suite was skipped (scripts/fetch-suite gets it)"};
}

void select_tests(std::vector<Case>& cases, const RunRequest& request, std::optional<Dialect> dialect) {
  const auto matches = [&](const std::string& text) { return text.find(request.filter) != text.npos; };
  for (Case& test_case : cases) {
    if (matches(test_case.file) || matches(test_case.description)) continue;
    std::erase_if(test_case.tests, [&](const Test& test) { return !matches(test.description); });
  }
  std::erase_if(cases, [&](const Case& test_case) {
    return test_case.tests.empty() || (dialect && test_case.dialect != dialect) ||
           (!request.group.empty() && to_string(test_case.group) != request.group);
  });
}

std::vector<Run> run_implementations(const std::vector<Case>& cases, const RunRequest& request) {
  std::vector<std::string> backends = request.regex_backends;
  if (backends.empty() && (request.implementations.empty() || request.with_assay)) backends = {"auto"};
  std::vector<Run> runs;
  for (const std::string& backend : backends) {
    const std::string name = backend == "auto" ? std::string(version()) : fmt::format("({})", backend);
    Run& run = runs.emplace_back(Run{"assay " + name, {}});
    for (const Case& each : cases) {
      Options options = options_for(each);
      options.regex = backend;
      run.results.push_back(run_case(each, options, for_each_form));
    }
  }
  const std::chrono::duration<double> timeout(request.timeout_seconds);
  for (const std::string& command : request.implementations) {
    BowtieClient client(command, std::chrono::ceil<std::chrono::milliseconds>(timeout));
    Run& run = runs.emplace_back(Run{client.name(), {}});
    for (const Case& each : cases) run.results.push_back(run_case(each, client));
  }
  return runs;
}

std::string write_report(const Conformance& conformance, std::string_view output) {
  if (output == "json") return write_json(conformance);
  if (output == "junit") return write_junit(conformance);
  if (output == "markdown") return write_markdown(conformance);
  return write_text(conformance);
}

}  // namespace

int run_command(const RunRequest& request, std::ostream& out, std::ostream& err) {
  const std::optional<Dialect> dialect = requested_dialect(request.dialect);
  const auto [folder, description, required_only] = choose_source(request);
  Suite suite = load_suite(folder, dialect.value_or(Dialect::draft2020_12), load_schemas(request.refs));
  for (const std::string& file : suite.ignored) err << "note: " << printable(file) << " holds no tests\n";
  if (suite.cases.empty()) throw std::runtime_error(fmt::format("no tests found in {}", folder.string()));
  if (required_only)
    std::erase_if(suite.cases, [](const Case& each) { return each.group != Group::required; });
  select_tests(suite.cases, request, dialect);
  if (suite.cases.empty()) throw std::runtime_error("no test matches the dialect, group and filter");

  Conformance conformance{description, std::move(suite.cases), {}};
  conformance.runs = run_implementations(conformance.cases, request);
  if (!(out << write_report(conformance, request.output) << std::flush)) {
    throw std::runtime_error("cannot write the report");
  }
  if (std::ranges::any_of(conformance.runs, [](const Run& run) { return run.total().failed != 0; })) return 1;
  if (std::ranges::any_of(conformance.runs, [](const Run& run) { return run.total().passed != 0; })) return 0;
  throw std::runtime_error("every test was skipped");
}

}  // namespace assay::suite
