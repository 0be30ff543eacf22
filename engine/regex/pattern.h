// A compiled `pattern`, as the rest of the engine sees it.
#pragma once

#include <memory>
#include <stdexcept>
#include <string_view>

#include "assay/options.h"
#include "support/budget.h"

namespace assay::regex {

// The pattern is too long, is not ECMA-262, or cannot be evaluated faithfully by the chosen backend.
class UnusablePattern : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Immutable, and safe to share between threads.
class Pattern {
 public:
  // Throws UnusablePattern, LimitReached, and std::invalid_argument if `options.regex` names no backend.
  Pattern(std::string_view source, const Options& options, Budget& budget);
  ~Pattern();

  std::string_view source() const;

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
