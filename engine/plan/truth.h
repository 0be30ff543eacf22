// What can be said of a subschema for an object whose tags are known. schema/analysis.h says what holds for
// every object, and the Judge adds what follows from facts about some members.
//
// Given {"kind": "cat"}, the branch {"properties": {"kind": {"const": "dog"}}} fails whatever else the object
// holds, and the condition {"properties": {"kind": {"enum": ["cat", "cow"]}}} passes.
#pragma once

#include <algorithm>
#include <functional>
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

  const Fact* fact_about(std::string_view name) const {
    for (const Fact* fact : facts_) {
      if (fact->name == name) return fact;
    }
    return nullptr;
  }

  // While there are facts, only the answer for objects counts.
  Truth truth(NodeId node) { return facts_.empty() ? summary(node).truth : of_object(node); }

  // Of one entry of `properties`; the same for every kind.
  Truth of_property(const Edge& property) {
    const Fact* fact = fact_about(property.name);
    if (fact == nullptr) return analysis.keywords(property.node).empty() ? Truth::of(true) : depends;
    if (!fact->present) return Truth::of(true);
    values_.forget();
    const Truth truth = of_value(property.node, *fact);
    return truth.fails(fact->kinds)    ? Truth::of(false)
           : truth.passes(fact->kinds) ? Truth::of(true)
                                       : depends;
  }

  schema::Analysis& analysis;
  Fuel& fuel;

 private:
  static constexpr Kinds objects = bit(Kind::object);
  static constexpr Truth depends = Truth::depends_for(json::all_kinds);

  // Of the object itself.
  Truth of_object(NodeId node) {
    const Truth general = summary(node).truth;
    if (general.fails(objects) || general.passes(objects)) return general;
    if (const Truth* known = objects_.find(node)) return *known;
    fuel.look();
    Truth truth;
    for (const Keyword& keyword : analysis.keywords(node)) {
      if (!truth.fails(objects)) truth = truth & of_object(node, keyword);
    }
    objects_.set(node, truth);
    return truth;
  }

  Truth of_object(NodeId node, const Keyword& keyword) {
    fuel.look(keyword.edges.size() / 4);
    if (is_in_place(keyword.op))
      return combine(keyword, objects, [&](NodeId inner) { return of_object(inner); });
    const bool closes =
        keyword.op == Op::additional_properties && summary(keyword.edges[0].node).truth.may == 0;
    if (closes && has_undeclared_member(node)) return Truth::of(false);
    if (keyword.op != Op::required && keyword.op != Op::properties) return analysis.truth_of(keyword);
    Truth truth;
    for (const Edge& edge : keyword.edges) {
      if (keyword.op == Op::properties) {
        truth = truth & of_property(edge);
      } else {
        const Fact* fact = fact_about(edge.name);
        truth = truth & (fact == nullptr ? depends : Truth::of(fact->present));
      }
      if (truth.fails(objects)) break;
    }
    return truth;
  }

  bool has_undeclared_member(NodeId node) {
    const auto is_declared = [&](std::string_view name) {
      for (const Keyword& keyword : analysis.keywords(node)) {
        if (keyword.op != Op::properties && keyword.op != Op::pattern_properties) continue;
        for (const Edge& edge : keyword.edges) {
          if (edge.pattern != nullptr ? edge.pattern->matches(name, fuel.budget()) : edge.name == name)
            return true;
        }
      }
      return false;
    };
    return std::any_of(facts_.begin(), facts_.end(),
                       [&](const Fact* fact) { return fact->present && !is_declared(fact->name); });
  }

  // Of the value of the member that the fact is about.
  Truth of_value(NodeId node, const Fact& fact) {
    const Truth general = summary(node).truth;
    if (general.fails(fact.kinds) || general.passes(fact.kinds)) return general;
    if (const Truth* known = values_.find(node)) return *known;
    fuel.look();
    Truth truth;
    for (const Keyword& keyword : analysis.keywords(node)) truth = truth & of_value(keyword, fact);
    values_.set(node, truth);
    return truth;
  }

  Truth of_value(const Keyword& keyword, const Fact& fact) {
    fuel.look(keyword.edges.size() / 4);
    if (is_in_place(keyword.op))
      return combine(keyword, fact.kinds, [&](NodeId node) { return of_value(node, fact); });
    if (is_constant(keyword.op)) {
      const bool is_listed =
          std::binary_search(fact.satisfied.begin(), fact.satisfied.end(), &keyword, std::less<>());
      return is_listed && fact.is_vague ? depends : Truth::of(is_listed);
    }
    if (keyword.op == Op::type && keyword.integers == json::Integers::by_value && fact.integral)
      return {keyword.kinds, keyword.kinds};
    return analysis.truth_of(keyword);
  }

  std::span<const Fact* const> facts_;
  schema::NodeMemo<Truth> objects_;
  schema::NodeMemo<Truth> values_;
};

}  // namespace assay::plan
