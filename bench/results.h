// What a run measured, and how that stands against the project's targets.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace assay::bench {

// For one document or schema, on average over the best pass.
struct Timing {
  double nanoseconds = std::numeric_limits<double>::infinity();
  double bytes = 0;
};

class Results {
 public:
  void record(const std::string& benchmark, Timing timing);

  // These give nothing where a benchmark did not run.
  std::optional<double> time(const std::string& benchmark) const;
  std::optional<double> ratio(const std::string& benchmark, const std::string& yardstick) const;
  std::optional<double> time_per_byte(const std::string& benchmark) const;

  // The workloads that ran and whose names have a match of the regular expression, with numbers in order.
  std::vector<std::string> workloads(const std::string& pattern) const;

  const std::map<std::string, Timing>& timings() const { return timings_; }

 private:
  std::map<std::string, Timing> timings_;
};

struct Target {
  std::string name;
  double measured;
  double limit;
  bool at_most = true;

  bool met() const { return at_most ? measured <= limit : measured >= limit; }
};

// Those for which the run has figures.
std::vector<Target> judge_targets(const Results& results);

std::string tables_text(const Results& results);
std::string targets_text(const Results& results);
std::string summary_text(const Results& results);  // one sentence
std::string results_json(const Results& results);

}  // namespace assay::bench
