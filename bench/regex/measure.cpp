#include "measure.h"

#include <algorithm>
#include <chrono>
#include <span>

#include "assay/regex.h"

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

std::optional<Regex> compile_if_usable(const std::string& pattern, const Options& options) {
  try {
    return Regex(pattern, options);
  } catch (const UnusablePattern&) {
    return std::nullopt;
  }
}

double time_passes(const Regex& pattern, std::span<const Subject> subjects, std::size_t passes) {
  return nanoseconds([&] {
    for (std::size_t pass = 0; pass < passes; ++pass) {
      for (const Subject& subject : subjects) pattern.matches(subject.text);
    }
  });
}

// A case on one backend.
class Trial {
 public:
  Trial(const Case& test, const Options& options)
      : test_(test), options_(options), pattern_(compile_if_usable(test.pattern, options)) {
    result.supported = pattern_.has_value();
  }

  std::optional<bool> answer(const std::string& subject) const {
    return pattern_ ? pattern_->matches(subject) : std::nullopt;
  }

  void check() {
    if (compile_if_usable(test_.pattern, {}).has_value() != test_.is_ecma) {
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
    std::optional<Regex> fresh;
    const double compiling = nanoseconds([&] { fresh.emplace(test_.pattern, options_); });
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
  const Case& test_;
  const Options& options_;
  std::optional<Regex> pattern_;
  std::size_t passes_ = 0;
};

}  // namespace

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
