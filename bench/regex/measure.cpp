#include "measure.h"

#include <algorithm>
#include <chrono>
#include <span>

#include "regex/backends.h"
#include "regex/pattern.h"

namespace assay::regex_bench {
namespace {

constexpr int timing_rounds = 5;
constexpr double batch_nanoseconds = 30'000;  // long enough to hide the cost of reading the clock

template <class Work>
double nanoseconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

void keep_best(double& best, double time) { best = best == 0 ? time : std::min(best, time); }

// A case on one backend.
class Trial {
 public:
  Trial(const Case& test, const Options& options)
      : test_(test), options_(options), budget_(options.limits, test.pattern.size()) {
    try {
      pattern_ = compile();
    } catch (const regex::UnusablePattern&) {
      return;
    }
    result.supported = true;
  }

  std::optional<bool> answer(const std::string& subject) {
    if (!pattern_) return std::nullopt;
    try {
      return budget_.run(subject.size(), [&] { return pattern_->matches(subject, budget_); });
    } catch (const LimitReached&) {
      return std::nullopt;
    }
  }

  void check() {
    if (regex::is_ecma_pattern(test_.pattern) != test_.is_ecma) {
      result.wrong.push_back({"", test_.is_ecma ? "a syntax error" : "no syntax error"});
    }
    if (!pattern_) return;
    for (const Subject& subject : test_.subjects) {
      const auto found = answer(subject.text);
      ++(found ? result.answers : result.limits_hit);
      if (found && subject.matches && *found != *subject.matches)
        result.wrong.push_back({subject.text, *found ? "match" : "no match"});
    }
  }

  void time() {
    if (!pattern_) return;
    std::unique_ptr<regex::Pattern> fresh;
    const double compiling = nanoseconds([&] { fresh = compile(); });
    keep_best(result.compile, compiling);
    if (test_.subjects.empty() || result.limits_hit > 0) return;
    keep_best(result.first_use, compiling + time_passes(*fresh, {test_.subjects.data(), 1}, 1));
    if (passes_ == 0)
      passes_ =
          1 + static_cast<std::size_t>(batch_nanoseconds / (1 + time_passes(*pattern_, test_.subjects, 1)));
    keep_best(result.match, time_passes(*pattern_, test_.subjects, passes_) /
                                static_cast<double>(passes_ * test_.subjects.size()));
  }

  Measurement result;

 private:
  std::unique_ptr<regex::Pattern> compile() {
    return budget_.run(0, [&] { return std::make_unique<regex::Pattern>(test_.pattern, options_, budget_); });
  }

  // Each subject has already been answered within the limits, so all of them together get no limit.
  double time_passes(const regex::Pattern& pattern, std::span<const Subject> subjects, std::size_t passes) {
    return budget_.run(UINT64_MAX / 4, [&] {
      return nanoseconds([&] {
        for (std::size_t pass = 0; pass < passes; ++pass) {
          for (const Subject& subject : subjects) pattern.matches(subject.text, budget_);
        }
      });
    });
  }

  const Case& test_;
  const Options& options_;
  Budget budget_;
  std::unique_ptr<regex::Pattern> pattern_;
  std::size_t passes_ = 0;
};

}  // namespace

void add_raw_backends(Options& options) {
  options.regex_backends.push_back(
      std::make_shared<regex::BuiltInBackend>("re2-raw", regex::compile_raw_re2));
  options.regex_backends.push_back(
      std::make_shared<regex::BuiltInBackend>("pcre2-raw", regex::compile_raw_pcre2));
  options.regex_backends.push_back(
      std::make_shared<regex::BuiltInBackend>("std-raw", regex::compile_raw_std));
}

bool is_raw(const std::string& backend) { return backend.ends_with("-raw"); }

void label(Case& unlabelled) {
  for (const char* backend : {"ecma", "auto"}) {
    Options options;
    options.regex = backend;
    Trial trial(unlabelled, options);
    for (Subject& subject : unlabelled.subjects) {
      if (!subject.matches) subject.matches = trial.answer(subject.text);
    }
  }
}

std::vector<Measurement> measure(const Case& test, const std::vector<Options>& backends, bool timed) {
  std::vector<Trial> trials;
  trials.reserve(backends.size());
  for (const Options& options : backends) trials.emplace_back(test, options).check();
  for (int round = 0; timed && round < timing_rounds; ++round) {
    for (Trial& trial : trials) trial.time();
  }
  std::vector<Measurement> results;
  results.reserve(trials.size());
  for (Trial& trial : trials) results.push_back(std::move(trial.result));
  return results;
}

}  // namespace assay::regex_bench
