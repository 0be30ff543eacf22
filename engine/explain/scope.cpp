#include "explain/scope.h"

#include <algorithm>

namespace assay::explain {

void Scopes::clear() {
  links_.clear();
  entered_.clear();
}

ScopeId Scopes::enter(ScopeId scope, std::uint32_t resource, Budget& budget) {
  const auto& anchors = graph_.resources[resource].dynamic_anchors;
  if (anchors.empty()) return scope;
  const Link link{scope, resource};
  if (const auto known = entered_.find(link); known != entered_.end()) return known->second;

  // A link is kept to the end of the document. Its high price makes the work limit bound that memory too.
  budget.spend(512);
  const bool brings_anchor = std::any_of(anchors.begin(), anchors.end(), [&](schema::DynamicAnchor offered) {
    return resolve(scope, offered.anchor, budget) == schema::no_node;
  });
  if (brings_anchor) links_.push_back(link);
  return entered_[link] = brings_anchor ? static_cast<ScopeId>(links_.size()) : scope;
}

schema::NodeId Scopes::resolve(ScopeId scope, schema::AnchorId anchor, Budget& budget) const {
  schema::NodeId outermost = schema::no_node;
  for (; scope != empty; scope = links_[scope - 1].first) {
    const auto& anchors = graph_.resources[links_[scope - 1].second].dynamic_anchors;
    budget.spend(1 + anchors.size() / 4);
    for (const schema::DynamicAnchor offered : anchors) {
      if (offered.anchor == anchor) outermost = offered.node;
    }
  }
  return outermost;
}

}  // namespace assay::explain
