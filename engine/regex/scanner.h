// The pieces of a pattern that hold no other pattern: escapes, classes, counts and group names.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regex/characters.h"

namespace assay::regex {

class Scanner {
 public:
  struct Counts {
    std::uint64_t min;
    std::uint64_t max;
  };

  // What the scanner reads of character sets is appended to `items`.
  Scanner(std::string_view source, std::vector<RegexTree::Item>& items) : source_(source), items_(items) {}

  bool done() const { return at_ == source_.size(); }
  std::size_t position() const { return at_; }
  std::string_view before(std::size_t at) const { return source_.substr(0, at); }
  std::string_view rest() const { return source_.substr(at_); }
  char peek() const { return done() ? '\0' : source_[at_]; }
  char32_t next() { return read_forward(source_, at_); }
  bool eat(std::string_view text) {
    const bool found = source_.substr(at_).starts_with(text);
    if (found) at_ += text.size();
    return found;
  }

  // Throws UnusablePattern, with the place counted in characters.
  [[noreturn]] void fail(std::string_view reason) const { fail(reason, at_); }
  [[noreturn]] void fail(std::string_view reason, std::size_t after) const;

  std::optional<std::uint64_t> decimal();
  std::optional<Counts> counts();  // at "{"; reads nothing if the brace is a literal
  std::u32string group_name();     // after "<"
  void escape();                   // after "\"
  void class_contents();           // after "[" or "[^"
  void add(Ranges ranges);
  void add(char32_t c) { items_.push_back({.range = {c, c}}); }

 private:
  std::optional<char32_t> class_atom();
  bool class_escape();
  void property(bool negated);
  char32_t character_escape();
  char32_t unicode_escape();
  std::optional<char32_t> hex(std::size_t length);

  std::string_view source_;
  std::size_t at_ = 0;
  std::vector<RegexTree::Item>& items_;
};

}  // namespace assay::regex
