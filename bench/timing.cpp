#include "timing.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

namespace assay::bench {
namespace {

class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>&) override {}
};

double nanoseconds_for(const Pass& pass, int times) {
  const auto start = std::chrono::steady_clock::now();
  for (int done = 0; done < times; ++done) pass.run();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

// Short passes are timed in batches, so that reading the clock does not count.
int batch_size(const Pass& pass) {
  pass.run();
  int batch = 1;
  while (nanoseconds_for(pass, batch) < 20'000) batch *= 2;
  return batch;
}

// One repetition. Whatever else the machine does only adds time, so the best pass is the steadiest figure.
Timing best_pass(benchmark::State& state, const Pass& pass, int batch) {
  pass.renew();
  pass.run();  // warms the caches
  const auto items = static_cast<double>(pass.items);
  Timing best{.bytes = static_cast<double>(pass.bytes) / items};
  while (state.KeepRunningBatch(batch)) {
    best.nanoseconds = std::min(best.nanoseconds, nanoseconds_for(pass, batch) / batch / items);
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(pass.items));
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(pass.bytes));
  state.counters["best_ns_per_item"] = best.nanoseconds;
  return best;
}

void initialize(const std::vector<std::string>& flags) {
  // Short repetitions in random order: a busy moment then spoils one repetition of several benchmarks, not
  // all of one. Later flags override these.
  static std::vector<std::string> arguments = {
      "assay-bench", "--benchmark_repetitions=6", std::string("--benchmark_min_time=0.002") + ASSAY_SECONDS,
      "--benchmark_enable_random_interleaving=true", "--benchmark_display_aggregates_only=true"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  std::vector<char*> argv(arguments.size());
  std::transform(arguments.begin(), arguments.end(), argv.begin(),
                 [](std::string& text) { return text.data(); });
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
  if (argc > 1) throw std::runtime_error(std::string("Google Benchmark has no option ") + argv[1]);
}

}  // namespace

Results time_benchmarks(const std::vector<Benchmark>& benchmarks, const std::vector<std::string>& flags) {
  initialize(flags);
  Results results;
  if (benchmarks.empty()) return results;
  for (const Benchmark& one : benchmarks) {
    // Google Benchmark needs the same number of iterations, and so the same batch, in every repetition.
    benchmark::RegisterBenchmark(one.name.c_str(),
                                 [&, batch = batch_size(one.pass)](benchmark::State& state) {
                                   results.record(one.name, best_pass(state, one.pass, batch));
                                 });
  }
  SilentReporter silent;
  benchmark::RunSpecifiedBenchmarks(flags.empty() ? &silent : nullptr);
  benchmark::Shutdown();
  return results;
}

}  // namespace assay::bench
