// What can be said of a subschema for an object whose tags are known. schema/analysis.h says what holds for
// every object, and the Judge adds what follows from facts about some members.
//
// Given {"kind": "cat"}, the branch {"properties": {"kind": {"const": "dog"}}} fails whatever else the object
// holds, and the condition {"properties": {"kind": {"enum": ["cat", "cow"]}}} passes.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "plan/fuel.h"
#include "plan/plan.h"
#include "schema/analysis.h"

namespace assay::plan {

using schema::Edge;
using schema::Keyword;
using schema::no_node;
using schema::NodeId;
using schema::Truth;
using Ids = std::vector<NodeId>;

// What is known of one member. Its value is described by the `const` and `enum` keywords that it satisfies,
// so that values which no keyword tells apart are one fact.
struct Fact {
  std::string_view name;
  bool present = true;
  Kinds kinds = json::all_kinds;
  bool integral = false;
  std::vector<const Keyword*> satisfied = {};  // in order of address; the value fails every other
  bool is_vague = false;                       // it may fail some of those too
};

class Judge {
 public:
  Judge(schema::Analysis& analysis, Fuel& fuel) : analysis(analysis), fuel(fuel) {}

  // Throws Unplannable on meeting a cycle that stays on one value.
  const schema::Summary& summary(NodeId node) {
    const schema::Summary& summary = analysis.summary(node);
    if (summary.is_opaque) throw Unplannable{};
    return summary;
  }

  // The facts must outlive their use.
  void assume(std::span<const Fact* const> facts) {
    facts_ = facts;
    objects_.forget();
  }
  bool has_facts() const { return !facts_.empty(); }
  const Fact* fact_about(std::string_view name) const;

  // While there are facts, only the answer for objects counts.
  Truth truth(NodeId node) { return facts_.empty() ? summary(node).truth : of_object(node); }

  // Of one entry of `properties`; the same for every kind.
  Truth of_property(const Edge& property);

  schema::Analysis& analysis;
  Fuel& fuel;

 private:
  Truth of_object(NodeId node);
  Truth of_object(NodeId node, const Keyword& keyword);
  bool has_undeclared_member(NodeId node);
  Truth of_value(NodeId node, const Fact& fact);
  Truth of_value(const Keyword& keyword, const Fact& fact);

  std::span<const Fact* const> facts_;
  schema::NodeMemo<Truth> objects_;
  schema::NodeMemo<Truth> values_;
};

}  // namespace assay::plan
