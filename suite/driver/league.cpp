#include "driver/league.h"

#include <map>
#include <ostream>
#include <stdexcept>

#include <fmt/format.h>

#include "driver/bowtie_client.h"
#include "driver/locations.h"
#include "kit/display.h"
#include "kit/table.h"

namespace assay::suite {
namespace {

struct ShippedAdapter {
  std::string name;
  std::string command;
  std::string needs;
};

std::vector<ShippedAdapter> shipped_adapters() {
  const auto word = [](const std::filesystem::path& path) {
    return fmt::format("'{}'", escaped(path.string(), {{'\'', R"('\'')"}}));
  };
  const std::filesystem::path data = data_folder();
  const std::string npm = fmt::format("Node, and `npm install` in {}",
                                      (exists(data / "package.json") ? data : data.parent_path()).string());
  return {
      {"ajv", fmt::format("node {}", word(data / "ajv/adapter.js")), npm},
      {"Hyperjump", fmt::format("node {}", word(data / "adapters/hyperjump.js")), npm},
      {"Python's jsonschema", word(data / "adapters/python_jsonschema.py"), "the package python3-jsonschema"},
      {"valijson", word(program_folder() / "assay-adapter-valijson"),
       "a build with libvalijson-dev and rapidjson-dev"},
      {"RapidJSON", word(program_folder() / "assay-adapter-rapidjson"), "a build with rapidjson-dev"},
  };
}

// For each dialect that the implementation has. It has none in which it skips every test.
std::map<Dialect, Tally> tallies_by_dialect(const Conformance& conformance, const Run& run) {
  std::map<Dialect, Tally> tallies;
  for (std::size_t i = 0; i < conformance.cases.size(); ++i) {
    for (const Result& result : run.results[i]) tallies[conformance.cases[i].dialect].add(result);
  }
  std::erase_if(tallies, [](const auto& entry) { return entry.second.skipped == entry.second.tests(); });
  return tallies;
}

table::Table by_dialect(const Conformance& conformance) {
  table::Table made{"dialects", "Required tests passed, by dialect", {"dialect", "tests"}};
  const std::map<Dialect, Tally> all = tallies_by_dialect(conformance, conformance.runs.front());
  for (const auto& [dialect, tally] : all)
    made.rows.push_back({std::string(to_string(dialect)), tally.tests()});
  for (const Run& run : conformance.runs) {
    made.columns.push_back(run.implementation);
    const std::map<Dialect, Tally> tallies = tallies_by_dialect(conformance, run);
    auto row = made.rows.begin();
    for (const auto& [dialect, tally] : all) {
      table::Cell& cell = (row++)->emplace_back();
      if (tallies.contains(dialect)) cell = tallies.at(dialect).passed;
    }
  }
  return made;
}

// The suite has a file for each keyword.
table::Table by_keyword(const Conformance& conformance) {
  table::Table made{"keywords", "Percentage passed, by keyword, in the dialects that each has", {"keyword"}};
  std::map<std::string, std::vector<Tally>> keywords;  // by implementation
  for (const Run& run : conformance.runs) {
    const std::map<Dialect, Tally> dialects = tallies_by_dialect(conformance, run);
    for (std::size_t i = 0; i < conformance.cases.size(); ++i) {
      std::vector<Tally>& tallies = keywords[std::filesystem::path(conformance.cases[i].file).stem()];
      tallies.resize(conformance.runs.size());
      if (!dialects.contains(conformance.cases[i].dialect)) continue;
      for (const Result& result : run.results[i]) tallies[made.columns.size() - 1].add(result);
    }
    made.columns.push_back(run.implementation);
  }
  for (const auto& [keyword, tallies] : keywords) {
    std::vector<table::Cell>& row = made.rows.emplace_back(1, keyword);
    // Rounded down, so that 100 means every test.
    for (const Tally& tally : tallies) {
      table::Cell& cell = row.emplace_back();
      if (tally.tests() > 0) cell = tally.passed * 100 / tally.tests();
    }
  }
  return made;
}

}  // namespace

void league_command(RunRequest request, std::ostream& out, std::ostream& err) {
  std::vector<std::string> commands;
  for (const ShippedAdapter& adapter : shipped_adapters()) {
    // What they print when they crash on a test is no news here.
    const std::string command = adapter.command + " 2>/dev/null";
    try {
      const BowtieClient client(command);
      commands.push_back(command);
    } catch (const std::runtime_error&) {
      err << printable(fmt::format("note: {} is left out; it needs {}", adapter.name, adapter.needs)) << '\n';
    }
  }
  request.implementations.insert(request.implementations.begin(), commands.begin(), commands.end());
  request.with_assay = true;
  request.groups = {"required"};
  const Conformance conformance = run_tests(request, err);

  const table::Output output = request.output == "json"       ? table::Output::json
                               : request.output == "markdown" ? table::Output::markdown
                                                              : table::Output::text;
  err << fmt::format("Ran {}.\n\n", printable(conformance.suite));
  if (!(out << table::write({by_dialect(conformance), by_keyword(conformance)}, output) << std::flush)) {
    throw std::runtime_error("cannot write the tables");
  }
}

}  // namespace assay::suite
