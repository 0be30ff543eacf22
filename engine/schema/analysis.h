// What can be said of a subschema before there is a document. The plan uses it to decide things ahead, and
// reports use it to guess which branch of a union the author meant.
//
//   {"anyOf": [{"type": "null"}, {"type": "object", "required": ["k"], "properties": {"k": {"const": 1}}}]}
//
//   its Truth     null passes, an object may pass, and every other kind fails
//   its Outline   an object needs the member "k", which can only be 1
//
// Every answer is safe: it may leave open what could have been decided, but what it says is so.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "json/tape.h"
#include "schema/graph.h"
#include "support/budget.h"

namespace assay::schema {

// For each kind of value, whether it fails, passes or depends on the value.
struct Truth {
  json::Kinds may = json::all_kinds;   // some value of the kind may pass
  json::Kinds sure = json::all_kinds;  // every value of the kind passes

  static constexpr Truth masks(unsigned may, unsigned sure) {
    return {static_cast<json::Kinds>(may), static_cast<json::Kinds>(sure)};
  }
  static constexpr Truth of(bool passes) { return passes ? Truth{} : Truth{0, 0}; }
  static constexpr Truth depends_for(unsigned kinds) { return masks(json::all_kinds, ~kinds); }

  bool fails(json::Kinds kinds) const { return (may & kinds) == 0; }
  bool passes(json::Kinds kinds) const { return (sure & kinds) == kinds; }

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
// An assertion has no subschemas. A simple one is built in, and asks one thing of the value as a whole.
constexpr bool is_assertion(Op op) { return !is_in_place(op) && !is_for_children(op); }
constexpr bool is_simple_assertion(Op op) {
  return is_assertion(op) && op != Op::unique_items && op != Op::required && op != Op::dependent_required &&
         op != Op::custom;
}
constexpr bool is_bound(Op op) {
  return op == Op::minimum || op == Op::exclusive_minimum || op == Op::maximum || op == Op::exclusive_maximum;
}

// Calls `visit` with each value of a `const` or an `enum`.
template <class Visit>
void each_constant(const Keyword& keyword, Visit visit) {
  if (keyword.op == Op::constant) return visit(keyword.value);
  for (const Value& value : keyword.value.items()) visit(value);
}

// The kinds that a value equal to this one can have.
json::Kinds kinds_equal_to(Value value);

// The truth of an in-place applicator, from that of its subschemas. Only the kinds in `wanted` need be right.
template <class TruthOf>
Truth combine(const Keyword& keyword, json::Kinds wanted, TruthOf truth_of) {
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
  return is_dependency(keyword.op) ? all | Truth::depends_for(bit(json::Kind::object)) : all;
}

// Of a subschema together with those that it applies in place.
struct Summary {
  Truth truth = {};
  json::Kinds marks = 0;       // the containers whose children it can evaluate
  json::Kinds reads = 0;       // the containers for which it has `unevaluated*`
  bool has_constants = false;  // it has `const` or `enum`
  bool is_opaque = false;      // it reaches a cycle or a dynamic reference, and the fields above say nothing
  NodeId target = no_node;     // the node that it amounts to, past those that hold only a reference
};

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

  const Property* find(std::string_view name) const;
};

// The few properties whose listed values best tell a union's branches apart, the most telling first.
std::vector<std::string_view> find_tags(std::span<const Outline* const> branches, Budget& budget);

// Finds the branches that a tag leaves open, in time that does not grow with the number of the others.
class TagIndex {
 public:
  TagIndex(std::span<const Outline* const> branches, std::string_view tag, Budget& budget);

  // These give positions among the branches, in order. Every other branch fails.
  std::vector<std::uint32_t> for_value(Value value, Budget& budget) const;
  const std::vector<std::uint32_t>& for_absent() const { return optional_; }
  const std::vector<std::uint32_t>& for_unlisted() const { return unlisted_; }

  // The values for which `for_value` can give more than `for_unlisted`, with repeats.
  const std::vector<Value>& values() const { return values_; }

 private:
  std::vector<std::pair<std::uint64_t, std::uint32_t>> listed_;  // a value's hash and its branch, in order
  std::vector<std::uint32_t> unlisted_;
  std::vector<std::uint32_t> optional_;
  std::vector<Value> values_;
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
  const Keyword* find_keyword(NodeId node, Op op) const;

  const Summary& summary(NodeId node) {
    return node < summaries_.size() && summaries_[node].target != no_node ? summaries_[node]
                                                                          : summarise(node);
  }
  // For a keyword that is not applied in place. For `const` and `enum` it is merely "depends".
  Truth truth_of(const Keyword& keyword) const;

  // It takes bounded effort, and is not remembered. What lies past the bound is taken to admit anything.
  Outline outline(NodeId node);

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
  class Sketch;

  const Summary& summarise(NodeId node);
  void add_to_summary(Summary& summary, const Keyword& keyword);

  std::span<const Node> nodes_;
  Budget& budget_;
  std::vector<Summary> summaries_;
  std::unordered_map<const Keyword*, Outline> constants_;
  NodeMemo<bool> visited_;
  std::vector<NodeId> to_visit_;
};

}  // namespace assay::schema
