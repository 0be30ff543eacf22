#include "report/reach.h"

#include <algorithm>
#include <utility>

namespace assay::report {

std::vector<bool> leading_to(const schema::Graph& graph, std::vector<bool> flags,
                             bool (*follows)(schema::Op)) {
  if (std::find(flags.begin(), flags.end(), true) == flags.end()) return flags;
  // After the nodes comes a place for each dynamic anchor, so that references and anchors need not be paired.
  const std::size_t nodes = graph.nodes.size();
  flags.resize(nodes + graph.anchor_count);
  std::vector<std::pair<std::size_t, std::size_t>> links;  // to a place, and from one
  for (const schema::Resource& resource : graph.resources) {
    for (const auto offered : resource.dynamic_anchors)
      links.emplace_back(offered.node, nodes + offered.anchor);
  }
  std::vector<std::size_t> found;
  for (std::size_t node = 0; node < nodes; ++node) {
    if (flags[node]) found.push_back(node);
    for (const schema::Keyword& keyword : graph.nodes[node].keywords) {
      if (!follows(keyword.op)) continue;
      if (keyword.op == schema::Op::dynamic_ref) links.emplace_back(nodes + keyword.anchor, node);
      for (const schema::Edge& edge : keyword.edges) {
        if (edge.node != schema::no_node) links.emplace_back(edge.node, node);
      }
    }
  }
  std::sort(links.begin(), links.end());
  while (!found.empty()) {
    const std::size_t place = found.back();
    found.pop_back();
    auto link = std::lower_bound(links.begin(), links.end(), std::pair<std::size_t, std::size_t>(place, 0));
    for (; link != links.end() && link->first == place; ++link) {
      if (!flags[link->second]) found.push_back(link->second);
      flags[link->second] = true;
    }
  }
  flags.resize(nodes);
  return flags;
}

}  // namespace assay::report
