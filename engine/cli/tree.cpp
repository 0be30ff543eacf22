#include "cli/tree.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <unordered_map>

#include "support/hash.h"
#include "support/text.h"

namespace assay::cli {
namespace {

// An object's members by name, listed when it is first searched.
using MemberIndex =
    std::map<const Tree::Node*, std::unordered_map<std::string_view, const Tree::Child*, TextHash>>;

const Tree::Child* find_child(const Tree::Node& parent, const std::string& token, MemberIndex& members) {
  if (parent.type == Type::array) {
    const std::size_t index = std::strtoull(token.c_str(), nullptr, 10);
    return index < parent.children.size() ? &parent.children[index] : nullptr;
  }
  auto& by_name = members[&parent];
  if (by_name.empty()) {
    for (const Tree::Child& child : parent.children) by_name[child.name] = &child;
  }
  const auto found = by_name.find(token);
  return found == by_name.end() ? nullptr : found->second;
}

}  // namespace

CharacterIndex::CharacterIndex(std::string_view text) : text_(text), line_starts_{0} {
  std::size_t characters = 0;
  for (std::size_t offset = 0; offset < text_.size(); ++offset) {
    if (!starts_code_point(text_[offset])) continue;
    if (characters++ % stride == 0) offsets_.push_back(offset);
    const bool lone_return = text_[offset] == '\r' && text_.substr(offset + 1, 1) != "\n";
    if (text_[offset] == '\n' || lone_return) line_starts_.push_back(characters);
  }
  offsets_.push_back(text_.size());
}

std::size_t CharacterIndex::character_at(std::size_t line, std::size_t column) const {
  return line_starts_[std::clamp<std::size_t>(line, 1, line_starts_.size()) - 1] +
         std::max<std::size_t>(column, 1) - 1;
}

Position CharacterIndex::position_of(std::size_t character) const {
  std::size_t offset = offsets_[std::min(character / stride, offsets_.size() - 1)];
  for (std::size_t left = character % stride; left > 0 && offset < text_.size();) {
    ++offset;
    left -= count_code_points(text_.substr(offset, 1));
  }
  const std::size_t line =
      std::upper_bound(line_starts_.begin(), line_starts_.end(), character) - line_starts_.begin();
  return {line, character - line_starts_[line - 1] + 1, offset};
}

std::size_t Tree::add(Node node) {
  nodes.push_back(std::move(node));
  return nodes.size() - 1;
}

std::string Tree::to_json() const {
  struct Open {
    const Node* node;
    std::size_t written;
  };
  std::vector<Open> open;
  std::string json;
  const auto start = [&](const Node& node) {
    if (node.type == Type::object || node.type == Type::array) {
      json += node.type == Type::object ? '{' : '[';
      open.push_back({&node, 0});
    } else if (node.type == Type::string) {
      append_quoted(json, node.text);
    } else {
      json += node.text;
    }
  };
  for (start(nodes.front()); !open.empty();) {
    const Node& parent = *open.back().node;
    const std::size_t index = open.back().written++;
    if (index == parent.children.size()) {
      json += parent.type == Type::object ? '}' : ']';
      open.pop_back();
      continue;
    }
    if (index > 0) json += ',';
    if (parent.type == Type::object) {
      append_quoted(json, parent.children[index].name);
      json += ':';
    }
    start(nodes[parent.children[index].node]);
  }
  return json;
}

std::vector<Place> Tree::locate(std::span<const std::string> pointers, const CharacterIndex& source) const {
  MemberIndex members;
  std::vector<Place> places;
  for (std::string_view pointer : pointers) {
    const Node* node = &nodes.front();
    std::size_t name_at = node->at;
    while (!pointer.empty()) {
      const std::string_view token = pointer.substr(1, pointer.find('/', 1) - 1);
      pointer.remove_prefix(1 + token.size());
      const Child* child = find_child(*node, unescape_pointer_token(token), members);
      if (child == nullptr) break;
      name_at = node->type == Type::object ? child->name_at : nodes[child->node].at;
      node = &nodes[child->node];
    }
    places.push_back({source.position_of(node->at), source.position_of(name_at)});
  }
  return places;
}

}  // namespace assay::cli
