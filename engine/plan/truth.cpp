#include "plan/truth.h"

#include <algorithm>
#include <functional>

namespace assay::plan {
namespace {

constexpr Kinds objects = bit(Kind::object);
constexpr Truth depends = Truth::depends_for(json::all_kinds);

}  // namespace

const Fact* Judge::fact_about(std::string_view name) const {
  for (const Fact* fact : facts_) {
    if (fact->name == name) return fact;
  }
  return nullptr;
}

// Of the object itself.
Truth Judge::of_object(NodeId node) {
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

Truth Judge::of_object(NodeId node, const Keyword& keyword) {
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

bool Judge::has_undeclared_member(NodeId node) {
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

Truth Judge::of_property(const Edge& property) {
  const Fact* fact = fact_about(property.name);
  if (fact == nullptr) return analysis.keywords(property.node).empty() ? Truth::of(true) : depends;
  if (!fact->present) return Truth::of(true);
  values_.forget();
  const Truth truth = of_value(property.node, *fact);
  return truth.fails(fact->kinds) ? Truth::of(false) : truth.passes(fact->kinds) ? Truth::of(true) : depends;
}

// Of the value of the member that the fact is about.
Truth Judge::of_value(NodeId node, const Fact& fact) {
  const Truth general = summary(node).truth;
  if (general.fails(fact.kinds) || general.passes(fact.kinds)) return general;
  if (const Truth* known = values_.find(node)) return *known;
  fuel.look();
  Truth truth;
  for (const Keyword& keyword : analysis.keywords(node)) truth = truth & of_value(keyword, fact);
  values_.set(node, truth);
  return truth;
}

Truth Judge::of_value(const Keyword& keyword, const Fact& fact) {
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

}  // namespace assay::plan
