#include "regex/pattern.h"

#include <fmt/core.h>

#include "regex/backends.h"
#include "regex/parser.h"
#include "support/text.h"

namespace assay::regex {

struct Pattern::Compiled {
  RegexTree tree;
  std::unique_ptr<RegexMatcher> matcher;
};

Pattern::Pattern(std::string_view source, const Options& options, Budget& budget) {
  const RegexBackend* backend = find_regex_backend(options.regex == "auto" ? "ecma" : options.regex, options);
  if (backend == nullptr)
    throw std::invalid_argument(fmt::format("{} is no regex backend", quote(options.regex)));
  const std::size_t limit = options.limits.pattern_length;
  if (source.size() > limit && count_code_points(source) > limit) {
    throw UnusablePattern(
        LimitReached(fmt::format("too long: over {} characters", limit), "pattern_length").what());
  }
  budget.spend(source.size());
  auto compiled = std::make_unique<Compiled>();
  compiled->tree = parse(source);
  compiled->matcher = backend->compile(compiled->tree);
  if (!compiled->matcher) {
    throw UnusablePattern(fmt::format("the regex backend {} cannot evaluate it faithfully; \"auto\" can",
                                      quote(options.regex)));
  }
  compiled_ = std::move(compiled);
}

Pattern::~Pattern() = default;

std::string_view Pattern::source() const { return compiled_->tree.source; }

bool Pattern::matches(std::string_view subject, Budget& budget) const {
  RegexBudget allowance(budget, subject.size());
  return compiled_->matcher->matches(subject, allowance);
}

bool is_ecma_pattern(std::string_view source) {
  try {
    parse(source);
    return true;
  } catch (const UnusablePattern&) {
    return false;
  }
}

}  // namespace assay::regex
