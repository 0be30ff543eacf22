// Turns dynamic references into plain ones.
//
// Where a `$dynamicRef` leads depends only on which anchors the path to it has bound. So a node is copied
// once for each set of bindings under which it can be reached, and in each copy the target is fixed.
//
//   list      {"items": {"$dynamicRef": "#item"}}        list under words    {"items": {"$ref": string}}
//   words     refers to list, binds "item" to string     list under counts   {"items": {"$ref": integer}}
//   counts    refers to list, binds "item" to integer
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "plan/fuel.h"
#include "schema/graph.h"
#include "support/arena.h"

namespace assay::plan {

struct Specialised {
  std::vector<schema::Node> nodes;        // the entry point is the first
  std::vector<schema::NodeId> only_copy;  // by node of the graph; `no_node` if it has none or several
};

using schema::no_node;
using schema::NodeId;

class Specialiser {
 public:
  Specialiser(const schema::Graph& graph, Arena& arena, Budget& budget)
      : graph_(graph), arena_(arena), budget_(budget) {
    for (const schema::Node& node : graph.nodes) room_ += copies_per_node * size_of(node);
  }

  // Throws Unplannable if the copies grow too many or a reference has no target.
  Specialised run() {
    copy_of(graph_.entry, intern(Bindings(graph_.anchor_count, no_node)));
    std::vector<schema::Node> nodes;
    while (nodes.size() < copies_.size()) nodes.push_back(make(copies_[nodes.size()]));
    std::vector<NodeId> only_copy(graph_.nodes.size(), no_node);
    std::vector<bool> copied(graph_.nodes.size());
    for (NodeId copy = 0; copy < copies_.size(); ++copy) {
      const NodeId original = copies_[copy].original;
      only_copy[original] = copied[original] ? no_node : copy;
      copied[original] = true;
    }
    return {std::move(nodes), std::move(only_copy)};
  }

 private:
  static constexpr std::size_t copies_per_node = 8;
  using Bindings = std::vector<NodeId>;  // by anchor
  using ScopeId = std::uint32_t;         // each distinct set of bindings has one
  struct Copy {
    NodeId original;
    ScopeId scope;
  };

  void use_room(std::size_t amount) {
    budget_.spend(amount);
    if (amount > room_) throw Unplannable{};
    room_ -= amount;
  }

  ScopeId intern(Bindings bindings) {
    use_room(1 + bindings.size() / 8);
    const auto entry = scope_ids_.try_emplace(std::move(bindings), scopes_.size());
    if (entry.second) scopes_.push_back(&entry.first->first);
    return entry.first->second;
  }

  // A resource binds those of its anchors that no outer one has.
  ScopeId enter(std::uint32_t resource, ScopeId scope) {
    const auto& anchors = graph_.resources[resource].dynamic_anchors;
    if (anchors.empty()) return scope;
    const auto entry = entered_.try_emplace(std::uint64_t{resource} << 32 | scope, scope);
    if (entry.second) {
      Bindings bindings = *scopes_[scope];
      for (const schema::DynamicAnchor& anchor : anchors) {
        if (bindings[anchor.anchor] == no_node) bindings[anchor.anchor] = anchor.node;
      }
      entry.first->second = intern(std::move(bindings));
    }
    return entry.first->second;
  }

  NodeId copy_of(NodeId original, ScopeId outer_scope) {
    const ScopeId scope = enter(graph_.nodes[original].resource, outer_scope);
    const auto entry = copy_ids_.try_emplace(std::uint64_t{original} << 32 | scope, copies_.size());
    if (entry.second) copies_.push_back({original, scope});
    return entry.first->second;
  }

  schema::Node make(Copy copy) {
    schema::Node node = graph_.nodes[copy.original];
    use_room(size_of(node));
    const auto keywords = arena_.copy(node.keywords);
    for (schema::Keyword& keyword : keywords) {
      const auto edges = arena_.copy(keyword.edges);
      if (keyword.op == schema::Op::dynamic_ref) {
        keyword.op = schema::Op::ref;
        const NodeId bound = (*scopes_[copy.scope])[keyword.anchor];
        if (bound != no_node) edges[0].node = bound;
        if (edges[0].node == no_node) throw Unplannable{};
      }
      for (schema::Edge& edge : edges) {
        if (edge.node != no_node) edge.node = copy_of(edge.node, copy.scope);
      }
      keyword.edges = edges;
    }
    node.keywords = keywords;
    return node;
  }

  const schema::Graph& graph_;
  Arena& arena_;
  Budget& budget_;
  std::size_t room_ = 50'000;  // for copies, in the unit of `size_of`
  std::map<Bindings, ScopeId> scope_ids_;
  std::vector<const Bindings*> scopes_;
  std::unordered_map<std::uint64_t, ScopeId> entered_;
  std::unordered_map<std::uint64_t, NodeId> copy_ids_;
  std::vector<Copy> copies_;
};

}  // namespace assay::plan
