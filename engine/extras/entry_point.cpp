// Facts about a schema's entry point that tell a caller when "valid" would mean less than it seems to.
// `Schema` describes each. They are worked out on request, so compiling does not pay for them.
#include <algorithm>
#include <set>

#include "api/compiled.h"
#include "schema/keywords.h"
#include "support/text.h"

namespace assay {
namespace {

using namespace schema;

// The entry point and the nodes that the keywords which `follows` accepts lead to from there.
template <class Follows>
std::vector<const Node*> reachable(const Graph& graph, Follows follows) {
  std::vector<const Node*> found;
  std::vector<bool> seen(graph.nodes.size());
  const auto add = [&](NodeId node) {
    if (node == no_node || seen[node]) return;
    seen[node] = true;
    found.push_back(&graph.nodes[node]);
  };
  add(graph.entry);
  for (std::size_t next = 0; next < found.size();) {
    const Node& node = *found[next++];
    for (const DynamicAnchor& anchor : graph.resources[node.resource].dynamic_anchors) add(anchor.node);
    for (const Keyword& keyword : node.keywords) {
      if (!follows(keyword)) continue;
      for (const Edge& edge : keyword.edges) add(edge.node);
    }
  }
  return found;
}

// Whether a keyword can fail a document even if all its subschemas pass.
bool can_reject(const Keyword& keyword) {
  switch (keyword.op) {
    case Op::type:
      return keyword.kinds != json::all_kinds || keyword.integers != json::Integers::not_required;
    case Op::min_length:
    case Op::min_items:
    case Op::min_properties: return keyword.count > 0;
    case Op::one_of: return keyword.edges.size() > 1;
    case Op::negation:
    case Op::contains: return true;
    case Op::properties:
    case Op::pattern_properties: return false;  // even if they are empty
    default: return keyword.edges.empty() || keyword.edges[0].node == no_node;
  }
}

bool is_definitions(std::string_view name) { return name == "$defs" || name == "definitions"; }

bool holds_more(const Node& node) {
  if (node.value.type() != Type::object) return false;
  for (const Member& member : node.value.members()) {
    if (is_definitions(member.name) && member.value.type() == Type::object && member.value.size() > 0)
      return true;
  }
  return std::ranges::count(node.notes, Note::Role::unknown_keyword, &Note::role) > 0;
}

bool looks_like_schema(Value value) {
  const auto has = [&](std::string_view name, Type type) {
    return value.find(name).value_or(Value{}).type() == type;
  };
  const Value type = value.find("type").value_or(Value{});
  return (type.type() == Type::string && kinds_named(type.string(), Dialect::v1) != 0) ||
         has("properties", Type::object) || has("allOf", Type::array) || has("anyOf", Type::array) ||
         has("oneOf", Type::array) || has("enum", Type::array);
}

// Adds the outermost schemas in a member that JSON Schema does not know, such as a Kubernetes CRD's `spec`.
void search_for_schemas(Value value, const std::string& pointer, int depth, std::vector<std::string>& found) {
  if (looks_like_schema(value)) return found.push_back(pointer);
  const auto search = [&](std::string_view token, Value child) {
    std::string inner = pointer;
    append_pointer_token(inner, token);
    search_for_schemas(child, inner, depth - 1, found);
  };
  if (depth > 0 && value.type() == Type::object) {
    for (const Member& member : value.members()) search(member.name, member.value);
  } else if (depth > 0 && value.type() == Type::array) {
    std::size_t index = 0;
    for (const Value item : value.items()) search(std::to_string(index++), item);
  }
}

}  // namespace

bool Schema::checks_nothing() const {
  const Graph& graph = compiled_->graph;
  const auto has_check = [](const Node* node) { return std::ranges::any_of(node->keywords, can_reject); };
  const auto can_matter = [](const Keyword& keyword) {
    return keyword.op != Op::condition || keyword.edges[1].node != no_node ||
           keyword.edges[2].node != no_node;
  };
  if (has_check(&graph.nodes[graph.entry]) || std::ranges::any_of(reachable(graph, can_matter), has_check))
    return false;
  const auto is_unconditional = [](const Keyword& keyword) {
    return keyword.op == Op::ref || keyword.op == Op::all_of;
  };
  return std::ranges::any_of(reachable(graph, is_unconditional),
                             [](const Node* node) { return holds_more(*node); });
}

std::vector<std::string> Schema::entry_points() const {
  const Graph& graph = compiled_->graph;
  const std::string entry = "#" + pointer_to(graph, graph.entry);
  std::vector<std::string> found;
  for (const Node& node : graph.nodes) {
    const bool is_named = node.step.starts_with("/$defs/") || node.step.starts_with("/definitions/") ||
                          node.step.starts_with("/components/schemas/");
    if (node.parent == graph.entry && is_named) found.push_back(entry + std::string(node.step));
  }
  if (!found.empty()) return found;
  for (const Note& note : graph.nodes[graph.entry].notes) {
    std::string pointer = entry;
    append_pointer_token(pointer, note.name);
    constexpr int deepest = 10;  // as far as the schema of an OpenAPI response
    if (note.role == Note::Role::unknown_keyword) search_for_schemas(note.value, pointer, deepest, found);
  }
  return found;
}

std::vector<std::string> Schema::unchecked_formats() const {
  const Graph& graph = compiled_->graph;
  std::set<std::string_view> names;
  for (const Node* node : reachable(graph, [](const Keyword&) { return true; })) {
    for (const Note& note : node->notes) {
      if (note.role == Note::Role::unchecked_format) names.insert(note.value.string());
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace assay
