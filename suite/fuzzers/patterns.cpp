// A pattern and its subjects: every backend that takes the pattern gives the same answers.
#include <optional>

#include "assay/regex.h"
#include "fuzzers/fuzzer.h"

namespace assay::fuzzers {
namespace {

std::optional<Validator> validator_for(std::string_view pattern, const std::string& backend) {
  Options options;
  options.regex = backend;
  options.limits.work = 3;
  options.limits.stack = std::size_t{1} << 20;
  try {
    return Validator(compile(fmt::format(R"({{"pattern":{}}})", quote(pattern)), options));
  } catch (const UnusableSchema& unusable) {
    const bool at_a_limit = !unusable.problems().front().limit.empty();
    require(backend != "auto" || at_a_limit || !validator_for(pattern, "ecma"), "auto takes every pattern");
    return std::nullopt;
  }
}

}  // namespace

void fuzz(std::string_view input) {
  const Parts parts(input);
  if (!is_utf8(parts[0])) return;
  std::vector<std::optional<Outcome>> answers(parts.size());
  for (const std::string& backend : regex_backend_names()) {
    if (backend == "std" && input.size() % 4 != 0) continue;  // it would take most of the time
    std::optional<Validator> validator = validator_for(parts[0], backend);
    if (!validator) continue;
    require(has_format("regex", parts[0]), "a usable pattern has the format regex");
    for (std::size_t i = 1; i < parts.size(); ++i) {
      if (!is_utf8(parts[i])) continue;
      const Outcome answer = validator->check(quote(parts[i]));
      if (answer == Outcome::undecided) continue;
      require(answers[i].value_or(answer) == answer, "backends agree:", fmt::format("{} {}", backend, i));
      answers[i] = answer;
    }
  }
}

}  // namespace assay::fuzzers
