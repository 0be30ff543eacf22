// What it takes to make a regex backend out of a regex library: have `translate_regex` write the pattern in
// the library's syntax, compile that text, and wrap the function that does both in a `LibraryBackend`.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "assay/assay.h"
#include "assay/regex.h"

#pragma GCC visibility push(default)
namespace assay {

// The library cannot match a pattern exactly as ECMA-262 does. The text says why: "it has no lookbehind".
class RegexDeclined : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What a library's syntax has. The defaults suit those that descend from Perl's.
struct RegexSyntax {
  std::string_view start = "\\A";   // matches at the very start of the subject, and nowhere else
  std::string_view end = "\\z";     // and this at the very end
  bool braced_hex = true;           // \x{10FFFF}; without it, what is beyond ASCII is written as itself
  bool ascii_word_boundary = true;  // \b knows only [0-9A-Z_a-z]; without it, \b is written as lookarounds
  bool lookahead = true;
  bool lookbehind = true;
  // \g{1}. Libraries differ from ECMA-262 on a group that took no part or that is inside a repeat.
  bool backreferences = false;
  std::uint64_t max_count = 999'999;
};

// Writes the pattern with every class, escape and property spelled out as code points, so that no library's
// own idea of \s, "." or "$" comes into it. Throws RegexDeclined if the syntax lacks something that the
// pattern needs, or if the pattern is too deep or too large to hand to a library safely.
std::string translate_regex(const RegexTree& pattern, const RegexSyntax& syntax = {});

// A backend made from a function that returns a matcher or throws RegexDeclined.
class LibraryBackend : public RegexBackend {
 public:
  using Compile = std::unique_ptr<RegexMatcher> (*)(const RegexTree&);
  LibraryBackend(std::string_view name, Compile compile) : name_(name), compile_(compile) {}

  std::string_view name() const override { return name_; }
  std::unique_ptr<RegexMatcher> compile(const RegexTree& pattern) const override;
  std::string why_declined(const RegexTree& pattern) const override;

 private:
  std::string name_;
  Compile compile_;
};

}  // namespace assay
#pragma GCC visibility pop

// In one file of a shared library, this offers a backend to the option --regex-library of assay-regex,
// assay-suite and assay-bench. Its argument makes the backend, and the library links assay::assay.
#define ASSAY_EXPORT_REGEX_BACKEND(...)                                                        \
  extern "C" [[gnu::visibility("default")]] const char* assay_regex_backend_version() {        \
    return assay::version().data();                                                            \
  }                                                                                            \
  extern "C" [[gnu::visibility("default")]] const assay::RegexBackend* assay_regex_backend() { \
    static const auto backend = __VA_ARGS__;                                                   \
    return &backend;                                                                           \
  }
