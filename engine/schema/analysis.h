// What can be said of a subschema before there is a document, which lets the plan decide things ahead.
//
//   {"anyOf": [{"type": "null"}, {"type": "object", "required": ["k"]}]}
//
//   its Truth     null passes, an object may pass, and every other kind fails
//
// Every answer is safe: it may leave open what could have been decided, but what it says is so.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "json/tape.h"
#include "schema/graph.h"
#include "support/budget.h"

namespace assay::schema {

using json::Kind;
using json::Kinds;

// For each kind of value, whether it fails, passes or depends on the value.
struct Truth {
  Kinds may = json::all_kinds;   // some value of the kind may pass
  Kinds sure = json::all_kinds;  // every value of the kind passes

  static constexpr Truth masks(unsigned may, unsigned sure) {
    return {static_cast<Kinds>(may), static_cast<Kinds>(sure)};
  }
  static constexpr Truth of(bool passes) { return passes ? Truth{} : Truth{0, 0}; }
  static constexpr Truth depends_for(unsigned kinds) { return masks(json::all_kinds, ~kinds); }

  bool fails(Kinds kinds) const { return (may & kinds) == 0; }
  bool passes(Kinds kinds) const { return (sure & kinds) == kinds; }

  Truth operator&(Truth other) const { return masks(may & other.may, sure & other.sure); }
  Truth operator|(Truth other) const { return masks(may | other.may, sure | other.sure); }
  Truth operator!() const { return masks(~sure, ~may); }
};

constexpr bool is_constant(Op op) { return op == Op::constant || op == Op::enumeration; }
constexpr bool is_union(Op op) { return op == Op::any_of || op == Op::one_of; }
constexpr bool is_dependency(Op op) { return op == Op::dependent_schemas || op == Op::property_dependencies; }
constexpr bool is_in_place(Op op) {
  return op == Op::ref || op == Op::dynamic_ref || op == Op::all_of || is_union(op) || op == Op::negation ||
         op == Op::condition || is_dependency(op);
}
constexpr bool is_for_children(Op op) {
  return op == Op::prefix_items || op == Op::items || op == Op::contains || op == Op::properties ||
         op == Op::pattern_properties || op == Op::additional_properties || op == Op::property_names ||
         is_unevaluated(op);
}
// An assertion has no subschemas.
constexpr bool is_assertion(Op op) { return !is_in_place(op) && !is_for_children(op); }
constexpr bool is_bound(Op op) {
  return op == Op::minimum || op == Op::exclusive_minimum || op == Op::maximum || op == Op::exclusive_maximum;
}

// Whether it applies subschemas to children, each of which must pass and then counts as evaluated.
constexpr bool evaluates_children(Op op) {
  return is_for_children(op) && op != Op::contains && op != Op::property_names;
}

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
  const auto of = [&](const Edge& edge) { return edge.node == no_node ? Truth{} : truth_of(edge.node); };
  if (keyword.op == Op::negation) return !of(keyword.edges[0]);
  if (keyword.op == Op::condition) {
    const Truth condition = of(keyword.edges[0]);
    if (condition.passes(wanted)) return of(keyword.edges[1]);
    if (condition.fails(wanted)) return of(keyword.edges[2]);
    const Truth then = of(keyword.edges[1]);
    const Truth otherwise = of(keyword.edges[2]);
    return (condition & then) | ((!condition) & otherwise) | (then & otherwise);
  }
  Truth all;
  Truth any = Truth::of(false);
  Truth several = Truth::of(false);
  for (const Edge& edge : keyword.edges) {
    const Truth branch = of(edge);
    all = all & branch;
    several = several | (any & branch);
    any = any | branch;
  }
  if (is_union(keyword.op)) return keyword.op == Op::any_of ? any : any & !several;
  return is_dependency(keyword.op) ? all | Truth::depends_for(bit(Kind::object)) : all;
}

// Of a subschema together with those that it applies in place.
struct Summary {
  Truth truth = {};
  Kinds marks = 0;             // the containers whose children it can evaluate
  Kinds reads = 0;             // the containers for which it has `unevaluated*`
  bool has_constants = false;  // it has `const` or `enum`
  bool is_opaque = false;      // it reaches a cycle or a dynamic reference, and the fields above say nothing
  NodeId target = no_node;     // the node that it amounts to, past those that hold only a reference
};

// Something remembered for each node, all of which can be forgotten at once.
template <class T>
class NodeMemo {
 public:
  void forget() { ++generation_; }
  const T* find(NodeId node) const {
    const bool is_known = node < entries_.size() && entries_[node].first == generation_;
    return is_known ? &entries_[node].second : nullptr;
  }
  // Says whether the node was new.
  bool set(NodeId node, T value = {}) {
    if (node >= entries_.size()) entries_.resize(2 * std::size_t{node} + 16);
    return std::exchange(entries_[node], {generation_, value}).first != generation_;
  }

 private:
  std::uint64_t generation_ = 1;
  std::vector<std::pair<std::uint64_t, T>> entries_;
};

// Works answers out as they are asked for. They do not depend on what was asked before.
class Analysis {
 public:
  Analysis(std::span<const Node> nodes, Budget& budget) : nodes_(nodes), budget_(budget) {}

  std::span<const Keyword> keywords(NodeId node) const { return nodes_[node].keywords; }

  const Keyword* find_keyword(NodeId node, Op op) const {
    for (const Keyword& keyword : keywords(node)) {
      if (keyword.op == op) return &keyword;
    }
    return nullptr;
  }

  const Summary& summary(NodeId node) {
    return node < summaries_.size() && summaries_[node].target != no_node ? summaries_[node]
                                                                          : summarise(node);
  }

  // For a keyword that is not applied in place. For `const` and `enum` it is merely "depends".
  Truth truth_of(const Keyword& keyword) const {
    if (keyword.op == Op::never) return Truth::of(false);
    if (keyword.op == Op::type) {
      const Kinds to_check = keyword.integers == json::Integers::not_required ? 0 : bit(Kind::real);
      return Truth::masks(keyword.kinds, keyword.kinds & ~to_check);
    }
    const auto is_empty = [&](const Edge& edge) { return keywords(edge.node).empty(); };
    const bool asks_nothing = (evaluates_children(keyword.op) || keyword.op == Op::property_names) &&
                              std::all_of(keyword.edges.begin(), keyword.edges.end(), is_empty);
    return Truth::depends_for(asks_nothing ? 0 : keyword.kinds);
  }

  // Calls `visit(keyword, follow)` for each keyword of the roots, and of each node that `visit` passes to
  // `follow`. No node is visited twice. `visit` must not start another search.
  template <class Visit>
  void search(std::span<const NodeId> roots, Visit visit) {
    visited_.forget();
    to_visit_.clear();
    const auto follow = [&](NodeId node) {
      if (node != no_node && visited_.set(node)) to_visit_.push_back(node);
    };
    for (const NodeId root : roots) follow(root);
    for (std::size_t i = 0; i < to_visit_.size(); ++i) {
      for (const Keyword& keyword : keywords(to_visit_[i])) visit(keyword, follow);
    }
  }

 private:
  void add_to_summary(Summary& summary, const Keyword& keyword) {
    Truth truth;
    if (keyword.op == Op::dynamic_ref) {
      summary.is_opaque = true;
    } else if (is_in_place(keyword.op)) {
      for (const Edge& edge : keyword.edges) {
        if (edge.node == no_node) continue;
        const Summary& inner = this->summary(edge.node);
        summary.is_opaque = summary.is_opaque || inner.is_opaque;
        summary.has_constants = summary.has_constants || inner.has_constants;
        // Nothing under `not` counts as evaluated, so its `unevaluated*` is its own affair too.
        if (keyword.op == Op::negation) continue;
        summary.marks |= inner.marks;
        summary.reads |= inner.reads;
      }
      truth = combine(keyword, json::all_kinds, [&](NodeId node) { return summaries_[node].truth; });
    } else if (is_constant(keyword.op)) {
      Kinds listed = 0;
      each_constant(keyword, [&](Value value) { listed |= kinds_equal_to(value); });
      // Null, false and true are kinds with one value each.
      truth = Truth::masks(listed, listed & (bit(Kind::null) | json::boolean_kinds));
      summary.has_constants = true;
    } else {
      truth = truth_of(keyword);
      if (evaluates_children(keyword.op) || keyword.marks_items) summary.marks |= keyword.kinds;
      if (is_unevaluated(keyword.op)) summary.reads |= keyword.kinds;
    }
    summary.truth = summary.truth & truth;
  }

  const Summary& summarise(NodeId node) {
    budget_.spend();
    summaries_.resize(nodes_.size());
    // The node is opaque while it is being worked out, which is what a cycle back to it then finds.
    summaries_[node] = {Truth::depends_for(json::all_kinds), json::container_kinds, json::container_kinds};
    summaries_[node].is_opaque = true;
    summaries_[node].target = node;
    Summary made{.target = node};
    const std::span<const Keyword> own = keywords(node);
    try {
      for (const Keyword& keyword : own) add_to_summary(made, keyword);
    } catch (...) {
      summaries_[node] = {};
      throw;
    }
    if (made.is_opaque) return summaries_[node];
    if (own.size() == 1 && (own[0].op == Op::ref || own[0].op == Op::all_of) && own[0].edges.size() == 1)
      made.target = summaries_[own[0].edges[0].node].target;
    return summaries_[node] = made;
  }

  std::span<const Node> nodes_;
  Budget& budget_;
  std::vector<Summary> summaries_;
  NodeMemo<bool> visited_;
  std::vector<NodeId> to_visit_;
};

}  // namespace assay::schema
