// assay-bench: selects benchmarks, checks their answers, times them and prints the summary.
#include <fmt/format.h>
#include <getopt.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>

#include "kit/files.h"
#include "timing.h"

namespace assay::bench {
namespace {

constexpr std::string_view usage = R"(Usage: assay-bench [OPTION]... [CORPORA]...

Times assay beside simdjson's bare parse, and prints the ratios and the targets. It runs generated workloads,
and each corpus (NAME/schema.json and NAME/instances.jsonl) in the CORPORA folders.

  --mcp FOLDER      also MCP's tool schemas and example messages
  --a2ui FOLDER     also A2UI's messages
  --filter REGEX    only the benchmarks whose names have a match: '^corpus/', '/(parse|text)$'
  --exclude REGEX   none of those whose names have a match
  --quick           only what the targets need of the generated workloads, and only the targets' table
  --json FILE       also write the figures as JSON
  --check           check each benchmark's answers once and print its name; time nothing
  --write FOLDER    write the workloads that have one schema as corpora, for other validators
  --benchmark_...   any option of Google Benchmark; its report goes to standard output, the summary to
                    standard error

Exit status: 0 done; 1 a benchmark gave a wrong answer or could not run; 2 wrong usage.
)";

struct Request {
  Workloads workloads;
  std::vector<std::string> filters, exclusions, google_flags;
  std::string json_file, write_folder;
  bool quick = false, check = false, help = false;

  bool selects(const std::string& benchmark) const {
    const auto matches = [&](const std::string& pattern) { return RE2::PartialMatch(benchmark, pattern); };
    return std::all_of(filters.begin(), filters.end(), matches) &&
           std::none_of(exclusions.begin(), exclusions.end(), matches);
  }
};

std::string checked_regex(const std::string& pattern) {
  const RE2 expression(pattern, RE2::Quiet);
  if (!expression.ok()) throw std::runtime_error("not a regular expression: " + expression.error());
  return pattern;
}

void apply_option(Request& request, int letter) {
  switch (letter) {
    case 'm': add_mcp(request.workloads, optarg); break;
    case 'a': add_a2ui(request.workloads, optarg); break;
    case 'f': request.filters.push_back(checked_regex(optarg)); break;
    case 'e': request.exclusions.push_back(checked_regex(optarg)); break;
    case 'q': request.quick = true; break;
    case 'j': request.json_file = optarg; break;
    case 'c': request.check = true; break;
    case 'w': request.write_folder = optarg; break;
    case 'h': request.help = true; break;
    default: throw std::runtime_error("see --help");
  }
}

Request parse_request(std::vector<char*> arguments) {
  const std::array<option, 10> options = {{{"mcp", required_argument, nullptr, 'm'},
                                           {"a2ui", required_argument, nullptr, 'a'},
                                           {"filter", required_argument, nullptr, 'f'},
                                           {"exclude", required_argument, nullptr, 'e'},
                                           {"quick", no_argument, nullptr, 'q'},
                                           {"json", required_argument, nullptr, 'j'},
                                           {"check", no_argument, nullptr, 'c'},
                                           {"write", required_argument, nullptr, 'w'},
                                           {"help", no_argument, nullptr, 'h'},
                                           {}}};
  Request request;
  for (const auto add : {add_dispatch, add_unevaluated, add_strings, add_samples}) add(request.workloads);

  const auto is_ours = [](std::string_view argument) { return !argument.starts_with("--benchmark_"); };
  const auto ours_end = std::stable_partition(arguments.begin(), arguments.end(), is_ours);
  request.google_flags.assign(ours_end, arguments.end());
  const int count = static_cast<int>(ours_end - arguments.begin());
  for (int letter = 0; (letter = getopt_long(count, arguments.data(), "h", options.data(), nullptr)) != -1;) {
    apply_option(request, letter);
  }
  for (int index = optind; index < count; ++index) add_corpora(request.workloads, arguments[index]);
  if (request.quick) {
    request.exclusions.emplace_back("^(regex|format|growth)/|/(unpadded|invalid|invalid-parse|explain)$");
    request.exclusions.emplace_back(
        "^dispatch/[^/]*/[^/]*$|^dispatch/.*/simdjson$|^(dispatch|unevaluated)/.*/parse$");
  }
  return request;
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
      pass.run();
      if (pass.items > 0) benchmarks.push_back({name, std::move(pass)});
    }
    return true;
  } catch (const std::exception& error) {
    fmt::print(stderr, "assay-bench: {}: {}\n", name, error.what());
    return false;
  }
}

int run(const Request& request) {
  if (request.help) {
    fmt::print("{}", usage);
    return 0;
  }
  std::vector<Benchmark> benchmarks;
  int status = 0;
  for (const Workload& workload : request.workloads) {
    if (!prepare(workload, request, benchmarks)) status = 1;
  }
  if (benchmarks.empty() && status == 0) throw std::runtime_error("no benchmark is selected");
  if (request.check) {
    for (const Benchmark& benchmark : benchmarks) fmt::print("{}\n", benchmark.name);
    return status;
  }
  const Results results = time_benchmarks(benchmarks, request.google_flags);
  fmt::print(request.google_flags.empty() ? stdout : stderr, "{}{}",
             request.quick ? "" : tables_text(results), targets_text(results));
  if (!request.json_file.empty()) write_file(request.json_file, results_json(results));
  return status;
}

}  // namespace
}  // namespace assay::bench

int main(int argc, char** argv) {
  try {
    return assay::bench::run(assay::bench::parse_request({argv, argv + argc}));
  } catch (const std::exception& error) {
    fmt::print(stderr, "assay-bench: {}\n", error.what());
    return 2;
  }
}
