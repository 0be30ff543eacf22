// Which subschemas lead to others of some sort, so that a pass over a document can leave out the rest.
#pragma once

#include <vector>

#include "schema/graph.h"

namespace assay::report {

// Takes a flag for each node, and sets it also for those that reach a flagged one through keywords of the
// kinds that `follows` accepts.
std::vector<bool> leading_to(const schema::Graph& graph, std::vector<bool> flags,
                             bool (*follows)(schema::Op));

inline bool any_keyword(schema::Op /*op*/) { return true; }

}  // namespace assay::report
