// Finds the tag of an object: the member whose value, or presence, best decides its unions and conditions.
//
//   "oneOf": [{"properties": {"op": {"enum": ["+", "-"]}}}, {"properties": {"op": {"const": "not"}}}]
//
//   The tag is "op". Its facts are: absent, some unlisted value, "+" or "-", and "not".
//
// The builder fuses the subschemas again under each fact, and a Dispatch picks among the rules that result.
#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "plan/fuse.h"

namespace assay::plan {

// Every object falls under exactly one of a tag's facts.
struct Tag {
  static constexpr std::size_t absent = 0;
  static constexpr std::size_t unlisted = 1;

  std::string_view name;
  const ValueSet* values = nullptr;
  std::vector<Fact> facts = {};           // `absent`, `unlisted`, then those of the listed values
  std::vector<std::size_t> fact_of = {};  // by number in `values`
};

// Consequences are `then`, `else` and dependent schemas. They do not help to decide anything.
enum class Consequences : std::uint8_t { skip, follow };

template <class Visit>
void each_keyword_in_place(Judge& judge, std::span<const NodeId> roots, Consequences consequences,
                           Visit visit) {
  judge.analysis.search(roots, [&](const Keyword& keyword, auto follow) {
    judge.fuel.look(1 + keyword.edges.size());
    visit(keyword);
    std::size_t count = is_in_place(keyword.op) ? keyword.edges.size() : 0;
    if (consequences == Consequences::skip && keyword.op == Op::condition) count = 1;
    if (consequences == Consequences::skip && is_dependency(keyword.op)) count = 0;
    for (const Edge& edge : keyword.edges.first(count)) follow(edge.node);
  });
}

// The names that a subschema mentions.
struct Mentions {
  std::vector<std::string_view> required;  // in order
  std::size_t declared = 0;
};

inline Mentions mentions_in(Judge& judge, NodeId node) {
  Mentions mentions;
  each_keyword_in_place(judge, {&node, 1}, Consequences::skip, [&](const Keyword& keyword) {
    if (keyword.op == Op::properties || keyword.op == Op::pattern_properties)
      mentions.declared += keyword.edges.size();
    if (keyword.op != Op::required) return;
    for (const Edge& edge : keyword.edges) {
      if (judge.fact_about(edge.name) == nullptr) mentions.required.push_back(edge.name);
    }
  });
  std::sort(mentions.required.begin(), mentions.required.end());
  return mentions;
}

// As in "a `$ref` or the thing itself". Looking for one name is cheaper than the second loop that it saves,
// but only where both sides need a loop, and one has several names or must mark them. The smaller side's
// name is preferred, since it is the one more often absent.
inline std::optional<std::string_view> choose_by_presence(Judge& judge, const Clause& clause,
                                                          bool marks_needed) {
  constexpr std::size_t several_names = 4;
  const bool is_pair = is_union(clause.op) && clause.branches.size() == 2;
  if (!is_pair && clause.op != Op::condition) return std::nullopt;
  Mentions smaller = mentions_in(judge, clause.branches[is_pair ? 0 : 1]);
  Mentions larger = mentions_in(judge, clause.branches[is_pair ? 1 : 2]);
  if (smaller.declared > larger.declared) std::swap(smaller, larger);
  if (smaller.declared == 0 || (larger.declared < several_names && !marks_needed)) return std::nullopt;
  if (!is_pair) {
    const Mentions condition = mentions_in(judge, clause.branches[0]);
    return condition.required.size() == 1 ? std::optional(condition.required[0]) : std::nullopt;
  }
  std::vector<std::string_view> telling;
  const auto add_only_in = [&](const auto& own, const auto& other) {
    std::set_difference(own.begin(), own.end(), other.begin(), other.end(), std::back_inserter(telling));
  };
  add_only_in(smaller.required, larger.required);
  add_only_in(larger.required, smaller.required);
  return telling.empty() ? std::nullopt : std::optional(telling[0]);
}

// The `const` and `enum` keywords that the member with this name can meet, in order of address.
inline std::vector<const Keyword*> find_constants(Judge& judge, std::span<const NodeId> roots,
                                                  std::string_view name) {
  Ids schemas;
  each_keyword_in_place(judge, roots, Consequences::follow, [&](const Keyword& keyword) {
    for (const Edge& edge : keyword.edges) {
      if (keyword.op == Op::properties && edge.name == name) schemas.push_back(edge.node);
    }
  });
  std::vector<const Keyword*> keywords;
  each_keyword_in_place(judge, schemas, Consequences::follow, [&](const Keyword& keyword) {
    if (is_constant(keyword.op)) keywords.push_back(&keyword);
  });
  std::sort(keywords.begin(), keywords.end(), std::less<>());
  return keywords;
}

// The few names that the most clauses and branches compare with constants, the most often compared first.
// It leaves out those that the judge has a fact about.
inline std::vector<std::string_view> tags_by_constants(Judge& judge, std::span<const Clause> clauses) {
  // One mention decides a condition. In a union it takes two to tell branches apart.
  constexpr std::size_t decisive = 2;
  constexpr std::size_t few = 8;
  std::map<std::string_view, std::size_t> weights;
  for (const Clause& clause : clauses) {
    const bool is_condition = clause.op == Op::condition;
    if (!is_union(clause.op) && !is_condition) continue;
    const auto deciding = std::span(clause.branches).first(is_condition ? 1 : clause.branches.size());
    each_keyword_in_place(judge, deciding, Consequences::skip, [&](const Keyword& keyword) {
      if (keyword.op != Op::properties) return;
      for (const Edge& edge : keyword.edges) {
        if (judge.summary(edge.node).has_constants && judge.fact_about(edge.name) == nullptr)
          weights[edge.name] += is_condition ? decisive : 1;
      }
    });
  }
  std::vector<std::string_view> names;
  for (const auto& [name, weight] : weights) {
    if (weight >= decisive) names.push_back(name);
  }
  std::stable_sort(names.begin(), names.end(), [&](auto a, auto b) { return weights[a] > weights[b]; });
  names.resize(std::min(names.size(), few));
  return names;
}

// A name whose presence picks between two subschemas, and that the judge has no fact about.
inline std::optional<std::string_view> tag_by_presence(Judge& judge, const Conjunction& conjunction) {
  for (const Clause& clause : conjunction.clauses) {
    if (const auto name = choose_by_presence(judge, clause, conjunction.marks_needed)) return name;
  }
  return std::nullopt;
}

// The facts hold for the roots, and for all that they apply in place.
inline Tag describe_tag(Judge& judge, std::span<const NodeId> roots, std::string_view name, Arena& arena) {
  Budget& budget = judge.fuel.budget();
  json::Comparer comparer;
  Tag tag{name};
  const std::vector<const Keyword*> keywords = find_constants(judge, roots, name);
  std::vector<Value> listed;
  for (const Keyword* keyword : keywords)
    each_constant(*keyword, [&](Value value) { listed.push_back(value); });
  judge.fuel.make(listed.size());
  tag.values = arena.keep(ValueSet(listed, arena, comparer, budget));

  const auto values = tag.values->values();
  std::vector<std::vector<const Keyword*>> satisfied(values.size());
  for (const Keyword* keyword : keywords) {
    each_constant(*keyword, [&](Value value) {
      satisfied[tag.values->find(value, comparer, budget)].push_back(keyword);
    });
  }

  tag.facts = {{name, false}, {name, true}};
  tag.fact_of = {Tag::unlisted};
  tag.facts.reserve(values.size() + 1);
  std::map<std::tuple<Kinds, bool, std::vector<const Keyword*>>, std::size_t> known;
  for (std::size_t number = 1; number < values.size(); ++number) {
    const Kinds kinds = schema::kinds_equal_to(values[number]);
    const bool integral = kinds == json::number_kinds && json::is_integer(json::number_of(values[number]));
    const auto [entry, is_new] = known.try_emplace({kinds, integral, satisfied[number]}, tag.facts.size());
    if (is_new) tag.facts.push_back({name, true, kinds, integral, std::move(satisfied[number])});
    tag.fact_of.push_back(entry->second);
  }
  return tag;
}

}  // namespace assay::plan
