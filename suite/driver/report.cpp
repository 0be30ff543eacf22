#include "driver/report.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "assay/json.h"
#include "cases/fields.h"
#include "kit/display.h"
#include "kit/table.h"

namespace assay::suite {
namespace {

using RowKey = std::pair<Dialect, Group>;

struct Entry {
  const Case& test_case;
  const Test& test;
  const Result& result;
};

// One implementation's results in one dialect and group.
struct Cell {
  Tally tally;
  std::vector<Entry> entries;
};

std::map<RowKey, Cell> cells_of(const Conformance& conformance, const Run& run) {
  std::map<RowKey, Cell> cells;
  for (std::size_t i = 0; i < conformance.cases.size(); ++i) {
    const Case& test_case = conformance.cases[i];
    Cell& cell = cells[{test_case.dialect, test_case.group}];
    for (std::size_t j = 0; j < test_case.tests.size(); ++j) {
      cell.tally.add(run.results[i][j]);
      cell.entries.push_back({test_case, test_case.tests[j], run.results[i][j]});
    }
  }
  return cells;
}

table::Cell tally_cell(const Tally& tally) {
  std::string text = std::to_string(tally.passed);
  if (tally.failed != 0) text += fmt::format(", {} failed", tally.failed);
  if (tally.known != 0) text += fmt::format(", {} known", tally.known);
  if (tally.skipped != 0) text += fmt::format(", {} skipped", tally.skipped);
  return table::Figure{text};
}

// How many tests each implementation passes. The last row has the totals.
table::Table table_of(const Conformance& conformance) {
  table::Table made{"", "", {"Dialect", "Group", "Tests"}};
  for (const auto& [key, cell] : cells_of(conformance, conformance.runs.front())) {
    made.rows.push_back({folder_name(key.first), std::string(to_string(key.second)), cell.tally.tests()});
  }
  made.rows.push_back({"total", "", conformance.runs.front().total().tests()});
  for (const Run& run : conformance.runs) {
    made.columns.push_back(run.implementation);
    auto row = made.rows.begin();
    for (const auto& [key, cell] : cells_of(conformance, run)) (row++)->push_back(tally_cell(cell.tally));
    row->push_back(tally_cell(run.total()));
  }
  return made;
}

// Every failure, with all that is needed to reproduce it.
std::string list_failures(const Conformance& conformance, std::string_view indent) {
  std::string out;
  for (const Run& run : conformance.runs) {
    for (const auto& [key, cell] : cells_of(conformance, run)) {
      for (const auto& [test_case, test, result] : cell.entries) {
        if (result.status != Status::failed) continue;
        const std::string heading = fmt::format("{}, {}", run.implementation, folder_name(key.first));
        const Fields lines = {
            {"FAILED", heading},          {"  file", test_case.file},     {"  case", test_case.description},
            {"  test", test.description}, {"  schema", test_case.schema}, {"  data", test.data},
            {"  fault", result.message}};
        for (const auto& [label, text] : lines)
          out += fmt::format("{}{:<9}{}\n", indent, label, printable(text));
        out += '\n';
      }
    }
  }
  return out;
}

std::string note_excuses(const Conformance& conformance) {
  std::size_t excused = 0;
  for (const Run& run : conformance.runs) excused = std::max(excused, run.total().excused);
  if (excused == 0) return "";
  return fmt::format(
      "\nIn {} of the tests a parsed value cannot hold the document exactly, and is excused.\n", excused);
}

std::string xml(std::string_view text) { return escape_xml(printable(text)); }

std::string write_junit_test(const Entry& entry) {
  const auto& [test_case, test, result] = entry;
  const std::string start = fmt::format(R"(    <testcase classname="{}" name="{}: {}")", xml(test_case.file),
                                        xml(test_case.description), xml(test.description));
  if (result.status == Status::passed) return start + "/>\n";
  return fmt::format(
      "{0}><{1} message=\"{2}\">schema: {3}\ndata: {4}</{1}></testcase>\n", start,
      result.errored                    ? "error"
      : result.status == Status::failed ? "failure"
                                        : "skipped",
      xml(result.status == Status::known ? fmt::format("known failure: {}", result.message) : result.message),
      xml(test_case.schema), xml(test.data));
}

std::string write_json_cell(const Run& run, RowKey key, const Cell& cell) {
  std::map<Status, std::vector<std::string>> listed;
  for (const auto& [test_case, test, result] : cell.entries) {
    if (result.status == Status::passed) continue;
    listed[result.status].push_back(json_object({{"file", quote(printable(test_case.file))},
                                                 {"case", quote(test_case.description)},
                                                 {"test", quote(test.description)},
                                                 {"schema", test_case.schema},
                                                 {"data", test.data},
                                                 {"message", quote(result.message)}}));
  }
  return json_object({{"implementation", quote(run.implementation)},
                      {"dialect", quote(folder_name(key.first))},
                      {"group", quote(to_string(key.second))},
                      {"passed", std::to_string(cell.tally.passed)},
                      {"failed", std::to_string(cell.tally.failed)},
                      {"skipped", std::to_string(cell.tally.skipped)},
                      {"known", std::to_string(cell.tally.known)},
                      {"excused", std::to_string(cell.tally.excused)},
                      {"failures", json_array(listed[Status::failed])},
                      {"skips", json_array(listed[Status::skipped])},
                      {"knownFailures", json_array(listed[Status::known])}});
}

}  // namespace

void Tally::add(const Result& result) {
  if (result.status == Status::passed) ++passed;
  if (result.status == Status::failed) ++failed;
  if (result.status == Status::skipped) ++skipped;
  if (result.status == Status::known) ++known;
  if (result.excused) ++excused;
  if (result.errored) ++errored;
}

Tally Run::total() const {
  Tally tally;
  for (const std::vector<Result>& of_case : results) {
    for (const Result& result : of_case) tally.add(result);
  }
  return tally;
}

std::string write_text(const Conformance& conformance) {
  std::string out =
      fmt::format("{}Ran {}.\n\n{}{}\n", list_failures(conformance, ""), printable(conformance.suite),
                  table::write(table_of(conformance)), note_excuses(conformance));
  for (const Run& run : conformance.runs) {
    const Tally total = run.total();
    out += fmt::format("{} passed {} of {} tests", printable(run.implementation), total.passed,
                       total.tests() - total.skipped);
    if (total.skipped > 0) out += fmt::format(", and skipped {} more", total.skipped);
    out += total.known == 0
               ? ".\n"
               : fmt::format(". Known failures: {}. New failures: {}.\n", total.known, total.failed);
  }
  return out;
}

std::string write_markdown(const Conformance& conformance) {
  const std::string out = fmt::format("Ran {}.\n\n{}", table::escape_markdown(conformance.suite),
                                      table::write(table_of(conformance), table::Output::markdown));
  // Indented, the failures are a code block that nothing in them can end.
  const std::string failures = list_failures(conformance, "    ");
  return out + note_excuses(conformance) + (failures.empty() ? "" : "\n## Failures\n\n") + failures;
}

std::string write_json(const Conformance& conformance) {
  std::vector<std::string> results;
  for (const Run& run : conformance.runs) {
    for (const auto& [key, cell] : cells_of(conformance, run))
      results.push_back(write_json_cell(run, key, cell));
  }
  return json_object({{"suite", quote(printable(conformance.suite))}, {"results", json_array(results)}}) +
         '\n';
}

std::string write_junit(const Conformance& conformance) {
  std::string out = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\">\n",
                                xml(conformance.suite));
  for (const Run& run : conformance.runs) {
    for (const auto& [key, cell] : cells_of(conformance, run)) {
      out += fmt::format(
          "  <testsuite name=\"{}/{}/{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
          xml(run.implementation), folder_name(key.first), to_string(key.second), cell.entries.size(),
          cell.tally.failed - cell.tally.errored, cell.tally.errored, cell.tally.skipped + cell.tally.known);
      for (const Entry& entry : cell.entries) out += write_junit_test(entry);
      out += "  </testsuite>\n";
    }
  }
  return out + "</testsuites>\n";
}

}  // namespace assay::suite
