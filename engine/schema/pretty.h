// Writes indented JSON, one token at a time.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "support/text.h"

namespace assay::schema {

class PrettyWriter {
 public:
  void open(char bracket) {
    literal({&bracket, 1});
    ++depth_;
    last_ = Last::opening;
  }

  void close(char bracket) {
    --depth_;
    if (last_ != Last::opening) new_line();
    text_ += bracket;
    last_ = Last::value;
  }

  void name(std::string_view name) {
    string(name);
    text_ += ": ";
    last_ = Last::name;
  }

  void string(std::string_view value) { literal(quote(value)); }

  void member(std::string_view member_name, std::string_view value) {
    name(member_name);
    string(value);
  }

  void literal(std::string_view json) {
    if (last_ == Last::value) text_ += ',';
    if (last_ != Last::name) new_line();
    text_ += json;
    last_ = Last::value;
  }

  std::string take() { return std::move(text_) + '\n'; }

 private:
  enum class Last : char { name, opening, value };

  void new_line() { text_.append(1, '\n').append(2 * depth_, ' '); }

  std::string text_;
  std::size_t depth_ = 0;
  Last last_ = Last::name;  // nothing comes before the first value either
};

}  // namespace assay::schema
