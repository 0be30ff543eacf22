#include "results.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"
#include "workloads/templates.h"

namespace assay::bench {
namespace {

// A key under which "object-20" sorts before "object-100".
std::pair<std::string, long> natural_order(const std::string& name) {
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  return {name.substr(0, digits), std::strtol(name.c_str() + digits, nullptr, 10)};
}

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

std::optional<double> geometric_mean(const std::vector<std::optional<double>>& figures) {
  double sum = 0;
  double count = 0;
  for (const std::optional<double>& figure : figures) {
    if (!figure) continue;
    sum += std::log(*figure);
    ++count;
  }
  if (count == 0) return std::nullopt;
  return std::exp(sum / count);
}

std::string results_json(const Results& results) {
  std::vector<std::string> benchmarks;
  for (const auto& [name, timing] : results.timings()) {
    benchmarks.push_back(fmt::format("\n{}:{:.6g}", quote(name), timing.nanoseconds));
  }
  std::vector<std::string> targets;
  for (const Target& target : judge_targets(results)) {
    targets.push_back(fmt::format("\n{{\"name\":{},\"measured\":{:.4g},\"limit\":{},\"atMost\":{}}}",
                                  quote(target.name), target.measured, target.limit, target.at_most));
  }
  return fmt::format(R"({{"version":1,"compiler":{},"libraries":{},"nanoseconds":{{{}}},"targets":[{}]}})",
                     quote(ASSAY_COMPILER), quote(ASSAY_LIBRARIES), comma_separated(benchmarks),
                     comma_separated(targets));
}

}  // namespace assay::bench
