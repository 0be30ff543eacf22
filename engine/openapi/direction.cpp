// `Options::direction`, as a change to the graph. In a request, this schema
//
//   {"required": ["id", "name"], "properties": {"id": {"readOnly": true}}}
//
// becomes {"required": ["name"], "properties": {"id": false}}. The two keywords may lie in different parts of
// an `allOf`. A part may serve other schemas too, so it is copied rather than changed.
#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "openapi/openapi.h"

namespace assay::openapi {
namespace {

using namespace schema;

class Director {
 public:
  Director(Graph& graph, Direction direction, Arena& arena, Budget& budget)
      : graph_(graph),
        nodes_(graph.nodes),
        arena_(arena),
        budget_(budget),
        mark_(direction == Direction::request ? "readOnly" : "writeOnly") {}

  void run() {
    const auto count = static_cast<NodeId>(nodes_.size());
    for (NodeId node = 0; node < count; ++node)
      rewrite(node, std::bind_front(&Director::refuse_marked, this));
    for (NodeId node = 0; node < count && !refusals_.empty(); ++node) {
      find_refused_names(node);
      spared_ = {{node, node}};
      if (!refused_.empty()) rewrite(node, std::bind_front(&Director::spare, this));
    }
  }

 private:
  // The node and all that `$ref` and `allOf` apply with it.
  std::vector<NodeId> parts_of(NodeId node) {
    std::vector<NodeId> parts{node};
    std::set<NodeId> seen{node};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      budget_.spend(32);  // for its place in the set
      for (const Keyword& keyword : nodes_[parts[i]].keywords) {
        budget_.spend(1 + keyword.edges.size());
        if (keyword.op != Op::ref && keyword.op != Op::all_of) continue;
        for (const Edge& edge : keyword.edges) {
          if (seen.insert(edge.node).second) parts.push_back(edge.node);
        }
      }
    }
    return parts;
  }

  bool is_marked(NodeId node) {
    const auto is_mark = [&](const Note& note) {
      return note.name == mark_ && note.value.type() == Type::boolean && note.value.boolean();
    };
    return std::ranges::any_of(parts_of(node),
                               [&](NodeId part) { return std::ranges::any_of(nodes_[part].notes, is_mark); });
  }

  // Has `change` edit the edges of each keyword of the node, and says whether it changed any.
  bool rewrite(NodeId node, const std::function<void(Op, std::vector<Edge>&)>& change) {
    std::vector<Keyword> keywords(nodes_[node].keywords.begin(), nodes_[node].keywords.end());
    bool changed = false;
    for (Keyword& keyword : keywords) {
      std::vector<Edge> edges(keyword.edges.begin(), keyword.edges.end());
      change(keyword.op, edges);
      if (std::ranges::equal(keyword.edges, edges, {}, &Edge::node, &Edge::node)) continue;
      keyword.edges = arena_.copy(edges);
      changed = true;
    }
    std::erase_if(keywords, [](const Keyword& k) { return k.op == Op::required && k.edges.empty(); });
    if (changed) nodes_[node].keywords = arena_.copy(keywords);
    return changed;
  }

  // The copy has the original's location.
  NodeId copy_of(NodeId original) {
    Node copy = nodes_[original];
    if (graph_.resources[copy.resource].root == original) {
      copy.parent = original;
      copy.step = {};
    }
    nodes_.push_back(copy);
    return static_cast<NodeId>(nodes_.size() - 1);
  }

  void refuse_marked(Op op, std::vector<Edge>& edges) {
    for (Edge& edge : edges) {
      if (op != Op::properties || !is_marked(edge.node)) continue;
      const Keyword never{.op = Op::never, .name = mark_, .value = nodes_[edge.node].value};
      edge.node = copy_of(edge.node);
      nodes_[edge.node].keywords = arena_.array(1, never);
      refusals_.insert(edge.node);
    }
  }

  void find_refused_names(NodeId node) {
    refused_.clear();
    for (const NodeId part : parts_of(node)) {
      for (const Keyword& keyword : nodes_[part].keywords) {
        for (const Edge& edge : keyword.edges) {
          if (refusals_.contains(edge.node)) refused_.insert(edge.name);
        }
      }
    }
  }

  // Takes the refused names out of `required`. In `if`, `not` or a union it tests for them, and stays.
  void spare(Op op, std::vector<Edge>& edges) {
    budget_.spend(1 + edges.size());
    if (op == Op::required) {
      std::erase_if(edges, [&](const Edge& edge) { return refused_.contains(edge.name); });
    } else if (op == Op::ref || op == Op::all_of || op == Op::condition) {
      for (Edge& edge : std::span(edges).subspan(op == Op::condition ? 1 : 0)) {
        if (edge.node != no_node) edge.node = spared(edge.node);
      }
    }
  }

  // The node, or a copy of it that requires no refused name.
  NodeId spared(NodeId node) {
    const auto [known, is_new] = spared_.try_emplace(node, node);
    if (!is_new) return known->second;
    const NodeId copy = copy_of(node);
    if (rewrite(copy, std::bind_front(&Director::spare, this))) return known->second = copy;
    nodes_.pop_back();
    return node;
  }

  Graph& graph_;
  std::vector<Node>& nodes_;
  Arena& arena_;
  Budget& budget_;
  std::string_view mark_;
  std::set<NodeId> refusals_;           // the nodes that `refuse_marked` made
  std::set<std::string_view> refused_;  // by the node in hand
  std::map<NodeId, NodeId> spared_;
};

}  // namespace

void apply_direction(Graph& graph, Direction direction, Arena& arena, Budget& budget) {
  Director(graph, direction, arena, budget).run();
}

}  // namespace assay::openapi
