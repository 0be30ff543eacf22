// Times passes with Google Benchmark.
#pragma once

#include <string>
#include <vector>

#include "passes.h"
#include "results.h"

namespace assay::bench {

struct Benchmark {
  std::string name;
  Pass pass;
};

// `flags` are Google Benchmark's own; if there are any, it also prints its own report.
Results time_benchmarks(const std::vector<Benchmark>& benchmarks, const std::vector<std::string>& flags);

}  // namespace assay::bench
