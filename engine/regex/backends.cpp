// The public side of the backends: their names, and the budget of one match.
#include "regex/backends.h"

#include "support/budget.h"

namespace assay {
namespace {

class BuiltInBackend : public RegexBackend {
 public:
  using Compile = std::unique_ptr<RegexMatcher> (*)(const RegexTree&);
  BuiltInBackend(std::string_view name, Compile compile) : name_(name), compile_(compile) {}
  std::string_view name() const override { return name_; }
  std::unique_ptr<RegexMatcher> compile(const RegexTree& pattern) const override { return compile_(pattern); }

 private:
  std::string_view name_;
  Compile compile_;
};

const auto& built_in_backends() {
  static const BuiltInBackend backends[] = {{"re2", regex::compile_re2},
                                            {"pcre2", regex::compile_pcre2},
                                            {"std", regex::compile_std},
                                            {"ecma", regex::compile_ecma}};
  return backends;
}

// By default 10 million steps, which is some 50 ms, and enough more to pass over a long subject a few times.
std::uint64_t match_allowance(std::uint64_t work, std::size_t subject_bytes) {
  std::uint64_t steps = 0;
  return __builtin_mul_overflow(work, 10'000 + subject_bytes / 64, &steps) ? UINT64_MAX : steps;
}

}  // namespace

std::vector<std::string> regex_backend_names(const Options& options) {
  std::vector<std::string> names{"auto"};
  for (const auto& backend : built_in_backends()) names.emplace_back(backend.name());
  for (const auto& backend : options.regex_backends) names.emplace_back(backend->name());
  return names;
}

const RegexBackend* find_regex_backend(std::string_view name, const Options& options) {
  for (const auto& backend : options.regex_backends) {
    if (backend->name() == name) return backend.get();
  }
  for (const auto& backend : built_in_backends()) {
    if (backend.name() == name) return &backend;
  }
  return nullptr;
}

RegexBudget::RegexBudget(Budget& budget, std::size_t subject_bytes)
    : budget_(budget), remaining_(match_allowance(budget.limits().work, subject_bytes)) {}

const Limits& RegexBudget::limits() const { return budget_.limits(); }

void RegexBudget::spend(std::uint64_t steps) {
  if (steps > remaining_) give_up();
  remaining_ -= steps;
  budget_.spend(steps);
}

void RegexBudget::give_up() { throw LimitReached("matching a pattern takes too much work", "work"); }

}  // namespace assay
