// assay-regex: compares the regex backends on what they support, what they answer and how long they take.
#include <fmt/format.h>
#include <getopt.h>

#include <array>
#include <cstdio>
#include <stdexcept>

#include "assay/regex.h"
#include "compare.h"
#include "kit/files.h"
#include "measure.h"

namespace assay::regex_bench {
namespace {

constexpr std::string_view usage = R"(Usage: assay-regex [OPTION]... [PATTERNS.jsonl]...
       assay-regex [OPTION]... [--schema] SCHEMA.json [DOCUMENT | FOLDER]...

Compares the regex backends. With no file it uses a bundled set of patterns. A line of PATTERNS.jsonl is
{"pattern": "^a", "match": ["ab"], "miss": ["ba"]}. A DOCUMENT is JSON, or JSON Lines if named .jsonl or .ndjson.

  --schema FILE      use this schema's patterns, on the strings that each meets in the documents
  --ref FILE         a document that the schema refers to, by its $id or its file name; may be repeated
  --dialect NAME     the dialect of a schema without $schema
  --regex NAME       only this backend: auto, re2, pcre2, std or ecma; may be repeated
  --raw              also give each library the pattern untranslated
  --worst-case       instead, show how the time grows on patterns that are hard for some backend
  --check            check the answers and time nothing
  --output FORMAT    table (the default), markdown or json

Exit status: 0 done; 1 a backend that is not raw gave a wrong answer; 2 wrong usage or unusable input.
)";

struct Request {
  Options options;
  std::string schema;
  std::vector<std::filesystem::path> files;
  std::vector<std::string> backends;
  Output output = Output::table;
  bool raw = false, worst_case = false, check = false, help = false;
};

Output output_named(std::string_view name) {
  if (name == "table") return Output::table;
  if (name == "markdown") return Output::markdown;
  if (name == "json") return Output::json;
  throw std::runtime_error("--output must be table, markdown or json");
}

Request parse_request(int argc, char** argv) {
  const std::array<option, 10> options = {{{"schema", required_argument, nullptr, 's'},
                                           {"ref", required_argument, nullptr, 'f'},
                                           {"dialect", required_argument, nullptr, 'd'},
                                           {"regex", required_argument, nullptr, 'b'},
                                           {"raw", no_argument, nullptr, 'r'},
                                           {"worst-case", no_argument, nullptr, 'w'},
                                           {"check", no_argument, nullptr, 'c'},
                                           {"output", required_argument, nullptr, 'o'},
                                           {"help", no_argument, nullptr, 'h'},
                                           {}}};
  Request request;
  request.options.match_basename = true;
  for (int letter = 0; (letter = getopt_long(argc, argv, "h", options.data(), nullptr)) != -1;) {
    switch (letter) {
      case 's': request.schema = optarg; break;
      case 'f': request.options.registry[optarg] = read_file(optarg); break;
      case 'd': request.options.dialect = optarg; break;
      case 'b': request.backends.emplace_back(optarg); break;
      case 'r': request.raw = true; break;
      case 'w': request.worst_case = true; break;
      case 'c': request.check = true; break;
      case 'o': request.output = output_named(optarg); break;
      case 'h': request.help = true; break;
      default: throw std::runtime_error("see --help");
    }
  }
  request.files.assign(argv + optind, argv + argc);
  if (request.schema.empty() && !request.files.empty() && has_extension(request.files[0], ".json")) {
    request.schema = request.files[0];
    request.files.erase(request.files.begin());
  }
  if (request.worst_case && (request.check || !request.schema.empty() || !request.files.empty())) {
    throw std::runtime_error("--worst-case times its own patterns, so it takes no files and no --check");
  }
  return request;
}

std::vector<Options> chosen_backends(const Request& request) {
  Options options;
  add_raw_backends(options);
  std::vector<Options> backends;
  for (const std::string& name : request.backends.empty() ? regex_backend_names() : request.backends) {
    backends.emplace_back(options).regex = name;
    const std::string raw_name = name + "-raw";
    if (request.raw && find_regex_backend(raw_name, options) != nullptr)
      backends.emplace_back(options).regex = raw_name;
  }
  return backends;
}

Cases chosen_cases(const Request& request) {
  Cases cases;
  if (!request.schema.empty()) {
    cases = collect_cases(request.schema, request.files, request.options);
    for (Case& test : cases) label(test);
  } else if (request.files.empty()) {
    cases = bundled_cases();
  } else {
    for (const auto& file : request.files) {
      for (Case& test : read_cases(file)) cases.push_back(std::move(test));
    }
  }
  if (cases.empty()) throw std::runtime_error("there is no pattern to compare the backends on");
  return cases;
}

int run(const Request& request) {
  if (request.help) {
    fmt::print("{}", usage);
    return 0;
  }
  const std::vector<Options> backends = chosen_backends(request);
  const Comparison comparison = request.worst_case ? compare_worst_cases(backends)
                                                   : compare(chosen_cases(request), backends, !request.check);
  fmt::print("{}", write(comparison.tables, request.output));
  return comparison.all_right ? 0 : 1;
}

}  // namespace
}  // namespace assay::regex_bench

int main(int argc, char** argv) {
  try {
    return assay::regex_bench::run(assay::regex_bench::parse_request(argc, argv));
  } catch (const std::exception& error) {
    fmt::print(stderr, "assay-regex: {}\n", error.what());
    return 2;
  }
}
