// The summary: a table for each group of workloads.
#include <fmt/format.h>

#include <functional>

#include "results.h"

namespace assay::bench {
namespace {

struct Column {
  std::string title;
  std::function<std::optional<double>(const Results&, const std::string& workload)> figure;
};

struct Table {
  std::string title;
  std::string workloads;  // a regular expression
  std::vector<Column> columns;
};

Column ratio_column(std::string title, const std::string& mode, const std::string& yardstick) {
  return {std::move(title), [=](const Results& results, const std::string& workload) {
            return results.ratio(workload + "/" + mode, workload + "/" + yardstick);
          }};
}

// The time for one of the `parts` of a document.
Column time_column(std::string title, const std::string& mode, double parts) {
  return {std::move(title), [=](const Results& results, const std::string& workload) {
            const std::optional<double> time = results.time(workload + "/" + mode);
            return time ? std::optional(*time / parts) : std::nullopt;
          }};
}

Column per_byte_column(std::string title, const std::string& mode) {
  return {std::move(title), [=](const Results& results, const std::string& workload) {
            return results.time_per_byte(workload + "/" + mode);
          }};
}

Column tracking_column(std::string title, const std::string& mode) {
  return {std::move(title), [=](const Results& results, const std::string& workload) {
            const std::string pair = workload.substr(0, workload.rfind('/'));
            return results.ratio(workload + "/" + mode, pair + "/untracked/" + mode);
          }};
}

std::vector<Table> all_tables() {
  const std::vector<Column> corpus = {time_column("text ns", "text", 1),
                                      ratio_column("text", "text", "parse"),
                                      ratio_column("unpadded", "unpadded", "parse"),
                                      ratio_column("parsed", "simdjson", "parse"),
                                      ratio_column("nlohmann", "nlohmann", "parse"),
                                      ratio_column("invalid", "invalid", "invalid-parse"),
                                      ratio_column("explain", "explain", "invalid-parse"),
                                      ratio_column("compile", "compile", "schema-parse"),
                                      time_column("compile us", "compile", 1000)};
  const auto per_part = [](double parts) -> std::vector<Column> {
    return {time_column("text ns", "text", parts), time_column("parsed ns", "simdjson", parts),
            ratio_column("text", "text", "parse"), ratio_column("parsed", "simdjson", "parse")};
  };
  return {
      {"Keywords, per item", "^dispatch/[^/]*$", per_part(100)},
      {"Objects, per member", "^dispatch/object/", per_part(1000)},
      {"Patterns, per item", "^regex/", per_part(100)},
      {"Formats, per string", "^format/", per_part(100)},
      {"Tracked / untracked",
       "^unevaluated/.*/tracked$",
       {tracking_column("text", "text"), tracking_column("parsed", "simdjson")}},
      {"Growth, ns per byte",
       "^growth/",
       {per_byte_column("parse", "parse"), per_byte_column("text", "text"),
        per_byte_column("parsed", "simdjson"), per_byte_column("compile", "compile")}},
      {"Two threads / one", "^sample/", {ratio_column("speed", "threads-1", "threads-2")}},
      {"Samples", "^sample/", corpus},
      {"MCP and A2UI", "^(mcp|a2ui)/", corpus},
      {"Corpora", "^corpus/", corpus},
  };
}

std::string figure_text(std::optional<double> figure) {
  return figure ? fmt::format("{:.{}f}", *figure, *figure < 10 ? 2 : *figure < 100 ? 1 : 0) : "-";
}

// Leaves out the columns that have no figures, and gives no text if none has.
std::string table_text(const Table& table, const Results& results) {
  const std::vector<std::string> workloads = results.workloads(table.workloads);
  std::vector<std::string> lines = {fmt::format("{:<30}", table.title)};
  for (const std::string& name : workloads)
    lines.push_back(fmt::format("  {:<28}", name.substr(name.find('/') + 1)));
  lines.push_back(fmt::format("  {:<28}", "geometric mean"));

  bool any = false;
  for (const Column& column : table.columns) {
    std::vector<std::optional<double>> figures(workloads.size());
    for (std::size_t row = 0; row < workloads.size(); ++row)
      figures[row] = column.figure(results, workloads[row]);
    figures.push_back(geometric_mean(figures));
    if (!figures.back()) continue;
    any = true;
    const std::size_t width = std::max<std::size_t>(column.title.size(), 6) + 2;
    lines[0] += fmt::format("{:>{}}", column.title, width);
    for (std::size_t row = 0; row < figures.size(); ++row) {
      lines[row + 1] += fmt::format("{:>{}}", figure_text(figures[row]), width);
    }
  }
  std::string text;
  for (const std::string& line : lines) text.append(line).append("\n");
  return any ? text + "\n" : "";
}

}  // namespace

std::string tables_text(const Results& results) {
  std::string text;
  for (const Table& table : all_tables()) text += table_text(table, results);
  if (text.empty()) return text;
  return "Where no unit or yardstick is given, a figure is a multiple of simdjson's bare parse of the same "
         "text.\n\n" +
         text;
}

}  // namespace assay::bench
