// What can be said of a subschema before there is a document: for each kind of value, whether it fails,
// passes or depends. The answers only ever err toward "depends".
#pragma once

#include <span>
#include <vector>

#include "json/kind.h"
#include "plan/fuel.h"
#include "schema/graph.h"

namespace assay::plan {

using json::Kind;
using json::Kinds;
using schema::Edge;
using schema::Keyword;
using schema::no_node;
using schema::NodeId;
using schema::Op;

// Eight three-valued answers side by side.
struct Truth {
  Kinds may = json::all_kinds;   // some value of the kind may pass
  Kinds sure = json::all_kinds;  // every value of the kind passes

  static constexpr Truth masks(unsigned may, unsigned sure) {
    return {static_cast<Kinds>(may), static_cast<Kinds>(sure)};
  }
  static constexpr Truth of(bool passes) { return passes ? Truth{} : Truth{0, 0}; }
  static constexpr Truth depends_for(unsigned kinds) { return masks(json::all_kinds, ~kinds); }

  Truth operator&(Truth other) const { return masks(may & other.may, sure & other.sure); }
  Truth operator|(Truth other) const { return masks(may | other.may, sure | other.sure); }
  Truth operator!() const { return masks(~sure, ~may); }
};

constexpr bool is_in_place(Op op) { return op >= Op::ref && op <= Op::property_dependencies; }
constexpr bool is_constant(Op op) { return op == Op::constant || op == Op::enumeration; }

// Calls `visit` with each value of a `const` or an `enum`.
template <class Visit>
void each_constant(const Keyword& keyword, Visit visit) {
  if (keyword.op == Op::constant) return visit(keyword.value);
  for (const Value& value : keyword.value.items()) visit(value);
}

// The kinds that a value equal to this one can have.
inline Kinds kinds_equal_to(Value value) {
  const Kinds kind = bit(json::kind_of(value));
  return (kind & json::number_kinds) != 0 ? json::number_kinds : kind;
}

// The truth of an in-place applicator, from that of its subschemas. Only the kinds in `wanted` need be right.
template <class TruthOf>
Truth combine(const Keyword& keyword, Kinds wanted, TruthOf truth_of) {
  const auto edge = [&](std::size_t i) {
    return keyword.edges[i].node == no_node ? Truth{} : truth_of(keyword.edges[i].node);
  };
  Truth result = Truth::of(keyword.op != Op::any_of && keyword.op != Op::one_of);
  switch (keyword.op) {
    case Op::negation: return !edge(0);
    case Op::condition: {
      const Truth condition = edge(0);
      if ((condition.sure & wanted) == wanted) return edge(1);
      if ((condition.may & wanted) == 0) return edge(2);
      const Truth then = edge(1);
      const Truth otherwise = edge(2);
      return (condition & then) | ((!condition) & otherwise) | (then & otherwise);
    }
    case Op::any_of:
    case Op::one_of: {
      Truth several = Truth::of(false);
      for (std::size_t i = 0; i < keyword.edges.size(); ++i) {
        const Truth branch = edge(i);
        several = several | (result & branch);
        result = result | branch;
      }
      return keyword.op == Op::any_of ? result : result & !several;
    }
    case Op::dependent_schemas:
    case Op::property_dependencies:
      for (std::size_t i = 0; i < keyword.edges.size(); ++i) {
        result = result & (edge(i) | Truth::depends_for(bit(Kind::object)));
      }
      return result;
    default:
      for (std::size_t i = 0; i < keyword.edges.size(); ++i) result = result & edge(i);
      return result;
  }
}

// The truth of a subschema, and what is among the subschemas that it applies in place.
struct Summary {
  Truth truth;
  Kinds marks = 0;         // containers whose children it can evaluate
  Kinds reads = 0;         // containers for which it has `unevaluated*`
  bool constants = false;  // whether it has `const` or `enum`
};

// Works summaries out as they are asked for. Throws Unplannable on meeting a cycle that stays on one value.
class Summaries {
 public:
  Summaries(std::span<const schema::Node> nodes, Budget& budget)
      : nodes_(nodes), entries_(nodes.size()), budget_(budget) {}

  std::span<const Keyword> keywords(NodeId node) const { return nodes_[node].keywords; }
  std::size_t node_count() const { return nodes_.size(); }

  const Summary& of(NodeId node) {
    if (entries_[node].state != State::done) summarise(node);
    return entries_[node].summary;
  }

  // The truth of a keyword that is not applied in place; for a constant, merely "depends".
  Truth of_leaf(const Keyword& keyword) const;

  // The node that this one amounts to, past any that hold a reference and nothing else.
  NodeId behind_references(NodeId node) {
    of(node);
    return entries_[node].target;
  }

 private:
  enum class State : std::uint8_t { fresh, open, done };
  struct Entry {
    Summary summary;
    State state = State::fresh;
    NodeId target = no_node;
  };

  void summarise(NodeId node);
  Truth of_in_place(const Keyword& keyword, Summary& summary);

  std::span<const schema::Node> nodes_;
  std::vector<Entry> entries_;
  Budget& budget_;
};

}  // namespace assay::plan
