// assay-bench: selects benchmarks, checks their answers, times them and prints the summary.
#include <fmt/format.h>
#include <re2/re2.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "backends/more/more.h"
#include "kit/files.h"
#include "passes.h"

namespace assay::bench {
namespace {

constexpr const char* description =
    "Times assay beside simdjson's bare parse, and prints the ratios and the targets.\n"
    "It runs generated workloads, and each corpus in the folders that are given.";
constexpr const char* footer =
    "Any --benchmark_... option goes to Google Benchmark. Its report then goes to standard output, and the\n"
    "summary to standard error.\n\n"
    "Exit status: 0 done; 1 a benchmark gave a wrong answer or could not run; 2 wrong usage.";

struct Request {
  std::vector<std::string> corpora, mcp_folders, a2ui_folders;
  std::vector<std::string> filters, exclusions, google_flags, regex_libraries;
  std::string json_file, write_folder;
  bool quick = false, summary = false, check = false;
  std::size_t passes = 1;

  bool selects(const std::string& benchmark) const {
    const auto matches = [&](const std::string& pattern) { return RE2::PartialMatch(benchmark, pattern); };
    return std::all_of(filters.begin(), filters.end(), matches) &&
           std::none_of(exclusions.begin(), exclusions.end(), matches);
  }
};

// Empty if there is none.
std::string find_regex_fault(const std::string& pattern) {
  const RE2 expression(pattern, RE2::Quiet);
  return expression.ok() ? "" : "not a regular expression: " + expression.error();
}

void define_options(CLI::App& app, Request& request) {
  const auto repeatable = [&](const char* name, std::vector<std::string>& values, const char* type,
                              const char* help) {
    return app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  };
  app.add_option("corpora", request.corpora, "Folders of NAME/schema.json and NAME/instances.jsonl")
      ->type_name("FOLDER");
  repeatable("--mcp", request.mcp_folders, "FOLDER", "Also MCP's tool schemas and example messages");
  repeatable("--a2ui", request.a2ui_folders, "FOLDER", "Also A2UI's messages");
  repeatable("--regex-library", request.regex_libraries, "FILE",
             "Also the regex backend in this shared library");
  repeatable("--filter", request.filters, "REGEX", "Only the benchmarks whose names have a match: '^corpus/'")
      ->check(find_regex_fault);
  repeatable("--exclude", request.exclusions, "REGEX", "None of those whose names have a match")
      ->check(find_regex_fault);
  app.add_flag("--quick", request.quick,
               "Only what the targets need of the generated workloads, and only the targets' table");
  app.add_flag("--summary", request.summary,
               "Only the samples and corpora from text, and one sentence about them");
  app.add_option("--json", request.json_file, "Also write the figures as JSON")->type_name("FILE");
  auto* check = app.add_flag("--check", request.check,
                             "Check each benchmark's answers and print its name; time nothing");
  app.add_option("--passes", request.passes, "Run each that many times, for a tool that counts instructions")
      ->check(CLI::PositiveNumber)
      ->needs(check);
  app.add_option("--write", request.write_folder,
                 "Write the workloads that have one schema as corpora, for other validators")
      ->type_name("FOLDER");
}

void apply_presets(Request& request) {
  if (request.summary) request.filters.emplace_back("^(sample|corpus)/.*/(parse|text)$");
  if (request.quick) {
    request.exclusions.emplace_back(
        "^(regex|lookaround|format|growth|sweep|openapi|default-options)/|/"
        "(unpadded|schema|invalid|invalid-parse|explain)$");
    request.exclusions.emplace_back(
        "^dispatch/[^/]*/[^/]*$|^dispatch/.*/simdjson$|^(dispatch|unevaluated)/.*/parse$");
  }
}

Workloads all_workloads(const Request& request) {
  Workloads workloads;
  for (const auto add : {add_dispatch, add_unevaluated, add_strings, add_samples, add_sweeps}) add(workloads);
  Options with_backends;
  backends::add_more(with_backends, request.regex_libraries);
  add_patterns(workloads, with_backends);
  for (const std::string& folder : request.mcp_folders) add_mcp(workloads, folder);
  for (const std::string& folder : request.a2ui_folders) add_a2ui(workloads, folder);
  for (const std::string& folder : request.corpora) add_corpora(workloads, folder);
  return workloads;
}

// Adds a workload's selected benchmarks, each run once to check its answers. False after a failure.
bool prepare(const Workload& workload, const Request& request, std::vector<Benchmark>& benchmarks) {
  const auto name_in = [&](std::string_view mode) { return fmt::format("{}/{}", workload.name, mode); };
  Modes modes = workload.modes;
  std::erase_if(modes, [&](std::string_view mode) { return !request.selects(name_in(mode)); });
  if (modes.empty()) return true;

  std::string name = workload.name;
  try {
    const std::vector<Job> jobs = workload.load();
    if (!request.write_folder.empty() && jobs.size() == 1 && jobs[0].options.registry.empty()) {
      write_corpus(jobs[0], std::filesystem::path(request.write_folder) / workload.name);
    }
    const std::shared_ptr<Fixture> fixture = make_fixture(jobs);
    for (const std::string_view mode : modes) {
      name = name_in(mode);
      Pass pass = make_pass(fixture, mode);
      for (std::size_t done = 0; done < request.passes; ++done) pass.run();
      if (pass.items > 0) benchmarks.push_back({name, std::move(pass)});
    }
    return true;
  } catch (const std::exception& error) {
    fmt::print(stderr, "assay-bench: {}: {}\n", name, error.what());
    return false;
  }
}

int run(const Request& request) {
  std::vector<Benchmark> benchmarks;
  int status = 0;
  for (const Workload& workload : all_workloads(request)) {
    if (!prepare(workload, request, benchmarks)) status = 1;
  }
  if (benchmarks.empty() && status == 0) throw std::runtime_error("no benchmark is selected");
  if (request.check) {
    for (const Benchmark& benchmark : benchmarks) fmt::print("{}\n", benchmark.name);
    return status;
  }
  const Results results = time_benchmarks(benchmarks, request.google_flags);
  const std::string text = request.summary
                               ? summary_text(results)
                               : (request.quick ? "" : tables_text(results)) + targets_text(results);
  fmt::print(request.google_flags.empty() ? stdout : stderr, "{}", text);
  if (!request.json_file.empty()) write_file(request.json_file, results_json(results));
  return status;
}

}  // namespace
}  // namespace assay::bench

int main(int argc, char** argv) {
  using namespace assay::bench;
  CLI::App app(description, "assay-bench");
  app.footer(footer);
  Request request;
  define_options(app, request);
  const auto is_ours = [](std::string_view argument) { return !argument.starts_with("--benchmark_"); };
  char** const ours_end = std::stable_partition(argv, argv + argc, is_ours);
  request.google_flags.assign(ours_end, argv + argc);
  try {
    app.parse(static_cast<int>(ours_end - argv), argv);
    apply_presets(request);
    return run(request);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "assay-bench: {}\n", error.what());
    return 2;
  }
}
