#include "plan/tags.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace assay::plan {

// Consequences are `then`, `else` and dependent schemas.
template <class Visit>
void TagFinder::each_keyword_in_place(std::span<const NodeId> roots, bool with_consequences, Visit visit) {
  visited_.forget();
  to_visit_.assign(roots.begin(), roots.end());
  while (!to_visit_.empty()) {
    const NodeId node = to_visit_.back();
    to_visit_.pop_back();
    if (node == no_node || !visited_.set(node)) continue;
    for (const Keyword& keyword : summaries_.keywords(node)) {
      fuel_.look(1 + keyword.edges.size());
      visit(keyword);
      if (!is_in_place(keyword.op)) continue;
      std::span<const Edge> edges = keyword.edges;
      if (!with_consequences && keyword.op >= Op::condition)
        edges = edges.first(keyword.op == Op::condition ? 1 : 0);
      for (const Edge& edge : edges) to_visit_.push_back(edge.node);
    }
  }
}

std::optional<std::string_view> TagFinder::choose(const Conjunction& conjunction) {
  struct Mention {
    std::string_view name;
    std::size_t weight;
  };
  // One mention decides a condition. In a union it takes two to tell branches apart.
  constexpr std::size_t decisive = 2;
  std::vector<Mention> mentions;
  for (const Clause& clause : conjunction.clauses) {
    if (clause.op != Op::any_of && clause.op != Op::one_of && clause.op != Op::condition) continue;
    const bool is_condition = clause.op == Op::condition;
    const auto deciding = std::span(clause.branches).first(is_condition ? 1 : clause.branches.size());
    each_keyword_in_place(deciding, false, [&](const Keyword& keyword) {
      if (keyword.op != Op::properties) return;
      for (const Edge& edge : keyword.edges) {
        if (summaries_.of(edge.node).constants && judge_.fact_about(edge.name) == nullptr) {
          mentions.push_back({edge.name, is_condition ? decisive : 1});
        }
      }
    });
  }

  std::sort(mentions.begin(), mentions.end(),
            [](const Mention& a, const Mention& b) { return a.name < b.name; });
  Mention best{{}, 0};
  Mention total{{}, 0};
  for (const Mention& mention : mentions) {
    total = {mention.name, mention.weight + (mention.name == total.name ? total.weight : 0)};
    if (total.weight > best.weight) best = total;
  }
  if (best.weight >= decisive) return best.name;
  for (const Clause& clause : conjunction.clauses) {
    if (const auto name = choose_by_presence(clause, conjunction.marks_needed)) return name;
  }
  return std::nullopt;
}

TagFinder::Outline TagFinder::outline(NodeId node) {
  Outline result;
  each_keyword_in_place({&node, 1}, false, [&](const Keyword& keyword) {
    if (keyword.op == Op::properties || keyword.op == Op::pattern_properties)
      result.declared += keyword.edges.size();
    if (keyword.op != Op::required) return;
    for (const Edge& edge : keyword.edges) {
      if (judge_.fact_about(edge.name) == nullptr) result.required.push_back(edge.name);
    }
  });
  std::sort(result.required.begin(), result.required.end());
  return result;
}

// As in "a reference or the thing itself". Looking for one name is cheaper than the second pass that it
// saves, but only where both sides need a pass, and one has several names or must mark them. The smaller
// side's name is the one more often absent.
std::optional<std::string_view> TagFinder::choose_by_presence(const Clause& clause, bool marks_needed) {
  constexpr std::size_t several_names = 4;
  const bool is_pair = (clause.op == Op::any_of || clause.op == Op::one_of) && clause.branches.size() == 2;
  if (!is_pair && clause.op != Op::condition) return std::nullopt;
  Outline smaller = outline(clause.branches[is_pair ? 0 : 1]);
  Outline larger = outline(clause.branches[is_pair ? 1 : 2]);
  if (smaller.declared > larger.declared) std::swap(smaller, larger);
  if (smaller.declared == 0 || (larger.declared < several_names && !marks_needed)) return std::nullopt;
  if (!is_pair) {
    const Outline condition = outline(clause.branches[0]);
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

std::vector<const Keyword*> TagFinder::find_constants(std::span<const NodeId> roots, std::string_view name) {
  Ids schemas;
  each_keyword_in_place(roots, true, [&](const Keyword& keyword) {
    if (keyword.op != Op::properties) return;
    for (const Edge& edge : keyword.edges) {
      if (edge.name == name) schemas.push_back(edge.node);
    }
  });
  std::vector<const Keyword*> keywords;
  each_keyword_in_place(schemas, true, [&](const Keyword& keyword) {
    if (is_constant(keyword.op)) keywords.push_back(&keyword);
  });
  std::sort(keywords.begin(), keywords.end(), std::less<>());
  return keywords;
}

Tag TagFinder::describe(std::span<const NodeId> roots, std::string_view name) {
  Tag tag;
  tag.keywords = find_constants(roots, name);
  std::vector<Value> listed;
  for (const Keyword* keyword : tag.keywords)
    each_constant(*keyword, [&](Value value) { listed.push_back(value); });
  fuel_.make(listed.size());
  tag.values = arena_.keep(ValueSet(listed, arena_, comparer_, fuel_.budget()));

  const auto values = tag.values->values();
  std::vector<std::vector<const Keyword*>> satisfied(values.size());
  for (const Keyword* keyword : tag.keywords) {
    each_constant(*keyword, [&](Value value) {
      satisfied[tag.values->find(value, comparer_, fuel_.budget())].push_back(keyword);
    });
  }

  tag.facts = {{name, false}, {name, true, json::all_kinds, false, tag.keywords}};
  tag.fact_of = {Tag::unlisted};
  std::map<std::tuple<Kinds, bool, std::vector<const Keyword*>>, std::size_t> known;
  for (std::size_t number = 1; number < values.size(); ++number) {
    const Kinds kinds = kinds_equal_to(values[number]);
    const bool integral = kinds == json::number_kinds && json::is_integer(json::number_of(values[number]));
    const auto entry = known.try_emplace({kinds, integral, satisfied[number]}, tag.facts.size());
    if (entry.second)
      tag.facts.push_back({name, true, kinds, integral, tag.keywords, std::move(satisfied[number])});
    tag.fact_of.push_back(entry.first->second);
  }
  return tag;
}

}  // namespace assay::plan
