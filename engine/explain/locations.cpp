#include "explain/locations.h"

#include <fmt/core.h>

#include "support/text.h"

namespace assay::explain {
namespace {

bool fits_in_uri(char c) {
  if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '/') return true;
  return std::string_view{"$-._~!&'()*+,;=:@?"}.find(c) != std::string_view::npos;
}

// Recursion is as deep as the schema's text nests.
void append_steps(std::string& uri, const schema::Graph& graph, schema::NodeId id) {
  const schema::Node& node = graph.nodes[id];
  if (id == graph.resources[node.resource].root) return;
  if (node.parent != schema::no_node) append_steps(uri, graph, node.parent);
  append_to_uri(uri, node.step);
}

}  // namespace

void append_to_uri(std::string& uri, std::string_view text) {
  for (const char c : text) {
    if (fits_in_uri(c)) {
      uri += c;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
}

std::string absolute_location(const schema::Graph& graph, schema::NodeId node) {
  std::string uri = graph.resources[graph.nodes[node].resource].uri + '#';
  append_steps(uri, graph, node);
  return uri;
}

}  // namespace assay::explain
