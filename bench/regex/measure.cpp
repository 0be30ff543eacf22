#include "measure.h"

#include <algorithm>
#include <chrono>
#include <span>

#include "assay/assay.h"
#include "assay/regex.h"

namespace assay::regex_bench {
namespace {

constexpr int timing_rounds = 5;
constexpr double batch_nanoseconds = 30'000;  // long enough to hide the cost of reading the clock
constexpr double document_batch_nanoseconds = 5'000'000;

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

  void check() {
    const std::optional<Regex> reference = compile_if_usable(test_.pattern, {});
    if (reference.has_value() != test_.is_ecma) {
      result.wrong.push_back({"", test_.is_ecma ? "a syntax error" : "no syntax error"});
    }
    if (pattern_) {
      for (const Subject& subject : test_.subjects) check_answer(*pattern_, subject);
      answered_own_ = result.limits_hit == 0;
      // Reaching a limit is slow, and once is enough to know.
      for (const Subject& subject : test_.generated) {
        if (result.limits_hit == 0) check_answer(*pattern_, subject);
      }
    } else if (reference) {
      result.declined = find_regex_backend(options_.regex, options_)->why_declined(reference->tree());
    }
  }

  void time() {
    if (!pattern_) return;
    std::optional<Regex> fresh;
    const double compiling = nanoseconds([&] { fresh.emplace(test_.pattern, options_); });
    keep_best(result.compile, compiling);
    if (test_.subjects.empty() || !answered_own_) return;
    keep_best(result.first_use, compiling + time_passes(*fresh, {test_.subjects.data(), 1}, 1));
    if (passes_ == 0)
      passes_ =
          1 + static_cast<std::size_t>(batch_nanoseconds / (1 + time_passes(*pattern_, test_.subjects, 1)));
    keep_best(result.match, time_passes(*pattern_, test_.subjects, passes_) /
                                static_cast<double>(passes_ * test_.subjects.size()));
  }

  Measurement result;

 private:
  void check_answer(const Regex& pattern, const Subject& subject) {
    const std::optional<bool> found = pattern.matches(subject.text);
    ++(found ? result.answers : result.limits_hit);
    if (found && subject.matches && *found != *subject.matches) {
      result.wrong.push_back({subject.text, *found ? "match" : "no match"});
    }
  }

  const Case& test_;
  const Options& options_;
  std::optional<Regex> pattern_;
  bool answered_own_ = false;  // no limit stopped any of the subjects that are timed
  std::size_t passes_ = 0;
};

// Nothing if the backend declines one of the schema's patterns.
std::optional<Validator> validator_on(const Corpus& corpus, const Options& backend) {
  Options options = corpus.options;
  options.regex = backend.regex;
  options.regex_backends = backend.regex_backends;
  try {
    return Validator(compile(corpus.schema, options));
  } catch (const UnusableSchema&) {
    return std::nullopt;
  }
}

double time_a_document(Validator& validator, const std::vector<std::string>& documents) {
  double total = 0;
  std::size_t checked = 0;
  for (std::size_t passes = 1; total < document_batch_nanoseconds; passes *= 2) {
    total += nanoseconds([&] {
      for (std::size_t pass = 0; pass < passes; ++pass) {
        for (const std::string& document : documents) validator.check(document);
      }
    });
    checked += passes * documents.size();
  }
  return total / static_cast<double>(checked);
}

}  // namespace

bool is_raw(const std::string& backend) { return backend.ends_with("-raw"); }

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

std::vector<DocumentMeasurement> measure(const Corpus& corpus, const std::vector<Options>& backends,
                                         bool timed) {
  Validator reference(compile(corpus.schema, corpus.options));
  std::vector<std::optional<Validator>> validators;
  std::vector<DocumentMeasurement> results;
  for (const Options& backend : backends) {
    std::optional<Validator>& validator = validators.emplace_back(validator_on(corpus, backend));
    DocumentMeasurement& result = results.emplace_back(DocumentMeasurement{validator.has_value()});
    for (const std::string& document : corpus.documents) {
      if (validator && validator->check(document) != reference.check(document)) ++result.changed;
    }
  }
  for (int round = 0; timed && !corpus.documents.empty() && round < timing_rounds; ++round) {
    for (std::size_t b = 0; b < backends.size(); ++b) {
      std::optional<Validator>& validator = validators[b];
      if (validator) keep_best(results[b].nanoseconds, time_a_document(*validator, corpus.documents));
    }
  }
  return results;
}

}  // namespace assay::regex_bench
