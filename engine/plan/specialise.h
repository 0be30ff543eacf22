// Turns dynamic references into plain ones.
//
// Where a `$dynamicRef` leads depends only on which anchors the path to it has bound. So a node is copied
// once for each set of bindings under which it can be reached, and in each copy the target is fixed.
//
//   list      {"items": {"$dynamicRef": "#item"}}        list under words    {"items": {"$ref": string}}
//   words     refers to list, binds "item" to string     list under counts   {"items": {"$ref": integer}}
//   counts    refers to list, binds "item" to integer
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "plan/fuel.h"
#include "schema/graph.h"
#include "support/arena.h"
#include "support/hash.h"

namespace assay::plan {

using schema::no_node;
using schema::NodeId;

struct Specialised {
  std::vector<schema::Node> nodes;  // the entry point is the first
  std::vector<NodeId> originals;    // for each, the node of the graph that it is a copy of
};

class Specialiser {
 public:
  Specialiser(const schema::Graph& graph, Arena& arena, Budget& budget)
      : graph_(graph), arena_(arena), budget_(budget) {
    for (const schema::Node& node : graph.nodes) room_ += copies_per_node * size_of(node);
  }

  // Throws Unplannable if the copies grow too many or a reference has no target.
  Specialised run() {
    copy_of(graph_.entry, intern(Bindings(graph_.anchor_count, no_node)));
    for (NodeId copy = 0; copy < made_.originals.size(); ++copy)
      made_.nodes.push_back(make(graph_.nodes[made_.originals[copy]], scopes_[copy]));
    return std::move(made_);
  }

 private:
  static constexpr std::size_t copies_per_node = 8;
  using Bindings = std::vector<NodeId>;  // by anchor
  using Scope = const Bindings*;         // equal bindings have one address

  void use_room(std::size_t amount) {
    budget_.spend(amount);
    if (amount > room_) throw Unplannable{};
    room_ -= amount;
  }

  Scope intern(Bindings bindings) {
    use_room(1 + bindings.size() / 8);
    return &*distinct_.insert(std::move(bindings)).first;
  }

  // A resource binds those of its anchors that no outer one has.
  Scope enter(schema::ResourceId resource, Scope outer) {
    const auto& anchors = graph_.resources[resource].dynamic_anchors;
    if (anchors.empty()) return outer;
    if (const Scope* known = entered_.find({resource, outer})) return *known;
    Bindings bindings = *outer;
    for (const schema::DynamicAnchor& anchor : anchors) {
      if (bindings[anchor.anchor] == no_node) bindings[anchor.anchor] = anchor.node;
    }
    return entered_[{resource, outer}] = intern(std::move(bindings));
  }

  // The copy gets its number now, and is made in its turn.
  NodeId copy_of(NodeId original, Scope outer) {
    const Scope scope = enter(graph_.nodes[original].resource, outer);
    if (const NodeId* known = copies_.find({original, scope})) return *known;
    made_.originals.push_back(original);
    scopes_.push_back(scope);
    return copies_[{original, scope}] = static_cast<NodeId>(scopes_.size() - 1);
  }

  schema::Node make(schema::Node node, Scope scope) {
    use_room(size_of(node));
    const auto keywords = arena_.copy(node.keywords);
    for (schema::Keyword& keyword : keywords) {
      const auto edges = arena_.copy(keyword.edges);
      if (keyword.op == schema::Op::dynamic_ref) {
        keyword.op = schema::Op::ref;
        const NodeId bound = (*scope)[keyword.anchor];
        if (bound != no_node) edges[0].node = bound;
        if (edges[0].node == no_node) throw Unplannable{};
      }
      for (schema::Edge& edge : edges) {
        if (edge.node != no_node) edge.node = copy_of(edge.node, scope);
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
  std::set<Bindings> distinct_;
  Table<std::pair<schema::ResourceId, Scope>, Scope> entered_;
  Table<std::pair<NodeId, Scope>, NodeId> copies_;
  std::vector<Scope> scopes_;  // by copy
  Specialised made_;
};

}  // namespace assay::plan
