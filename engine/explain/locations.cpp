#include "explain/locations.h"

#include <fmt/format.h>

#include <vector>

#include "support/text.h"

namespace assay::explain {
namespace {

bool fits_in_uri(char c) {
  if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '/') return true;
  return std::string_view{"$-._~!&'()*+,;=:@?"}.find(c) != std::string_view::npos;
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
  std::vector<std::string_view> steps;
  for (; node != graph.resources[graph.nodes[node].resource].root; node = graph.nodes[node].parent) {
    steps.push_back(graph.nodes[node].step);
  }
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) append_to_uri(uri, *step);
  return uri;
}

}  // namespace assay::explain
