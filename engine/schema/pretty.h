// Writes indented JSON, one token at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/text.h"

namespace assay::schema {

class PrettyWriter {
 public:
  // Once `white_space` bytes have gone into line ends and indentation, the rest is written without them.
  explicit PrettyWriter(std::size_t white_space = 0) : white_space_(white_space) {}

  void open(char bracket) {
    literal({&bracket, 1});
    levels_.push_back({.is_array = bracket == '['});
    last_ = Last::opening;
  }

  void close(char bracket) {
    levels_.pop_back();
    if (last_ != Last::opening) new_line();
    text_ += bracket;
    last_ = Last::value;
  }

  void name(std::string_view name) {
    string(name);
    levels_.back().name = name;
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
    if (!levels_.empty()) ++levels_.back().items;
    last_ = Last::value;
  }

  // The JSON Pointer of the value that is written next.
  std::string next_pointer() const {
    std::string pointer;
    for (const Level& level : levels_) {
      const std::size_t index = &level == &levels_.back() ? level.items : level.items - 1;
      append_pointer_token(pointer, level.is_array ? std::to_string(index) : level.name);
    }
    return pointer;
  }

  std::string take() { return std::move(text_) + '\n'; }

 private:
  enum class Last : char { name, opening, value };
  struct Level {
    bool is_array;
    std::size_t items = 0;  // begun so far
    std::string name = {};  // of the last member
  };

  void new_line() {
    const std::size_t indent = 2 * levels_.size();
    white_space_ -= std::min(white_space_, indent + 1);
    if (white_space_ > 0) text_.append(1, '\n').append(indent, ' ');
  }

  std::string text_;
  std::vector<Level> levels_;
  std::size_t white_space_;
  Last last_ = Last::name;  // nothing comes before the first value either
};

}  // namespace assay::schema
