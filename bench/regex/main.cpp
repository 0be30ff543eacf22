// assay-regex: compares the regex backends on what they support, what they answer and how long they take.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <stdexcept>

#include "assay/regex.h"
#include "backends/more/more.h"
#include "compare.h"
#include "kit/files.h"
#include "measure.h"

namespace assay::regex_bench {
namespace {

constexpr const char* footer =
    R"(With no file, a bundled set of patterns is used. A line of a patterns file is
{"pattern": "^a", "match": ["ab"], "miss": ["ba"]}. A document is JSON, or JSON Lines if named .jsonl or .ndjson.

Exit status: 0 done; 1 a backend that is not raw gave a wrong answer; 2 wrong usage or unusable input.)";

struct Request {
  Options options;
  std::string schema;
  std::vector<std::filesystem::path> files;
  std::vector<std::string> references;
  std::vector<std::string> backends;
  std::vector<std::string> libraries;
  std::size_t generate = 10;
  std::string output = "table";
  bool raw = false;
  bool worst_case = false;
  bool check = false;
};

Output output_named(std::string_view name) {
  if (name == "markdown") return Output::markdown;
  return name == "json" ? Output::json : Output::text;
}

void add_options(CLI::App& app, Request& request) {
  app.footer(footer);
  app.add_option("FILE", request.files,
                 "Files of patterns; or a schema, then its documents and their folders");
  app.add_option("--schema", request.schema, "The schema, if its name does not end in .json");
  app.add_option("--ref", request.references, "A document that the schema refers to, by its $id or file name")
      ->allow_extra_args(false);
  app.add_option("--dialect", request.options.dialect, "The dialect of a schema without $schema");
  app.add_option("--regex", request.backends, "Only this backend; may be repeated")->allow_extra_args(false);
  app.add_option("--regex-library", request.libraries,
                 "Also the backend in this shared library; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  app.add_option("--generate", request.generate,
                 "Matches to generate from each pattern, each with near misses")
      ->check(CLI::Range(0, 100'000))
      ->capture_default_str();
  app.add_flag("--raw", request.raw, "Also give RE2, PCRE2 and std::regex the pattern untranslated");
  app.add_flag("--worst-case", request.worst_case, "Instead, show how the time grows on hard patterns");
  app.add_flag("--check", request.check, "Check the answers and time nothing");
  app.add_option("--output", request.output, "The form of the report")
      ->check(CLI::IsMember({"table", "markdown", "json"}));
}

// Works out what the options leave unsaid.
void complete(Request& request) {
  request.options.match_basename = true;
  for (const std::string& file : request.references) request.options.registry[file] = read_file(file);
  if (request.schema.empty() && !request.files.empty() && has_extension(request.files[0], ".json")) {
    request.schema = request.files[0];
    request.files.erase(request.files.begin());
  }
  if (request.worst_case && (request.check || !request.schema.empty() || !request.files.empty())) {
    throw std::runtime_error("--worst-case times its own patterns, so it takes no files and no --check");
  }
}

std::vector<Options> chosen_backends(const Request& request) {
  Options options;
  backends::add_more(options, request.libraries);
  const auto names = regex_backend_names(options);
  backends::add_raw(options);
  std::vector<Options> chosen;
  for (const std::string& name : request.backends.empty() ? names : request.backends) {
    chosen.emplace_back(options).regex = name;
    const std::string raw_name = name + "-raw";
    if (request.raw && find_regex_backend(raw_name, options) != nullptr)
      chosen.emplace_back(options).regex = raw_name;
  }
  return chosen;
}

Cases chosen_cases(const Request& request, const std::optional<Corpus>& corpus) {
  Cases cases;
  if (corpus) {
    cases = collect_cases(*corpus);
  } else if (request.files.empty()) {
    cases = bundled_cases();
  } else {
    for (const auto& file : request.files) {
      for (Case& test : read_cases(file)) cases.push_back(std::move(test));
    }
  }
  if (cases.empty()) throw std::runtime_error("there is no pattern to compare the backends on");
  complete_cases(cases, request.generate);
  return cases;
}

int run(int argc, char** argv) {
  CLI::App app("Compares regex backends on what they take, what they answer and how long they need.",
               "assay-regex");
  Request request;
  add_options(app, request);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  complete(request);
  const std::vector<Options> backends = chosen_backends(request);
  std::optional<Corpus> corpus;
  if (!request.schema.empty()) corpus = read_corpus(request.schema, request.files, request.options);
  const Comparison comparison =
      request.worst_case ? compare_worst_cases(backends)
                         : compare(chosen_cases(request, corpus), corpus, backends, !request.check);
  fmt::print("{}", write(comparison.tables, output_named(request.output)));
  return comparison.all_right ? 0 : 1;
}

}  // namespace
}  // namespace assay::regex_bench

int main(int argc, char** argv) {
  try {
    return assay::regex_bench::run(argc, argv);
  } catch (const std::exception& error) {
    fmt::print(stderr, "assay-regex: {}\n", error.what());
    return 2;
  }
}
