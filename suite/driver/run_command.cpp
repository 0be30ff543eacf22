#include "driver/run_command.h"

#include <algorithm>
#include <map>
#include <ostream>
#include <span>

#include <fmt/format.h>

#include "assay/assay.h"
#include "assay/json.h"
#include "assay/regex.h"
#include "backends/more/more.h"
#include "driver/bowtie_client.h"
#include "driver/forms.h"
#include "driver/locations.h"
#include "kit/display.h"

namespace assay::suite {
namespace {

// Also says which tests they are.
Suite load_tests(const RunRequest& request, std::string& description) {
  if (!request.folder.empty()) {
    description = request.folder;
    const Dialect fallback =
        request.dialects.empty() ? Dialect::draft2020_12 : chosen_dialects(request.dialects).front();
    return load_suite(request.folder, fallback, load_schemas(request.refs));
  }
  if (const auto official = find_official_suite()) {
    description = official->description;
    return official->load();
  }
  if (!request.implementations.empty()) {
    throw std::runtime_error(
        "the official suite is missing: name its folder, or install the package "
        "libtest-json-schema-acceptance-perl");
  }
  description = "assay's own cases only; the official suite was skipped (scripts/fetch-suite gets it)";
  return load_suite(own_cases_folder());
}

void select_tests(std::vector<Case>& cases, const RunRequest& request) {
  const std::vector<Dialect> dialects = chosen_dialects(request.dialects);
  const auto matches = [&](const std::string& text) { return text.find(request.filter) != text.npos; };
  for (Case& test_case : cases) {
    if (matches(test_case.file) || matches(test_case.description)) continue;
    std::erase_if(test_case.tests, [&](const Test& test) { return !matches(test.description); });
  }
  std::erase_if(cases, [&](const Case& test_case) {
    const bool group_is_chosen =
        request.groups.empty() || std::ranges::count(request.groups, to_string(test_case.group)) > 0;
    const bool dialect_is_chosen =
        request.dialects.empty() || std::ranges::count(dialects, test_case.dialect) > 0;
    return test_case.tests.empty() || !dialect_is_chosen || !group_is_chosen;
  });
}

std::vector<std::string> chosen_backends(const RunRequest& request, Options loaded) {
  std::vector<std::string> names = request.regex_backends;
  for (const std::string& name : names) {
    loaded.regex = name;
    compile("{}", loaded);  // throws if there is no backend of that name
  }
  if (names.empty()) {
    for (const auto& backend : std::span(loaded.regex_backends).last(request.regex_libraries.size())) {
      names.emplace_back(backend->name());
    }
  }
  if (names.empty() && (request.implementations.empty() || request.with_assay)) return {"auto"};
  return names;
}

std::vector<Run> run_implementations(const std::vector<Case>& cases, const RunRequest& request) {
  Options loaded;
  backends::add_more(loaded, request.regex_libraries);
  std::vector<Run> runs;
  for (const std::string& backend : chosen_backends(request, loaded)) {
    const std::string name = backend == "auto" ? std::string(version()) : fmt::format("({})", backend);
    Run& run = runs.emplace_back(Run{"assay " + name, {}});
    for (const Case& each : cases) {
      Options options = options_for(each);
      options.regex = backend;
      options.regex_backends = loaded.regex_backends;
      run.results.push_back(run_case(each, options, for_each_form));
    }
  }
  for (const std::string& command : request.implementations) {
    BowtieClient client(command, request.timeout_seconds);
    Run& run = runs.emplace_back(Run{client.name(), {}});
    for (const Case& each : cases) run.results.push_back(run_case(each, client));
  }
  return runs;
}

void accept_known_failures(Conformance& conformance, KnownFailures& known) {
  std::map<std::string, std::size_t> namesakes;
  for (std::size_t i = 0; i < conformance.cases.size(); ++i) {
    const Case& each = conformance.cases[i];
    for (std::size_t j = 0; j < each.tests.size(); ++j) {
      std::string name = fmt::format("{} | {} | {} | {}", folder_name(each.dialect), each.file,
                                     each.description, each.tests[j].description);
      if (const std::size_t count = ++namesakes[name]; count > 1) name += fmt::format(" ({})", count);
      Result& result = conformance.runs.front().results[i][j];
      if (result.status == Status::passed) known.passes(name);
      if (result.status == Status::failed && known.fails(name)) result = {Status::known, result.message};
    }
  }
}

std::string write_report(const Conformance& conformance, std::string_view output) {
  if (output == "json") return write_json(conformance);
  if (output == "junit") return write_junit(conformance);
  if (output == "markdown") return write_markdown(conformance);
  return write_text(conformance);
}

}  // namespace

Conformance run_tests(const RunRequest& request, std::ostream& err) {
  Conformance conformance;
  Suite suite = load_tests(request, conformance.suite);
  for (const std::string& file : suite.ignored) err << "note: " << printable(file) << " holds no tests\n";
  if (suite.cases.empty()) throw std::runtime_error(fmt::format("no tests found in {}", conformance.suite));
  select_tests(suite.cases, request);
  if (suite.cases.empty()) throw std::runtime_error("no test matches the dialect, group and filter");
  conformance.cases = std::move(suite.cases);
  conformance.runs = run_implementations(conformance.cases, request);
  return conformance;
}

int run_command(const RunRequest& request, std::ostream& out, std::ostream& err) {
  const auto& backends = request.regex_backends.empty() ? request.regex_libraries : request.regex_backends;
  const std::size_t validators =
      request.implementations.size() + std::max<std::size_t>(backends.size(), request.with_assay ? 1 : 0);
  if (request.known_failures.any() && validators > 1) {
    throw std::invalid_argument("a list of known failures is for one implementation at a time");
  }
  KnownFailures known(request.known_failures);
  Conformance conformance = run_tests(request, err);
  if (request.known_failures.any()) accept_known_failures(conformance, known);
  if (!(out << write_report(conformance, request.output) << std::flush)) {
    throw std::runtime_error("cannot write the report");
  }
  const auto skipped_all = [](const Run& run) { return run.total().skipped == run.total().tests(); };
  if (std::ranges::all_of(conformance.runs, skipped_all)) throw std::runtime_error("every test was skipped");
  err << known.finish();
  return std::ranges::any_of(conformance.runs, [](const Run& run) { return run.total().failed != 0; }) ? 1
                                                                                                       : 0;
}

}  // namespace assay::suite
