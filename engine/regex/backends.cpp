// The public side of the backends: their names, and the budget of one match.
#include "regex/backends.h"

#include "support/budget.h"

namespace assay {
namespace {

const auto& built_in_backends() {
  static const regex::BuiltInBackend backends[] = {{"re2", regex::compile_re2},
                                                   {"pcre2", regex::compile_pcre2},
                                                   {"std", regex::compile_std},
                                                   {"ecma", regex::compile_ecma}};
  return backends;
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

// By default 10 million steps, and enough more to pass over a long subject a few times.
std::uint64_t RegexBudget::remaining() const {
  std::uint64_t allowance = 0;
  if (__builtin_mul_overflow(limits().work, 10'000 + subject_bytes_ / 64, &allowance)) return UINT64_MAX;
  return allowance - spent_;
}

const Limits& RegexBudget::limits() const { return budget_.limits(); }

void RegexBudget::spend(std::uint64_t steps) {
  if (steps > remaining()) give_up();
  spent_ += steps;
  budget_.spend(steps);
}

void RegexBudget::give_up() { throw LimitReached("matching a pattern takes too much work", "work"); }

}  // namespace assay
