// "auto" only parses when a schema is compiled, since most patterns of a large schema never meet a string.
// The first match builds a DFA, or the `ecma` matcher if the pattern has a backreference.
#include "regex/pattern.h"

#include <fmt/format.h>

#include "regex/dfa.h"
#include "regex/lookaround.h"
#include "regex/tree.h"
#include "support/text.h"

namespace assay::regex {
namespace {

std::uint64_t steps_for(std::string_view subject) { return 1 + subject.size() / 4; }

}  // namespace

bool is_too_long(std::string_view source, std::size_t limit) {
  return source.size() > limit && count_code_points(source) > limit;
}

Pattern::Pattern(std::string_view source, const Options& options, Budget& budget) {
  const RegexBackend* backend = chosen_backend(options);
  const std::size_t limit = options.limits.pattern_length;
  if (is_too_long(source, limit)) {
    const LimitReached reached(fmt::format("too long: over {} characters", limit), "pattern_length");
    throw UnusablePattern(reached.what(), reached.limit);
  }
  budget.spend(source.size());
  tree_ = parse(source);
  if (backend == nullptr) return;
  for (const auto& registered : options.regex_backends) {
    if (registered.get() == backend) registered_ = registered;
  }
  matcher_.offer(backend->compile(tree_));
  if (matcher_.get() != nullptr) return;
  const std::string reason = backend->why_declined(tree_);
  throw UnusablePattern(
      fmt::format("not faithfully evaluable by the regex backend {}{}; \"auto\" takes every pattern",
                  quote(options.regex), reason.empty() ? "" : fmt::format(" ({})", clip(reason, 100))));
}

Pattern::~Pattern() = default;

// The usual way calls nothing until it is done, and so saves no registers.
bool Pattern::matches(std::string_view subject, Budget& budget) const {
  const Dfa* dfa = dfa_.get();
  if (dfa == nullptr || !budget.try_spend(steps_for(subject))) [[unlikely]] {
    return matches_slowly(subject, budget);
  }
  return dfa->matches(subject, budget);
}

[[gnu::noinline]] bool Pattern::matches_slowly(std::string_view subject, Budget& budget) const {
  budget.spend(steps_for(subject));
  if (const Dfa* dfa = dfa_.get()) return dfa->matches(subject, budget);
  if (const auto* automata = lookarounds_.get())
    return LookaroundSearch(*automata, subject, budget).matches();
  if (matcher_.get() == nullptr) return build_and_match(subject, budget);
  RegexBudget allowance(budget, subject.size());
  return matcher_.get()->matches(subject, allowance);
}

[[gnu::noinline]] bool Pattern::build_and_match(std::string_view subject, Budget& budget) const {
  budget.spend(tree_.nodes.size());
  if (tree_.has_backreference) {
    matcher_.offer(compile_ecma(tree_));
  } else if (asks_no_questions(tree_)) {
    dfa_.offer(std::make_unique<Dfa>(tree_, budget));
  } else {
    lookarounds_.offer(std::make_unique<LookaroundAutomata>(tree_, budget));
  }
  return matches_slowly(subject, budget);
}

bool is_ecma_pattern(std::string_view source) {
  try {
    parse(source, Accept::the_letter);
    return true;
  } catch (const UnusablePattern&) {
    return false;
  }
}

}  // namespace assay::regex

namespace assay {

Regex::Regex(std::string_view pattern, const Options& options) : limits_(options.limits) {
  Budget budget(limits_, pattern.size());
  try {
    pattern_ =
        budget.run(0, [&] { return std::make_shared<const regex::Pattern>(pattern, options, budget); });
  } catch (const LimitReached& limit) {
    throw UnusablePattern(limit.what(), limit.limit);
  }
}

const RegexTree& Regex::tree() const { return pattern_->tree(); }

std::optional<bool> Regex::matches(std::string_view subject) const {
  Budget budget(limits_, pattern_->source().size());
  try {
    return budget.run(subject.size(), [&] { return pattern_->matches(subject, budget); });
  } catch (const LimitReached&) {
    return std::nullopt;
  }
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
