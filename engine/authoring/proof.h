// Proves that every value which meets some constraints passes a subschema.
//
//   known  {"type": "integer", "minimum": 1}        goal  {"anyOf": [{"type": "null"}, {"minimum": 0}]}
//
// A subschema follows if it has the shape of one that is known to pass, or if each of its keywords follows.
// A keyword follows from a narrower one, or case by case over a union or a condition that is known to hold.
// The same is then asked of each child. A claim about a child that comes up again within its own proof is
// taken to hold, which is induction on the size of the value.
//
// True means proved. False means only that these rules do not suffice.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "authoring/constraints.h"
#include "authoring/sampler.h"

namespace assay::authoring {

// How far a proof may go for one value.
struct Effort {
  int splits = 4;  // into cases, one within another. Below zero, what is known to fail goes unused too
  // Assume that an object has no property which the constraints leave open and do not mention.
  bool excuses_new_properties = false;

  Effort less() const { return {splits - 1, excuses_new_properties}; }
  Effort strict() const { return {splits, false}; }
};

// A keyword follows if, for each of its duties, a child that passes the `known` subschemas passes the `goal`.
struct Duty {
  Child child;
  std::vector<NodeId> known;
  NodeId goal;
  bool is_declaration = false;  // it comes from `properties`
};

// The model must have no obscure part. After a call has thrown LimitReached, make no other.
class Prover {
 public:
  explicit Prover(Model& model) : model_(model) {}

  bool follows(const Constraints& known, NodeId goal, Effort effort);
  // For a part of the proof of its subschema: `unevaluated*` count on the keywords beside them.
  bool follows(const Constraints& known, Rule goal, Effort effort);
  // Whether no value meets the constraints.
  bool is_impossible(const Constraints& known, Effort effort);

  // For a keyword that applies to each child of some sort. It stops, and says so, where `visit` gives false.
  using Visit = std::function<bool(const Duty&)>;
  bool each_duty(const Constraints& known, Rule goal, const Visit& visit);
  bool is_met(const Constraints& known, const Duty& duty, Effort effort);

  // A quick try at one case of a wide `oneOf`, before all that follows from it is gathered.
  using Test = std::function<bool(const Constraints&)>;
  static bool holds_for_branch_alone(const Constraints& known, std::size_t choice, std::size_t branch,
                                     const Test& holds);

  // The positions of the few choices that are most likely to bear on a keyword, the best first.
  std::vector<std::size_t> likely_choices(const Constraints& known, Rule goal);

 private:
  enum class State : std::uint8_t { open, assumed, proved, unproved };
  using Claims = std::map<std::vector<NodeId>, State>;
  using TagIndexes = std::map<std::string_view, report::TagIndex>;
  struct Tag {
    std::string_view name;
    const Keyword* values;
  };

  bool claim(std::vector<NodeId> known, NodeId goal, bool excuses_new_properties,
             Kinds kinds = json::all_kinds);
  bool in_every_case(const Constraints& known, Rule goal, const Test& holds);
  bool listed_values_pass(const Constraints& known, Rule goal);
  bool follows_directly(const Constraints& known, Rule goal, Effort effort);
  std::vector<Tag> tags_of(const Constraints& known);
  bool contradicts(const std::vector<Tag>& tags, NodeId branch);
  std::vector<NodeId> open_branches(const std::vector<Tag>& tags, const Keyword& goal);
  const TagIndexes& tag_indexes_of(const Keyword& wide_union);
  bool is_known_union(const Constraints& known, Rule goal);
  bool union_follows(const Constraints& known, const Keyword& goal, Effort effort);
  bool follows_for_each_type(const Constraints& known, Rule goal, Effort effort);
  bool dependencies_follow(const Constraints& known, const Keyword& goal, Effort effort);
  bool assertion_follows(const Constraints& known, const Keyword& goal);
  bool string_assertion_follows(const Constraints& known, const Keyword& goal);
  bool contains_follows(const Constraints& known, const Keyword& goal);
  Kinds possible_kinds(const Constraints& known);

  // In proof_children.cpp, with `each_duty` and `is_met`.
  bool names_follow(const Constraints& known, NodeId goal);
  bool each_item_duty(const Constraints& known, std::size_t first, NodeId goal, const Visit& visit);
  bool each_member_duty(const Constraints& known, const regex::Pattern* matching,
                        const std::vector<NodeId>& unnamed_by, NodeId goal, const Visit& visit);
  bool each_other_duty(const Constraints& known, const StringQuery& names, Duty duty, const Visit& visit);
  std::vector<NodeId> sure_evaluators(const Constraints& known, NodeId first);
  bool describes(const Constraints& known, std::vector<NodeId> nodes, const Child& child);

  Model& model_;
  std::map<const Keyword*, TagIndexes> tag_indexes_;
  Claims claims_;
  std::vector<Claims::iterator> proved_;  // in order
};

}  // namespace assay::authoring
