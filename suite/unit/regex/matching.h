// What the regex tests share.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assay/regex.h"
#include "regex/pattern.h"

namespace assay::test {

// A pattern on one backend, with a fresh budget for each subject.
class Probe {
 public:
  explicit Probe(std::string_view source, const std::string& backend = "auto", const Limits& limits = {})
      : limits_(limits) {
    Options options;
    options.regex = backend;
    options.limits = limits;
    Budget budget(limits_, source.size());
    try {
      pattern_.emplace(source, options, budget);
    } catch (const UnusablePattern& problem) {
      refusal = problem.what();
    }
  }

  bool declined() const { return refusal.starts_with("not faithfully evaluable"); }

  // "match", "miss", or why there is no answer.
  std::string answer(std::string_view subject, std::uint64_t* steps = nullptr) const {
    if (!pattern_) return refusal;
    Budget budget(limits_, pattern_->source().size());
    try {
      const bool found = budget.run(subject.size(), [&] { return pattern_->matches(subject, budget); });
      if (steps != nullptr) *steps = budget.spent();
      return found ? "match" : "miss";
    } catch (const LimitReached& limit) {
      return std::string("undecided: ") + limit.what();
    }
  }

  std::string refusal;

 private:
  Limits limits_;
  std::optional<regex::Pattern> pattern_;
};

}  // namespace assay::test
