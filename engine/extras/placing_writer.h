// Writes indented JSON, and knows the JSON Pointer of the place that it has reached.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "assay/json.h"

namespace assay::schema {

class PlacingWriter {
 public:
  // Once about `white_space` bytes have gone into indentation, the rest is written without any.
  explicit PlacingWriter(std::size_t white_space = 0) : white_space_(white_space) {}

  void open(char bracket) {
    start_value();
    out_.open(bracket);
    levels_.push_back({.is_array = bracket == '['});
  }

  void close(char bracket) {
    out_.close(bracket);
    levels_.pop_back();
  }

  void name(std::string_view name) {
    out_.name(name);
    levels_.back().name = name;
  }

  void literal(std::string_view json) {
    start_value();
    out_.literal(json);
  }

  void member(std::string_view member_name, std::string_view text) {
    name(member_name);
    literal(quote(text));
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

  std::string take() { return out_.take() + '\n'; }

 private:
  static constexpr std::size_t indent = 2;
  struct Level {
    bool is_array;
    std::size_t items = 0;  // begun so far
    std::string name = {};  // of the last member
  };

  void start_value() {
    if (!levels_.empty()) ++levels_.back().items;
    white_space_ -= std::min(white_space_, indent * levels_.size());
    if (white_space_ == 0) out_.stop_indenting();
  }

  json::Writer out_{indent};
  std::vector<Level> levels_;
  std::size_t white_space_;
};

}  // namespace assay::schema
