// A pass is the unit that is timed: one workload, once through, in one mode. Google Benchmark times them.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "results.h"
#include "workloads/workload.h"

namespace assay::bench {

struct Pass {
  std::function<void()> run;  // throws at a wrong answer
  // Gives `run` a new parser and new scratch memory. Where a buffer happens to straddle a page, a parse takes
  // up to half as long again, so no one placement should decide a figure.
  std::function<void()> renew;
  std::size_t items = 0;  // the documents or schemas that it goes through; there may be none
  std::size_t bytes = 0;  // their size as text
};

// Jobs compiled and laid out in memory, shared by the passes over them.
struct Fixture;

// Throws if a schema is unusable or an invalid document is not rejected.
std::shared_ptr<Fixture> make_fixture(const std::vector<Job>& jobs);

Pass make_pass(const std::shared_ptr<Fixture>& fixture, std::string_view mode);

struct Benchmark {
  std::string name;
  Pass pass;
};

// `flags` are Google Benchmark's own; if there are any, it also prints its own report.
Results time_benchmarks(const std::vector<Benchmark>& benchmarks, const std::vector<std::string>& flags);

}  // namespace assay::bench
