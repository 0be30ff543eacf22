// Fusing: turns the subschemas that apply to one value, for one kind of value, into a flat list of what must
// hold. A branch that the kind or the judge's facts decide is dropped, or taken in as if it were an `allOf`.
//
//   {"allOf": [A], "anyOf": [{"type": "null"}, B], "if": C, "then": D}      for an object, with C undecided
//
//   parts: the schema itself, A, B       their own keywords all apply
//   clauses: if C then D                 left for the document to decide
//
// Where no clause can evaluate a child, the parts say ahead which children `unevaluated*` applies to.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "plan/truth.h"

namespace assay::plan {

// An in-place applicator that is not decided yet. Without fusing, every one is.
struct Clause {
  Op op;
  Ids branches = {};           // those that can pass; for a condition, all three
  const Edge* edge = nullptr;  // the entry, for the two dependency keywords
  NodeId holder = no_node;     // the subschema that has the condition, or the one branch of an `all_of`
  bool marks = false;
  const Rule* rule = nullptr;  // one more branch, which stands for many that were merged or indexed

  bool operator<(const Clause& other) const {
    return std::tie(op, edge, branches) < std::tie(other.op, other.edge, other.branches);
  }
};

struct Conjunction {
  Kind kind = Kind::null;
  bool tracked = false;       // the rule's caller needs to know which children it evaluates
  bool marks_needed = false;  // the caller does, or an `unevaluated*` among the parts
  bool impossible = false;
  Ids parts = {};  // in order
  std::vector<Clause> clauses = {};
};

// A conjunction with `unevaluated*` worked out: all that a rule is made from.
struct Recipe : Conjunction {
  // An `unevaluated*` for which it does not depend on the document what is evaluated.
  struct FixedUnevaluated {
    NodeId schema;
    Ids scope;  // the parts whose own keywords evaluate children for it
  };
  std::vector<FixedUnevaluated> fixed = {};
  std::vector<const Edge*> passed = {};  // the entries of `properties` that the facts settle, by address
  Marking marking = Marking::none;
  Ids marking_parts = {};  // in order
  bool marks_all = false;
  NodeId unevaluated = no_node;  // with Marking::for_itself

  bool is_marking(NodeId part) const {
    return std::binary_search(marking_parts.begin(), marking_parts.end(), part);
  }

  // Equal for recipes that make the same rule.
  std::vector<std::uint64_t> signature() const;
};

// Works under the judge's facts.
class Fuser {
 public:
  explicit Fuser(Judge& judge) : judge_(judge), analysis_(judge.analysis), fuel_(judge.fuel) {}

  // `op` combines the roots: it is `all_of` or a union.
  Conjunction fuse(Op op, std::span<const NodeId> roots, Kind kind, bool tracked);
  Recipe to_recipe(Conjunction conjunction);

 private:
  bool fails(NodeId node) { return judge_.truth(node).fails(bit(result_.kind)); }
  bool passes(NodeId node) { return node == no_node || judge_.truth(node).passes(bit(result_.kind)); }
  bool can_mark(NodeId node, Kind kind) {
    return node != no_node && (judge_.summary(node).marks & bit(kind)) != 0;
  }
  bool marks(NodeId node) { return result_.marks_needed && can_mark(node, result_.kind); }
  bool is_idle(NodeId node) { return passes(node) && !marks(node); }

  void include(NodeId node, bool is_only_root = false);
  void apply(const Keyword& keyword, NodeId part);
  void apply_union(Op op, Ids branches);
  void apply_condition(std::span<const Edge> edges, NodeId part);

  const Keyword* find_unevaluated(NodeId node, Kind kind) const;
  bool evaluates_all(NodeId part, Kind kind, bool with_its_unevaluated) const;
  bool can_mark(const Clause& clause, Kind kind);
  std::vector<const Edge*> passed_properties(const Ids& parts);
  void add_unevaluated(Recipe& recipe, NodeId part, NodeId schema);

  Judge& judge_;
  schema::Analysis& analysis_;
  Fuel& fuel_;
  schema::NodeMemo<bool> included_;
  Conjunction result_;  // of the fusing under way
};

}  // namespace assay::plan
