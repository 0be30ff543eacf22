// Turns dynamic references into plain ones.
//
// Where a `$dynamicRef` leads depends only on which anchors the path to it has bound. So a node is copied
// once for each set of bindings under which it can be reached, and in each copy the target is fixed.
//
//   list      {"items": {"$dynamicRef": "#item"}}        list under words    {"items": {"$ref": string}}
//   words     refers to list, binds "item" to string     list under counts   {"items": {"$ref": integer}}
//   counts    refers to list, binds "item" to integer
#pragma once

#include <vector>

#include "schema/graph.h"
#include "support/arena.h"

namespace assay::plan {

struct Specialised {
  std::vector<schema::Node> nodes;        // the entry point is the first
  std::vector<schema::NodeId> only_copy;  // by node of the graph; `no_node` if it has none or several
};

// Throws Unplannable if the copies grow too many or a reference has no target.
Specialised specialise(const schema::Graph& graph, Arena& arena, Budget& budget);

}  // namespace assay::plan
