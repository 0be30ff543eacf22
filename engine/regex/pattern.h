// A compiled `pattern`, as the rest of the engine sees it.
//
//   text ─ parser ─> tree ─┬─ nfa ─ dfa     linear time; lookaround answers its questions
//                          ├─ backtrack     for a pattern with a backreference
//                          └─ backends/     a regex library, if the options name one
#pragma once

#include <memory>
#include <string_view>

#include "assay/regex.h"
#include "support/budget.h"

namespace assay::regex {

// Immutable, and safe to share between threads.
class Pattern {
 public:
  // Throws UnusablePattern, LimitReached, and std::invalid_argument if `options.regex` names no backend.
  Pattern(std::string_view source, const Options& options, Budget& budget);
  ~Pattern();

  const RegexTree& tree() const;
  std::string_view source() const { return tree().source; }

  // Whether the pattern matches anywhere in the UTF-8 subject. Throws LimitReached rather than guess.
  bool matches(std::string_view subject, Budget& budget) const;

 private:
  struct Compiled;
  std::unique_ptr<const Compiled> compiled_;
};

// Null for "auto". Throws std::invalid_argument if `options.regex` names no backend.
const RegexBackend* chosen_backend(const Options& options);

// Whether it has more than `limit` characters.
bool is_too_long(std::string_view source, std::size_t limit);

// For `format: regex`.
bool is_ecma_pattern(std::string_view source);

}  // namespace assay::regex
