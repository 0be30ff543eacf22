#include "authoring/tree.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "assay/json.h"
#include "support/budget.h"
#include "support/uri.h"

namespace assay::authoring {
namespace {

void append_json(std::string& out, const Tree& tree) {
  if (tree.type == Type::string) return append_quoted(out, tree.text);
  if (tree.type != Type::array && tree.type != Type::object) {
    out += tree.text;
    return;
  }
  out += tree.type == Type::array ? '[' : '{';
  for (std::size_t i = 0; i < tree.children.size(); ++i) {
    if (i > 0) out += ',';
    if (tree.type == Type::object) {
      append_quoted(out, tree.names[i]);
      out += ':';
    }
    append_json(out, tree.children[i]);
  }
  out += tree.type == Type::array ? ']' : '}';
}

void append_nodes(std::vector<Tree*>& nodes, Tree& tree) {
  nodes.push_back(&tree);
  for (Tree& child : tree.children) append_nodes(nodes, child);
}

}  // namespace

Tree Tree::boolean(bool value) { return {Type::boolean, value ? "true" : "false", {}, {}}; }
Tree Tree::number(std::string literal) { return {Type::number, std::move(literal), {}, {}}; }
Tree Tree::count(std::size_t value) { return number(std::to_string(value)); }
Tree Tree::string(std::string content) { return {Type::string, std::move(content), {}, {}}; }
Tree Tree::array(std::vector<Tree> items) { return {Type::array, {}, std::move(items), {}}; }

Tree Tree::strings(const std::vector<std::string>& contents) {
  Tree tree = array();
  for (const std::string& content : contents) tree.children.push_back(string(content));
  return tree;
}

Tree Tree::object(std::initializer_list<std::pair<std::string, Tree>> members) {
  Tree tree{Type::object, {}, {}, {}};
  for (const auto& [name, value] : members) tree.add(name, value);
  return tree;
}

Tree Tree::of(Value value) {
  // The values whose trees are still empty, with their depths.
  Tree root;
  std::vector<std::tuple<Value, Tree*, std::size_t>> waiting{{value, &root, 1}};
  while (!waiting.empty()) {
    const auto [next, tree, depth] = waiting.back();
    waiting.pop_back();
    tree->type = next.type();
    if (tree->type != Type::array && tree->type != Type::object) {
      tree->text = tree->type == Type::string ? std::string(next.string()) : next.to_json();
      continue;
    }
    if (depth > deepest) throw LimitReached("a value to edit nests deeper than " + std::to_string(deepest));
    tree->text.clear();
    tree->children.resize(next.size());
    Tree* child = tree->children.data();
    if (tree->type == Type::array) {
      for (const Value& item : next.items()) waiting.emplace_back(item, child++, depth + 1);
    } else {
      for (const Member& member : next.members()) {
        tree->names.emplace_back(member.name);
        waiting.emplace_back(member.value, child++, depth + 1);
      }
    }
  }
  return root;
}

Tree Tree::parse(std::string_view json_text) { return of(json::Document(json_text).root()); }

double Tree::nearest() const { return std::strtod(text.c_str(), nullptr); }

const Tree* Tree::find(std::string_view name) const {
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? nullptr : &children[found - names.begin()];
}

Tree* Tree::find(std::string_view name) { return const_cast<Tree*>(std::as_const(*this).find(name)); }

const Tree& Tree::at(std::string_view name) const {
  static const Tree nothing = object();
  const Tree* member = find(name);
  return member != nullptr ? *member : nothing;
}

Tree& Tree::operator[](const std::string& name) {
  if (!has(name)) add(name, object());
  return *find(name);
}

const Tree& Tree::follow(std::string_view pointer) const {
  if (pointer.empty()) return *this;
  const std::size_t end = std::min(pointer.find('/', 1), pointer.size());
  const std::string token = unescape_pointer_token(pointer.substr(1, end - 1));
  const std::size_t index = std::strtoul(token.c_str(), nullptr, 10);
  const bool is_item = type == Type::array && index < children.size();
  return (is_item ? children[index] : at(token)).follow(pointer.substr(end));
}

const Tree& Tree::follow_fragment(std::string_view fragment) const {
  return follow(percent_decode(fragment));
}

void Tree::add(std::string name, Tree value) {
  names.push_back(std::move(name));
  children.push_back(std::move(value));
}

void Tree::erase(std::size_t first, std::size_t end) {
  children.erase(children.begin() + first, children.begin() + end);
  if (type == Type::object) names.erase(names.begin() + first, names.begin() + end);
}

void Tree::erase(std::string_view name) {
  if (const Tree* member = find(name)) erase(member - children.data());
}

bool Tree::any(const std::function<bool(const Tree&)>& test) const {
  return test(*this) ||
         std::any_of(children.begin(), children.end(), [&](const Tree& child) { return child.any(test); });
}

std::vector<Tree*> Tree::nodes() {
  std::vector<Tree*> all;
  append_nodes(all, *this);
  return all;
}

std::string Tree::to_json() const {
  std::string out;
  append_json(out, *this);
  return out;
}

bool alike(const Tree& a, const Tree& b) {
  if (a.type != b.type || a.children.size() != b.children.size()) return false;
  if (a.type == Type::number) return a.nearest() == b.nearest();
  for (std::size_t i = 0; i < a.children.size(); ++i) {
    const Tree* other = a.type == Type::object ? b.find(a.names[i]) : &b.children[i];
    if (other == nullptr || !alike(a.children[i], *other)) return false;
  }
  return a.text == b.text;
}

}  // namespace assay::authoring
