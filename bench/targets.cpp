// The targets that need no other validator to measure; scripts/compare has the rest.
#include <fmt/format.h>

#include <algorithm>

#include "results.h"

namespace assay::bench {
namespace {

using Figures = std::vector<std::optional<double>>;

std::optional<double> worst(const Figures& figures) {
  return figures.empty() ? std::nullopt : *std::max_element(figures.begin(), figures.end());
}

class Judge {
 public:
  explicit Judge(const Results& results) : results_(results) {}

  std::vector<Target> targets() && {
    add_corpus_targets();
    add("compile MCP tools / bare parse", geometric_mean(ratios("^mcp/tools$", "compile", "schema-parse")),
        100);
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
    add(label + "parsed / bare parse", geometric_mean(ratios(corpora, "simdjson", "parse")), 0.5);
    add(label + "nlohmann / parsed", geometric_mean(ratios(corpora, "nlohmann", "simdjson")), 3);
    add(label + "compile / bare parse", geometric_mean(ratios(corpora, "compile", "schema-parse")), 100);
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

std::vector<Target> judge_targets(const Results& results) { return Judge(results).targets(); }

std::string targets_text(const Results& results) {
  std::string rows;
  for (const Target& target : judge_targets(results)) {
    rows += fmt::format("{:<52}{:>8.2f}x  {} {:<5} {}\n", target.name, target.measured,
                        target.at_most ? "at most " : "at least", fmt::format("{}x", target.limit),
                        target.met() ? "met" : "MISSED");
  }
  return rows.empty() ? "" : fmt::format("{:<52}{:>9}  {}\n{}", "Targets", "measured", "target", rows);
}

}  // namespace assay::bench
