// `Options::direction`, as a change to the graph. In a request, this schema
//
//   {"required": ["id", "name"], "properties": {"id": {"readOnly": true}}}
//
// becomes {"required": ["name"], "properties": {"id": false}}. The two keywords may lie in different parts of
// an `allOf`. A part may serve other schemas too, so it is copied rather than changed.
#include <algorithm>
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
    for (NodeId node = 0; node < count; ++node) {
      rewrite(node, [&](Keyword& keyword) { return keyword.op == Op::properties && refuse_marked(keyword); });
    }
    first_refusal_ = count;
    last_refusal_ = static_cast<NodeId>(nodes_.size());
    for (NodeId node = 0; node < count; ++node) {
      find_refused_names(node);
      spared_ = {{node, node}};
      if (!refused_.empty()) rewrite(node, [&](Keyword& keyword) { return spare(keyword); });
    }
  }

 private:
  // The node and all that `$ref` and `allOf` apply with it.
  std::vector<NodeId> parts_of(NodeId node) {
    std::vector<NodeId> parts{node};
    std::set<NodeId> seen{node};
    for (std::size_t i = 0; i < parts.size(); ++i) {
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

  // `change` returns whether it changed the keyword.
  template <class Change>
  bool rewrite(NodeId node, Change change) {
    std::vector<Keyword> keywords(nodes_[node].keywords.begin(), nodes_[node].keywords.end());
    bool changed = false;
    for (Keyword& keyword : keywords) changed |= change(keyword);
    std::erase_if(keywords, [](const Keyword& k) { return k.op == Op::required && k.edges.empty(); });
    if (changed) nodes_[node].keywords = arena_.copy(keywords);
    return changed;
  }

  bool set_edges(Keyword& keyword, const std::vector<Edge>& edges) {
    if (std::ranges::equal(keyword.edges, edges, {}, &Edge::node, &Edge::node)) return false;
    keyword.edges = arena_.copy(edges);
    return true;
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

  bool refuse_marked(Keyword& properties) {
    std::vector<Edge> edges(properties.edges.begin(), properties.edges.end());
    for (Edge& edge : edges) {
      if (!is_marked(edge.node)) continue;
      const Keyword never{.op = Op::never, .name = mark_, .value = nodes_[edge.node].value};
      edge.node = copy_of(edge.node);
      nodes_[edge.node].keywords = arena_.array(1, never);
    }
    return set_edges(properties, edges);
  }

  void find_refused_names(NodeId node) {
    refused_.clear();
    for (const NodeId part : parts_of(node)) {
      for (const Keyword& keyword : nodes_[part].keywords) {
        if (keyword.op != Op::properties) continue;
        for (const Edge& edge : keyword.edges) {
          if (first_refusal_ <= edge.node && edge.node < last_refusal_) refused_.insert(edge.name);
        }
      }
    }
  }

  // Takes the refused names out of `required`. In `if`, `not` or a union it tests for them, and stays.
  bool spare(Keyword& keyword) {
    budget_.spend(1 + keyword.edges.size());
    std::vector<Edge> edges(keyword.edges.begin(), keyword.edges.end());
    if (keyword.op == Op::required) {
      std::erase_if(edges, [&](const Edge& edge) { return refused_.contains(edge.name); });
    } else if (keyword.op == Op::ref || keyword.op == Op::all_of || keyword.op == Op::condition) {
      for (Edge& edge : std::span(edges).subspan(keyword.op == Op::condition ? 1 : 0)) {
        if (edge.node != no_node) edge.node = spared(edge.node);
      }
    }
    return set_edges(keyword, edges);
  }

  // The node, or a copy of it that requires no refused name.
  NodeId spared(NodeId node) {
    const auto [known, is_new] = spared_.try_emplace(node, node);
    if (!is_new) return known->second;
    const NodeId copy = copy_of(node);
    if (rewrite(copy, [&](Keyword& keyword) { return spare(keyword); })) return known->second = copy;
    nodes_.pop_back();
    return node;
  }

  Graph& graph_;
  std::vector<Node>& nodes_;
  Arena& arena_;
  Budget& budget_;
  std::string_view mark_;
  NodeId first_refusal_ = 0;  // the nodes that `refuse_marked` made, up to `last_refusal_`
  NodeId last_refusal_ = 0;
  std::set<std::string_view> refused_;  // by the node in hand
  std::map<NodeId, NodeId> spared_;
};

}  // namespace

void apply_direction(Graph& graph, Direction direction, Arena& arena, Budget& budget) {
  Director(graph, direction, arena, budget).run();
}

}  // namespace assay::openapi
