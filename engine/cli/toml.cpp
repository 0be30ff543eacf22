// Builds a tree from toml++'s tables. Floats and dates are taken from the text, which has their exact digits.
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "cli/result.h"
#include "cli/tree.h"
#include "support/text.h"
#include "support/thread.h"

namespace assay::cli {
namespace {

std::size_t start_of(const toml::source_region& region, const CharacterIndex& source) {
  return source.character_at(region.begin.line, region.begin.column);
}

std::string toml_float(std::string_view rest) {
  std::string digits(rest.substr(0, rest.find_first_not_of("0123456789_+-.eE")));
  std::erase_if(digits, [](char c) { return c == '_' || c == '+'; });
  return digits;
}

// As RFC 3339 has it, with "T" where TOML allows a space.
std::string toml_date(std::string_view rest, bool date_and_time) {
  constexpr std::size_t separator = std::string_view("1979-05-27").size();
  std::string text(
      rest.substr(0, rest.find_first_not_of("0123456789-:.+Zz", date_and_time ? separator + 1 : 0)));
  if (date_and_time) text[separator] = 'T';
  return text;
}

Tree::Node toml_node(const toml::node& value, const CharacterIndex& source) {
  const std::size_t at = start_of(value.source(), source);
  if (value.is_table()) return {Type::object, at};
  if (value.is_array()) return {Type::array, at};
  if (value.is_string()) return {Type::string, at, value.as_string()->get()};
  if (value.is_boolean()) return {Type::boolean, at, value.as_boolean()->get() ? "true" : "false"};
  if (value.is_integer()) return {Type::number, at, std::to_string(value.as_integer()->get())};

  const Position position = source.position_of(at);
  const std::string_view rest = source.text().substr(position.offset);
  if (!value.is_floating_point()) return {Type::string, at, toml_date(rest, value.is_date_time())};
  if (!std::isfinite(value.as_floating_point()->get())) {
    throw Refusal(Status::malformed, "JSON has no number inf or nan; quote it if it is a string", position);
  }
  return {Type::number, at, toml_float(rest)};
}

toml::table parse_toml(const CharacterIndex& source) {
  try {
    return toml::parse(source.text());
  } catch (const toml::parse_error& error) {
    throw Refusal(Status::malformed, std::string(error.description()),
                  source.position_of(start_of(error.source(), source)));
  }
}

Tree toml_tree(const CharacterIndex& source) {
  const toml::table root = parse_toml(source);
  Tree tree;
  std::vector<const toml::node*> values;  // of each node of the tree
  const auto add = [&](const toml::node& value) {
    values.push_back(&value);
    return tree.add(toml_node(value, source));
  };
  for (std::size_t parent = add(root); parent < values.size(); ++parent) {
    std::vector<Tree::Child> children;
    if (const toml::array* array = values[parent]->as_array()) {
      for (const toml::node& item : *array) children.push_back({add(item)});
    } else if (const toml::table* table = values[parent]->as_table()) {
      for (const auto& [key, value] : *table) {
        children.push_back({add(value), std::string(key.str()), start_of(key.source(), source)});
      }
    }
    tree.nodes[parent].children = std::move(children);
  }
  return tree;
}

}  // namespace

// toml++ bounds the nesting of brackets, but recurses once for each part of a dotted key without any bound.
// So it runs on a stack with room for every dot in the text; pages that it does not reach cost nothing.
Tree read_toml(const CharacterIndex& source) {
  const std::size_t dots = std::count(source.text().begin(), source.text().end(), '.');
  std::optional<Tree> tree;
  const std::size_t stack_bytes = (std::size_t{8} << 20) + 512 * dots;
  if (const std::error_code error = run_on_thread(stack_bytes, [&] { tree.emplace(toml_tree(source)); })) {
    throw std::system_error(error, "cannot start a thread to read TOML");
  }
  return std::move(*tree);
}

}  // namespace assay::cli
