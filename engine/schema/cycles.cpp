// A depth-first search over `$ref` and `allOf`. It keeps its own stack, since a chain of references can be as
// long as the schema.
#include <algorithm>
#include <vector>

#include "schema/linker.h"

namespace assay::schema {
namespace {

struct CycleStep {
  NodeId node;
  std::size_t keyword = 0;
  std::size_t edge = 0;  // the next one to follow
};

NodeId next_unconditional(const Graph& graph, CycleStep& step) {
  const std::span<const Keyword> keywords = graph.nodes[step.node].keywords;
  for (; step.keyword < keywords.size(); ++step.keyword, step.edge = 0) {
    const Keyword& keyword = keywords[step.keyword];
    const bool is_unconditional = keyword.op == Op::ref || keyword.op == Op::all_of;
    if (is_unconditional && step.edge < keyword.edges.size()) return keyword.edges[step.edge++].node;
  }
  return no_node;
}

// `allOf` only leads downwards, so a cycle has a reference. The last one is blamed.
Site closing_reference(const Graph& graph, const std::vector<CycleStep>& path) {
  for (auto step = path.rbegin(); step != path.rend(); ++step) {
    const Keyword& keyword = graph.nodes[step->node].keywords[step->keyword];
    if (keyword.op == Op::ref) return {step->node, keyword.name};
  }
  return {};
}

}  // namespace

void report_cycles(Compilation& compilation) {
  enum class Visit : std::uint8_t { not_yet, on_path, done };
  const Graph& graph = compilation.graph;
  std::vector<Visit> visits(graph.nodes.size(), Visit::not_yet);
  std::vector<CycleStep> path;
  const auto enter = [&](NodeId node) {
    if (visits[node] != Visit::not_yet) return;
    visits[node] = Visit::on_path;
    path.push_back({node});
  };
  enter(graph.entry);
  while (!path.empty()) {
    compilation.budget.spend();
    const NodeId next = next_unconditional(graph, path.back());
    if (next == no_node) {
      visits[path.back().node] = Visit::done;
      path.pop_back();
    } else if (visits[next] == Visit::on_path) {
      compilation.report(
          closing_reference(graph, path),
          "must not lead back to itself through references and \"allOf\" alone: that cycle never ends");
    } else {
      enter(next);
    }
  }
}

}  // namespace assay::schema
