// What reports work out from a schema alone, on top of schema/analysis.h, to guess what an author meant.
//
//   {"anyOf": [{"type": "null"}, {"type": "object", "required": ["k"], "properties": {"k": {"const": 1}}}]}
//
//   its Outline   it takes null or an object; an object needs the member "k", which can only be 1
#pragma once

#include <map>
#include <memory>
#include <string_view>
#include <unordered_map>

#include "schema/analysis.h"
#include "support/hash.h"

namespace assay::report {

using schema::Keyword;
using schema::NodeId;
using schema::Op;

// The only values that can pass, in the order of the schema; null if they are not listed. Outlines share
// them.
using Values = std::shared_ptr<std::vector<Value>>;

// What a subschema asks at first sight, through `$ref`, `allOf`, `anyOf` and `oneOf`.
struct Outline {
  struct Property {
    bool required = false;
    Values values;
  };

  json::Kinds kinds = json::all_kinds;  // as a message names them, so Kind::integer stands for 1.0 too
  Values values;
  std::map<std::string_view, Property> properties;  // declared or required
  bool closed = false;                              // it seems to allow no other property,
  bool has_patterns = false;                        // unless a pattern matches it

  const Property* find(std::string_view name) const {
    const auto found = properties.find(name);
    return found == properties.end() ? nullptr : &found->second;
  }
};

class Outliner {
 public:
  Outliner(schema::Analysis& analysis, Budget& budget) : analysis_(analysis), budget_(budget) {}

  // It takes bounded effort, and is not remembered. What lies past the bound is taken to admit anything.
  Outline outline(NodeId node);

 private:
  bool afford(std::size_t effort);
  Outline draw(NodeId node, bool with_properties, std::size_t depth);
  Outline draw(const Keyword& keyword, bool with_properties, std::size_t depth);
  const Outline& draw_constants(const Keyword& keyword);
  void widen(Values& values, const Values& other);
  void unite(Outline& outline, Outline other);

  schema::Analysis& analysis_;
  Budget& budget_;
  std::unordered_map<const Keyword*, Outline> constants_;
  std::size_t effort_left_ = 0;
};

// The few properties whose listed values best tell a union's branches apart, the most telling first.
std::vector<std::string_view> find_tags(std::span<const Outline* const> branches, Budget& budget);

using Positions = std::vector<std::uint32_t>;  // among the branches of a union, in order

// The branches that a value of a tag leaves open. Every other branch fails.
struct TagIndex {
  Table<std::uint64_t, Positions> listed;  // by the value's hash; a collision merely leaves one too many open
  Positions unlisted;                      // those that take any value
};
TagIndex index_tag(std::span<const Outline* const> branches, std::string_view tag, Budget& budget);

// So that a pass over a document can leave out the subschemas that lead to nothing of interest. Takes a flag
// for each node, and sets it also for those that reach a flagged one through keywords of the kinds that
// `follows` accepts.
std::vector<bool> leading_to(const schema::Graph& graph, std::vector<bool> flags, bool (*follows)(Op));

inline bool any_keyword(Op /*op*/) { return true; }

}  // namespace assay::report
