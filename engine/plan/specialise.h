// Turns dynamic references into plain ones.
//
// Where a `$dynamicRef` leads depends only on which anchors the path to it has bound. So a node is copied
// once for each set of bindings under which it can be reached, and in each copy the target is fixed.
#pragma once

#include <vector>

#include "plan/arena.h"
#include "schema/graph.h"

namespace assay::plan {

// The entry point is node 0. Throws Unplannable if the copies grow too many or a reference has no target.
std::vector<schema::Node> specialise(const schema::Graph& graph, Arena& arena, Budget& budget);

}  // namespace assay::plan
