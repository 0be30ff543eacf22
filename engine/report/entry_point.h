// Facts about a graph's entry point that tell a caller when "valid" would mean less than it seems to.
// `assay::Schema` describes each. They are worked out on request, so compiling does not pay for them.
#pragma once

#include <string>
#include <vector>

#include "schema/graph.h"

namespace assay::schema {

bool checks_nothing(const Graph& graph);
std::vector<std::string> entry_points(const Graph& graph);
std::vector<std::string> unchecked_formats(const Graph& graph);

}  // namespace assay::schema
