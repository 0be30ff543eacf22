// Flattens a set of subschemas, for one kind of value, into what must hold.
//
//   {"allOf": [A], "anyOf": [{"type": "null"}, B], "if": C, "then": D}      for an object, C undecided
//
//   members: the schema itself, A, B       their own keywords all apply
//   clauses: if C then D                   left for the document to decide
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "plan/facts.h"
#include "plan/plan.h"

namespace assay::plan {

using Ids = std::vector<NodeId>;

// An in-place applicator that is not decided yet. Unfused, every one is.
struct Clause {
  Op op;
  const Edge* edge;  // the entry, for the two dependency keywords
  Ids branches;      // those that can pass; for a condition, all three
  bool marks = false;

  bool is_same(const Clause& other) const {
    return op == other.op && edge == other.edge && branches == other.branches;
  }
};

struct Conjunction {
  bool impossible = false;
  bool marks_needed = false;  // something reads which children it evaluates
  Ids members;                // in order
  std::vector<Clause> clauses;

  bool has(const Clause& clause) const {
    return std::any_of(clauses.begin(), clauses.end(),
                       [&](const Clause& own) { return own.is_same(clause); });
  }
};

// An `unevaluated*` keyword, and the members whose own keywords evaluate children for it.
struct Reader {
  NodeId schema;
  Ids scope;
};

// A conjunction with `unevaluated*` worked out: all that a rule is made from.
struct Recipe : Conjunction {
  Kind kind = Kind::null;
  std::vector<Reader> fixed_readers;  // what these see as evaluated does not depend on the document
  std::vector<const Edge*> passed;    // entries of `properties` that the facts settle, in order of address
  Marking marking = Marking::none;
  Ids marking_members;  // in order
  bool marks_all = false;
  NodeId unevaluated = no_node;  // with Marking::for_itself

  bool is_marking(NodeId member) const {
    return std::binary_search(marking_members.begin(), marking_members.end(), member);
  }

  // Equal for recipes that make the same rule.
  std::vector<std::uint64_t> signature() const;
};

// Works under the judge's facts.
class Flattener {
 public:
  Flattener(Summaries& summaries, Judge& judge, Fuel& fuel)
      : summaries_(summaries), judge_(judge), fuel_(fuel), included_(summaries.node_count()) {}

  // `tracked` says that the caller needs to know which children the roots evaluate.
  Conjunction flatten(std::span<const NodeId> roots, Kind kind, bool tracked);
  Recipe to_recipe(Conjunction conjunction, Kind kind, bool tracked);

 private:
  bool fails(NodeId node) { return (judge_.truth(node).may & kind_) == 0; }
  bool passes(NodeId node) { return node == no_node || (judge_.truth(node).sure & kind_) != 0; }
  bool marks(NodeId node) {
    return keep_marks_ && node != no_node && (summaries_.of(node).marks & kind_) != 0;
  }
  bool is_idle(NodeId node) { return passes(node) && !marks(node); }

  void include(NodeId node, bool as_member);
  void include(NodeId node) { include(node, fuel_.fusing()); }
  void apply(const Keyword& keyword);
  void apply_union(const Keyword& keyword);
  void apply_condition(const Keyword& keyword);
  void apply_dependency(Op op, const Edge& edge);

  const Keyword* find_keyword(NodeId node, Op op) const;
  const Keyword* find_reader(NodeId node, Kind kind) const;
  bool evaluates_all(NodeId member, Kind kind, bool with_its_reader) const;
  bool marks_any(const Clause& clause, Kind kind);
  std::vector<const Edge*> passed_properties(const Ids& members);
  void add_reader(Recipe& recipe, NodeId member, NodeId schema);

  Summaries& summaries_;
  Judge& judge_;
  Fuel& fuel_;
  NodeMemo<bool> included_;
  // Of the flattening under way.
  Kinds kind_ = 0;
  bool keep_marks_ = false;
  Conjunction result_;
};

}  // namespace assay::plan
