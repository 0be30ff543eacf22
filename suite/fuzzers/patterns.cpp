// A pattern and its subjects: every backend that takes the pattern gives the same answers.
#include <optional>

#include "assay/regex.h"
#include "fuzzers/fuzzer.h"
#include "regex/pattern.h"

namespace assay::fuzzers {

void fuzz(std::string_view input) {
  const Parts parts(input);
  const bool is_ecma = regex::is_ecma_pattern(parts[0]);
  std::vector<std::optional<bool>> answers(parts.size());
  Options options;
  options.limits.work = 3;
  options.limits.stack = std::size_t{1} << 20;
  Budget budget(options.limits);
  for (const std::string& backend : regex_backend_names()) {
    if (backend == "std" && input.size() % 4 != 0) continue;  // it would take most of the time
    options.regex = backend;
    try {
      const regex::Pattern pattern(parts[0], options, budget);
      require(is_ecma, "a usable pattern has the format regex");
      for (std::size_t i = 1; i < parts.size(); ++i) {
        const bool answer = budget.run(input.size(), [&] { return pattern.matches(parts[i], budget); });
        // An nlohmann string can hold any bytes. They have no right answer, but must do no harm.
        if (!is_utf8(parts[0]) || !is_utf8(parts[i])) continue;
        require(answers[i].value_or(answer) == answer, "backends agree:", backend + fmt::format(" {}", i));
        answers[i] = answer;
      }
    } catch (const regex::UnusablePattern& refusal) {
      if (std::string_view(refusal.what()).starts_with("not an ECMA-262")) return;
      require(backend != "auto", "auto takes every pattern");
    } catch (const LimitReached&) {
      continue;
    }
  }
}

}  // namespace assay::fuzzers
