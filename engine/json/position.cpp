#include "assay/position.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "assay/json.h"
#include "json/syntax.h"
#include "support/text.h"

namespace assay {
namespace {

using json::Lexer;
using json::Token;

// Moves a position forward to a later offset.
Position advance(std::string_view text, Position from, std::size_t offset) {
  for (; from.offset < offset; ++from.offset) {
    const char c = text[from.offset];
    if (c == '\n' || (c == '\r' && text.substr(from.offset + 1, 1) != "\n")) {
      ++from.line;
      from.column = 1;
    } else if (starts_code_point(c)) {
      ++from.column;
    }
  }
  return from;
}

Position start_of(std::string_view text) {
  return {1, 1, text.size() - without_byte_order_mark(text).size()};
}

// The pointers are merged into a tree, which is followed through the text.
class Locator {
 public:
  explicit Locator(std::string_view text) : text_(text), lexer_(text), position_(start_of(text)) {}

  std::size_t add(std::string_view pointer) {
    std::size_t step = 0;
    while (!pointer.empty()) {
      const std::size_t end = std::min(pointer.find('/', 1), pointer.size());
      const auto added =
          steps_[step].children.emplace(unescape_pointer_token(pointer.substr(1, end - 1)), steps_.size());
      const std::size_t parent = std::exchange(step, added.first->second);
      if (added.second) steps_.push_back({parent, {}, {}});
      pointer.remove_prefix(end);
    }
    return step;
  }

  void follow() {
    const Token root = lexer_.next();
    enter(0, root, root);
    while (!open_.empty()) {
      const Token first = lexer_.next();
      if (first.sort == Token::Sort::end) return;
      if (first.is(']') || first.is('}')) {
        open_.pop_back();
      } else if (!first.is(',')) {
        read_child(first);
      }
    }
  }

  Place place_of(std::size_t step) const {
    while (steps_[step].place.value.line == 0) step = steps_[step].parent;
    return steps_[step].place;
  }

 private:
  struct Step {
    std::size_t parent = 0;
    std::map<std::string, std::size_t, std::less<>> children;
    Place place;
  };
  struct Open {
    std::size_t step;
    bool is_object;
    std::size_t index = 0;
  };

  void read_child(const Token& first) {
    Open& container = open_.back();
    const auto& children = steps_[container.step].children;
    Token value = first;
    auto child = children.end();
    if (container.is_object) {
      lexer_.next();
      value = lexer_.next();
      if (first.text.find('\\') == std::string_view::npos) {
        child = children.find(first.text.substr(1, first.text.size() - 2));
      } else if (first.sort == Token::Sort::string) {
        child = children.find(json::Document(first.text).root().string());
      }
    } else {
      child = children.find(std::to_string(container.index++));
    }
    if (child == children.end()) {
      skip(value);
    } else {
      enter(child->second, first, value);
    }
  }

  void enter(std::size_t step, const Token& name, const Token& value) {
    const Position at_name = advance(text_, position_, name.offset);
    position_ = advance(text_, at_name, value.offset);
    steps_[step].place = {position_, at_name};
    if (value.is('[') || value.is('{')) open_.push_back({step, value.is('{')});
  }

  void skip(Token token) {
    for (std::ptrdiff_t depth = 0; token.sort != Token::Sort::end; token = lexer_.next()) {
      if (token.is('[') || token.is('{')) ++depth;
      if (token.is(']') || token.is('}')) --depth;
      if (depth <= 0) return;
    }
  }

  std::string_view text_;
  Lexer lexer_;
  Position position_;
  std::vector<Step> steps_{1};
  std::vector<Open> open_;
};

}  // namespace

Position position_at(std::string_view text, std::size_t offset) {
  return advance(text, start_of(text), std::min(offset, text.size()));
}

std::vector<Place> locate(std::string_view json_text, const std::string* first, std::size_t count) {
  const std::span pointers(first, count);
  Locator locator(json_text);
  std::vector<std::size_t> steps;
  steps.reserve(pointers.size());
  for (const std::string& pointer : pointers) steps.push_back(locator.add(pointer));
  locator.follow();
  std::vector<Place> places;
  places.reserve(steps.size());
  for (const std::size_t step : steps) places.push_back(locator.place_of(step));
  return places;
}

}  // namespace assay
