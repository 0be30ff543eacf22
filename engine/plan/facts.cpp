#include "plan/facts.h"

#include <algorithm>
#include <functional>

namespace assay::plan {
namespace {

constexpr Kinds objects = bit(Kind::object);
constexpr Truth depends = Truth::depends_for(json::all_kinds);

// One answer for all the kinds that a value may have.
Truth over(Kinds kinds, Truth truth) {
  if ((truth.may & kinds) == 0) return Truth::of(false);
  return (truth.sure & kinds) == kinds ? Truth::of(true) : depends;
}

bool is_decided(Kinds kinds, Truth truth) {
  return (truth.may & kinds) == 0 || (truth.sure & kinds) == kinds;
}

bool is_among(std::span<const Keyword* const> keywords, const Keyword& keyword) {
  return std::binary_search(keywords.begin(), keywords.end(), &keyword, std::less<>());
}

}  // namespace

const Fact* Judge::fact_about(std::string_view name) const {
  for (const Fact* fact : facts_) {
    if (fact->name == name) return fact;
  }
  return nullptr;
}

Truth Judge::of_object(NodeId node) {
  const Truth general = summaries_.of(node).truth;
  if (is_decided(objects, general)) return general;
  if (const Truth* known = objects_.find(node)) return *known;
  fuel_.look();
  Truth truth;
  for (const Keyword& keyword : summaries_.keywords(node)) {
    truth = truth & of_object(keyword);
    if ((truth.may & objects) == 0) break;
  }
  objects_.set(node, truth);
  return truth;
}

Truth Judge::of_object(const Keyword& keyword) {
  Truth truth;
  fuel_.look(keyword.edges.size() / 4);
  switch (keyword.op) {
    case Op::required:
      for (const Edge& edge : keyword.edges) truth = truth & of_presence(edge.name);
      return truth;
    case Op::properties:
      for (const Edge& edge : keyword.edges) {
        truth = truth & of_property(edge);
        if (truth.may == 0) break;
      }
      return truth;
    default:
      if (!is_in_place(keyword.op)) return summaries_.of_leaf(keyword);
      return combine(keyword, objects, [&](NodeId node) { return of_object(node); });
  }
}

Truth Judge::of_presence(std::string_view name) const {
  const Fact* fact = fact_about(name);
  return fact == nullptr ? depends : Truth::of(fact->present);
}

Truth Judge::of_property(const Edge& property) {
  const Fact* fact = fact_about(property.name);
  if (fact == nullptr) return summaries_.keywords(property.node).empty() ? Truth::of(true) : depends;
  if (!fact->present) return Truth::of(true);
  values_.forget();
  return over(fact->kinds, of_value(property.node, *fact));
}

Truth Judge::of_value(NodeId node, const Fact& fact) {
  const Truth general = summaries_.of(node).truth;
  if (is_decided(fact.kinds, general)) return general;
  if (const Truth* known = values_.find(node)) return *known;
  fuel_.look();
  Truth truth;
  for (const Keyword& keyword : summaries_.keywords(node)) truth = truth & of_value(keyword, fact);
  values_.set(node, truth);
  return truth;
}

Truth Judge::of_value(const Keyword& keyword, const Fact& fact) {
  fuel_.look(keyword.edges.size() / 4);
  if (is_in_place(keyword.op)) {
    return combine(keyword, fact.kinds, [&](NodeId node) { return of_value(node, fact); });
  }
  if (is_constant(keyword.op) && is_among(fact.considered, keyword)) {
    return Truth::of(is_among(fact.satisfied, keyword));
  }
  if (keyword.op == Op::type && keyword.integers == json::Integers::by_value && fact.integral) {
    return {keyword.kinds, keyword.kinds};
  }
  return summaries_.of_leaf(keyword);
}

}  // namespace assay::plan
