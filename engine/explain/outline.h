// What a subschema asks of an instance at first sight: its types, its fixed values and its properties.
//
// An outline sees through `$ref`, `allOf`, `anyOf` and `oneOf`. It may admit more than its subschema does,
// never less. It guides the choice of errors to show, and has no part in a verdict.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "schema/graph.h"
#include "support/budget.h"

namespace assay::explain {

// The only values that can pass, if `const` or `enum` lists them.
using Values = std::optional<std::vector<Value>>;

struct Outline {
  struct Property {
    bool required = false;
    Values values;
  };

  json::Kinds kinds = json::all_kinds;  // Kind::integer stands for 1.0 too
  Values values;
  std::map<std::string_view, Property> properties;  // declared or required
  bool closed = false;                              // it allows no other property,
  bool has_patterns = false;                        // unless a pattern matches it

  const Property* find(std::string_view name) const;
};

class Outlines {
 public:
  explicit Outlines(const schema::Graph& graph) : graph_(graph) {}

  // Valid until `clear`.
  const Outline& of(schema::NodeId node, Budget& budget);

  // Past a bound on their memory, new outlines admit anything.
  bool full() const { return size_ > 500'000; }
  void clear();

 private:
  const schema::Graph& graph_;
  std::unordered_map<schema::NodeId, Outline> known_;
  std::size_t size_ = 0;
};

}  // namespace assay::explain
