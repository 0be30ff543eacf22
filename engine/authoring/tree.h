// A JSON value that can be edited. Numbers keep their spelling, and members their order and repeats.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "assay/value.h"

namespace assay::authoring {

struct Tree {
  // Trees are copied, written and freed by recursion, so `of` throws LimitReached for a value that nests
  // deeper.
  static constexpr std::size_t deepest = 1024;

  Type type = Type::null;
  std::string text = "null";       // a string's content, or another scalar's literal
  std::vector<Tree> children;      // an array's items, or an object's values
  std::vector<std::string> names;  // an object's names, one for each child

  static Tree boolean(bool value);
  static Tree number(std::string literal);
  static Tree count(std::size_t value);
  static Tree string(std::string content);
  static Tree strings(const std::vector<std::string>& contents);
  static Tree array(std::vector<Tree> items = {});
  static Tree object(std::initializer_list<std::pair<std::string, Tree>> members = {});
  static Tree of(Value value);
  static Tree parse(std::string_view json_text);

  bool is_false() const { return type == Type::boolean && text == "false"; }
  double nearest() const;  // of a number

  // The first member of that name; null if there is none or this is no object.
  const Tree* find(std::string_view name) const;
  Tree* find(std::string_view name);
  bool has(std::string_view name) const { return find(name) != nullptr; }
  // The same member, but an empty object stands in for a missing one.
  const Tree& at(std::string_view name) const;
  // The same member, added as an empty object if it is missing.
  Tree& operator[](const std::string& name);

  // The value at a JSON Pointer, or at a URI's fragment that is one. Again, an empty object if it is missing.
  const Tree& follow(std::string_view pointer) const;
  const Tree& follow_fragment(std::string_view fragment) const;

  void add(std::string name, Tree value);  // even if the name is there already
  void erase(std::size_t index) { erase(index, index + 1); }
  void erase(std::size_t first, std::size_t end);
  void erase(std::string_view name);

  // Whether the test holds for this value or for any within it.
  bool any(const std::function<bool(const Tree&)>& test) const;
  // This value and all within it, parents first.
  std::vector<Tree*> nodes();

  std::string to_json() const;
};

// Equality as a reader of doubles sees it.
bool alike(const Tree& a, const Tree& b);

}  // namespace assay::authoring
