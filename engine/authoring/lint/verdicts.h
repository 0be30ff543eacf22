// Says whether a subschema accepts a value that the schema itself holds, such as a default.
//
// A schema can hold as many such values as it has subschemas, and the plain walk would take each through all
// of them. So a wide union gets an index of its branches, and a value that comes up again keeps the verdicts
// of the definitions that it has met.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "authoring/lint/linter.h"
#include "support/hash.h"
#include "walk/walk.h"

namespace assay::linting {

class Verdicts : private walk::Observer {
 public:
  Verdicts(Linter& linter, walk::Walk& walk);

  // False also if that depends on how the subschema is reached, or if the value enters a reference cycle.
  bool rejects(NodeId node, Value value);

 private:
  // The member whose `const` or `enum` tells branches apart, or nothing if it is that of the whole value.
  using Tag = std::optional<std::string_view>;
  struct Index {
    Tag tag;
    std::unordered_multimap<std::uint64_t, NodeId> listing;  // the branches, by the hashes of their values
    std::vector<NodeId> unlisted;
  };

  bool subschema(walk::Frame& frame) override;
  bool keyword(walk::Frame& frame) override;
  std::optional<std::vector<NodeId>> find_open_branches(const walk::Frame& frame);
  Index make_index(const Keyword& wide_union);
  std::map<Tag, const Keyword*> lists_of(NodeId branch);

  Linter& linter_;
  NodeId node_ = no_node;
  bool met_dynamic_ref_ = false;
  std::unordered_map<const Keyword*, Index> indexes_;

  std::unordered_map<std::string, std::size_t, KeyHash> value_numbers_;  // by JSON text
  std::optional<std::size_t> repeated_value_;                            // the number of the one in hand
  std::map<std::pair<NodeId, std::size_t>, bool> known_;
};

}  // namespace assay::linting
