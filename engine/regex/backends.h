// The built-in backends. Each returns null for a pattern that it cannot match exactly.
#pragma once

#include <memory>

#include "assay/regex.h"

namespace assay::regex {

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

std::unique_ptr<RegexMatcher> compile_ecma(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_re2(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_pcre2(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_std(const RegexTree& tree);

// The same libraries given the pattern as it was written. They are often wrong, and serve only to show it.
std::unique_ptr<RegexMatcher> compile_raw_re2(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_raw_pcre2(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_raw_std(const RegexTree& tree);

}  // namespace assay::regex
