// The dynamic scope: the resources that evaluation has entered on its way to a subschema.
//
// Only a resource that brings a new dynamic anchor can change what a reference means, so the others are left
// out. That keeps scopes few, and lets a scope be a small number that the memo can use in its key.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "explain/frame.h"
#include "support/budget.h"

namespace assay::explain {

class Scopes {
 public:
  static constexpr ScopeId empty = 0;

  explicit Scopes(const schema::Graph& graph) : graph_(graph) {}

  void clear();

  ScopeId enter(ScopeId scope, std::uint32_t resource, Budget& budget);

  // The outermost subschema in scope that has the anchor, or `no_node`.
  schema::NodeId resolve(ScopeId scope, schema::AnchorId anchor, Budget& budget) const;

 private:
  using Link = std::pair<ScopeId, std::uint32_t>;  // an outer scope, and the resource entered from it

  const schema::Graph& graph_;
  std::vector<Link> links_;  // by scope, from 1
  std::map<Link, ScopeId> entered_;
};

}  // namespace assay::explain
