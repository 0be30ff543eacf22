// Where a subschema is, as a URI.
#pragma once

#include <string>
#include <string_view>

#include "schema/graph.h"

namespace assay::explain {

// Appends text to a URI, percent-encoding what a path or a fragment may not hold.
void append_to_uri(std::string& uri, std::string_view text);

// The URI of the node's resource, with the node's JSON Pointer there as its fragment.
std::string absolute_location(const schema::Graph& graph, schema::NodeId node);

}  // namespace assay::explain
