#include "results.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <re2/re2.h>

#include "assay/json.h"
#include "kit/table.h"
#include "workloads/workload.h"

namespace assay::bench {
namespace {

using table::geometric_mean;

// A key under which "object-20" sorts before "object-100".
std::pair<std::string, long> natural_order(const std::string& name) {
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  return {name.substr(0, digits), std::strtol(name.c_str() + digits, nullptr, 10)};
}

struct Column {
  std::string title;
  std::function<std::optional<double>(const Results&, const std::string& workload)> figure;
};

struct Summary {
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

// The steps of the sweeps at which the time for a byte more than doubles.
table::Table cliffs_of(const Results& results) {
  table::Table made{"", "Cliffs, against a tenth of the size", {"", "times as slow"}};
  for (const std::string& workload : results.workloads("^sweep/")) {
    for (const std::string mode : {"text", "compile"}) {
      const std::string benchmark = fmt::format("{}/{}", workload, mode);
      const std::string tenth = fmt::format("{}/{}", workload.substr(0, workload.size() - 1), mode);
      const std::optional<double> after = results.time_per_byte(benchmark);
      const std::optional<double> before = results.time_per_byte(tenth);
      if (before && after && *after > 2 * *before) made.rows.push_back({benchmark, *after / *before});
    }
  }
  return made;
}

std::vector<Summary> all_summaries() {
  const std::vector<Column> corpus = {time_column("text ns", "text", 1),
                                      ratio_column("text", "text", "parse"),
                                      ratio_column("unpadded", "unpadded", "parse"),
                                      ratio_column("lines", "lines", "parse"),
                                      ratio_column("parsed", "simdjson", "parse"),
                                      ratio_column("invalid", "invalid", "invalid-parse"),
                                      ratio_column("explain", "explain", "invalid-parse"),
                                      ratio_column("fill", "fill", "parse"),
                                      ratio_column("compile", "compile", "schema-parse"),
                                      time_column("compile us", "compile", 1000)};
  std::vector<Column> values;
  for (const std::string_view mode : value_modes()) {
    values.push_back(ratio_column(std::string(mode), std::string(mode), "parse"));
  }
  const auto per_part = [](double parts) -> std::vector<Column> {
    return {time_column("text ns", "text", parts), time_column("parsed ns", "simdjson", parts),
            ratio_column("text", "text", "parse"), ratio_column("parsed", "simdjson", "parse")};
  };
  return {
      {"Keywords, per item", "^dispatch/[^/]*$", per_part(100)},
      {"Objects, per member", "^dispatch/object/", per_part(1000)},
      {"Patterns, per item", "^regex/", per_part(100)},
      {"Lookarounds, per item", "^lookaround/", per_part(100)},
      {"Formats, per string", "^format/", per_part(100)},
      {"Tracked / untracked",
       "^unevaluated/.*/tracked$",
       {tracking_column("text", "text"), tracking_column("parsed", "simdjson")}},
      {"Growth, ns per byte",
       "^growth/",
       {per_byte_column("parse", "parse"), per_byte_column("text", "text"),
        per_byte_column("parsed", "simdjson"), per_byte_column("compile", "compile"),
        per_byte_column("lint", "lint")}},
      {"Sweeps, ns per byte",
       "^sweep/",
       {per_byte_column("text", "text"), per_byte_column("compile", "compile")}},
      {"Two threads / one", "^sample/", {ratio_column("speed", "threads-1", "threads-2")}},
      {"Samples", "^sample/", corpus},
      {"OpenAPI descriptions", "^openapi/", corpus},
      {"Corpora, with default options", "^default-options/", corpus},
      {"MCP and A2UI", "^(mcp|a2ui)/", corpus},
      {"Values of each library / bare parse", "^(sample|corpus)/", values},
      {"Lint",
       "^(sample|corpus|mcp)/",
       {time_column("lint us", "lint", 1000), ratio_column("lint / compile", "lint", "compile")}},
      {"Compat and generate",
       "^(sample|corpus)/",
       {time_column("compat us", "compat", 1000), ratio_column("compat / compile", "compat", "compile"),
        time_column("generate us", "generate", 1000)}},
      {"Corpora", "^corpus/", corpus},
  };
}

// Leaves out the columns that have no figures, and has no rows if none has.
table::Table table_of(const Summary& summary, const Results& results) {
  const std::vector<std::string> workloads = results.workloads(summary.workloads);
  table::Table made{"", summary.title, {""}};
  for (const std::string& name : workloads) made.rows.push_back({name.substr(name.find('/') + 1)});
  made.rows.push_back({"geometric mean"});
  for (const Column& column : summary.columns) {
    std::vector<std::optional<double>> figures(workloads.size());
    for (std::size_t row = 0; row < workloads.size(); ++row)
      figures[row] = column.figure(results, workloads[row]);
    figures.push_back(geometric_mean(figures));
    if (!figures.back()) continue;
    made.columns.push_back(column.title);
    for (std::size_t row = 0; row < figures.size(); ++row) {
      made.rows[row].push_back(figures[row] ? table::Cell(*figures[row]) : table::Cell());
    }
  }
  if (made.columns.size() == 1) made.rows.clear();
  return made;
}

using Figures = std::vector<std::optional<double>>;

std::optional<double> worst(const Figures& figures) {
  return figures.empty() ? std::nullopt : *std::max_element(figures.begin(), figures.end());
}

std::optional<double> median(Figures figures) {
  std::sort(figures.begin(), figures.end());
  return figures.empty() ? std::nullopt : figures[figures.size() / 2];
}

// The targets that need no other validator to measure; scripts/compare has the rest.
class Judge {
 public:
  explicit Judge(const Results& results) : results_(results) {}

  std::vector<Target> targets() && {
    add_corpus_targets();
    add("compile MCP tools / bare parse", geometric_mean(ratios("^mcp/tools$", "compile", "schema-parse")),
        100);
    add("A2UI: explain / bare parse, worst", worst(ratios("^a2ui/", "explain", "invalid-parse")), 15);
    for (const std::string order : {"declared", "shuffled"}) add_width_target(order);
    for (const std::string mode : {"text", "simdjson"}) {
      add_tracking_target("static", mode, 1.1);
      add_tracking_target("branch", mode, 1.5);
    }
    if (const auto speed_up = geometric_mean(ratios("", "threads-1", "threads-2"))) {
      targets_.push_back({"two threads / one, speed", *speed_up, 1.8, false});
    }
    return std::move(targets_);
  }

 private:
  void add(std::string name, std::optional<double> measured, double limit) {
    if (measured) targets_.push_back({std::move(name), *measured, limit});
  }

  Figures ratios(const std::string& workloads, std::string_view mode, std::string_view yardstick) const {
    Figures figures;
    for (const std::string& name : results_.workloads(workloads)) {
      figures.push_back(
          results_.ratio(fmt::format("{}/{}", name, mode), fmt::format("{}/{}", name, yardstick)));
    }
    return figures;
  }

  // The samples stand in where there are no real corpora.
  void add_corpus_targets() {
    const bool real = !results_.workloads("^corpus/").empty();
    const std::string corpora = real ? "^corpus/" : "^sample/";
    const std::string label = real ? "corpora: " : "samples: ";
    add(label + "text / bare parse", geometric_mean(ratios(corpora, "text", "parse")), 1.5);
    add(label + "text / bare parse, worst", worst(ratios(corpora, "text", "parse")), 2.5);
    add(label + "JSON Lines / bare parse", geometric_mean(ratios(corpora, "lines", "parse")), 1.25);
    add(label + "parsed / bare parse", geometric_mean(ratios(corpora, "simdjson", "parse")), 0.5);
    for (const std::string_view mode : value_modes()) {
      add(fmt::format("{}{} / parsed", label, mode), geometric_mean(ratios(corpora, mode, "simdjson")), 3);
    }
    add(label + "Schema::check / Validator::check", geometric_mean(ratios(corpora, "schema", "text")), 1.1);
    add(label + "explain / check, valid", geometric_mean(ratios(corpora, "explain-valid", "text")), 1.1);
    add(label + "explain / bare parse, invalid", geometric_mean(ratios(corpora, "explain", "invalid-parse")),
        4);
    add(label + "compile / bare parse", geometric_mean(ratios(corpora, "compile", "schema-parse")), 100);
    add(label + "lint / compile, worst", worst(ratios(corpora, "lint", "compile")), 50);
    add(label + "compat / compile, median", median(ratios(corpora, "compat", "compile")), 50);
  }

  // "Flat" is read as: at no width does a member cost half as much again as at 4 names.
  void add_width_target(const std::string& order) {
    const std::string prefix = "dispatch/object/" + order + "-";
    Figures figures;
    for (const std::string& name : results_.workloads("^" + prefix + "\\d\\d")) {
      figures.push_back(results_.ratio(name + "/text", prefix + "4/text"));
    }
    add("time per member, " + order + ": worst width / 4 names", worst(figures), 1.5);
  }

  void add_tracking_target(const std::string& kind, const std::string& mode, double limit) {
    Figures figures;
    for (const std::string& name : results_.workloads("^unevaluated/" + kind + ".*/tracked$")) {
      const std::string pair = name.substr(0, name.rfind('/'));
      figures.push_back(results_.ratio(fmt::format("{}/tracked/{}", pair, mode),
                                       fmt::format("{}/untracked/{}", pair, mode)));
    }
    add(fmt::format("unevaluated, {}, {} / untracked", kind, mode == "text" ? "text" : "parsed"),
        geometric_mean(figures), limit);
  }

  const Results& results_;
  std::vector<Target> targets_;
};

}  // namespace

void Results::record(const std::string& benchmark, Timing timing) {
  Timing& best = timings_[benchmark];
  if (timing.nanoseconds < best.nanoseconds) best = timing;
}

std::optional<double> Results::time(const std::string& benchmark) const {
  if (!timings_.contains(benchmark)) return std::nullopt;
  return timings_.at(benchmark).nanoseconds;
}

std::optional<double> Results::ratio(const std::string& benchmark, const std::string& yardstick) const {
  if (!time(benchmark) || !time(yardstick)) return std::nullopt;
  return *time(benchmark) / *time(yardstick);
}

std::optional<double> Results::time_per_byte(const std::string& benchmark) const {
  if (!time(benchmark)) return std::nullopt;
  return *time(benchmark) / timings_.at(benchmark).bytes;
}

std::vector<std::string> Results::workloads(const std::string& pattern) const {
  const RE2 expression(pattern);
  std::vector<std::string> names;
  for (const auto& [benchmark, timing] : timings_) {
    const std::string name = benchmark.substr(0, benchmark.rfind('/'));
    if (RE2::PartialMatch(name, expression) && (names.empty() || names.back() != name)) names.push_back(name);
  }
  std::stable_sort(names.begin(), names.end(), [](const auto& left, const auto& right) {
    return natural_order(left) < natural_order(right);
  });
  return names;
}

std::string results_json(const Results& results) {
  json::Writer out(1);
  out.open('{')
      .name("version")
      .number(1)
      .member("compiler", ASSAY_COMPILER)
      .member("libraries", ASSAY_LIBRARIES);
  out.name("nanoseconds").open('{');
  for (const auto& [name, timing] : results.timings())
    out.name(name).literal(fmt::format("{:.6g}", timing.nanoseconds));
  out.close('}').name("targets").open('[');
  for (const Target& target : judge_targets(results)) {
    out.open('{')
        .member("name", target.name)
        .name("measured")
        .literal(fmt::format("{:.4g}", target.measured));
    out.name("limit")
        .literal(fmt::format("{}", target.limit))
        .name("atMost")
        .boolean(target.at_most)
        .close('}');
  }
  return out.close(']').close('}').take() + '\n';
}

std::string tables_text(const Results& results) {
  std::vector<table::Table> tables;
  for (const Summary& summary : all_summaries()) tables.push_back(table_of(summary, results));
  tables.push_back(cliffs_of(results));
  std::string text = table::write(tables, table::Output::text);
  if (text.empty()) return text;
  return "Where no unit or yardstick is given, a figure is a multiple of simdjson's bare parse of the same "
         "text.\n\n" +
         text;
}

std::string summary_text(const Results& results) {
  std::vector<std::optional<double>> speeds, ratios;
  for (const std::string& name : results.workloads("")) {
    if (const auto per_byte = results.time_per_byte(name + "/text")) speeds.emplace_back(1000 / *per_byte);
    ratios.push_back(results.ratio(name + "/text", name + "/parse"));
  }
  const auto speed = geometric_mean(speeds);
  const auto ratio = geometric_mean(ratios);
  if (!speed || !ratio) return "";
  return fmt::format(
      "assay validates {:.0f} MB of JSON a second on one core, in {:.1f} times simdjson's time to parse "
      "it.\n",
      *speed, *ratio);
}

std::vector<Target> judge_targets(const Results& results) { return Judge(results).targets(); }

std::string targets_text(const Results& results) {
  table::Table made{"", "", {"Targets", "measured", "target", ""}};
  for (const Target& target : judge_targets(results)) {
    made.rows.push_back({target.name, table::Figure{fmt::format("{:.2f}x", target.measured)},
                         fmt::format("{} {}x", target.at_most ? "at most" : "at least", target.limit),
                         target.met() ? "met" : "MISSED"});
  }
  return made.rows.empty() ? "" : table::write(made);
}

}  // namespace assay::bench
