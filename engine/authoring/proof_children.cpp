// The part of the proof for keywords that apply a subschema to members, items or names.
//
// A value may have any number of children, but the constraints tell only a few sorts apart: each declared
// name, each pattern, each position of a tuple, and the rest. Each sort is one duty.
#include <algorithm>
#include <unordered_set>

#include "assay/json.h"
#include "authoring/proof.h"

namespace assay::authoring {
namespace {

// The `patternProperties` and the names that keep a member from an `additionalProperties` or an
// `unevaluatedProperties`.
struct Exemptions {
  Exemptions(const Constraints& known, Rule remainder, Model& model) {
    const auto add = [&](Rule rule) {
      const Op op = rule.keyword->op;
      model.budget().spend(rule.keyword->edges.size());
      are_unknown = are_unknown || is_remainder(op);
      for (const Edge& edge : rule.keyword->edges) {
        if (op == Op::properties) names.push_back(edge.name);
        if (op == Op::pattern_properties) patterns.push_back(&edge);
      }
    };
    if (remainder.keyword->op == Op::unevaluated_properties) {
      known.each_evaluator(remainder, add);
    } else if (const Keyword* beside = model.find(remainder.node, Op::pattern_properties)) {
      add({remainder.node, beside});
    }
  }

  std::vector<std::string_view> names;
  std::vector<const Edge*> patterns;
  bool are_unknown = false;
};

}  // namespace

bool Prover::names_follow(const Constraints& known, NodeId goal) {
  if (claim(known.for_names(), goal, false, bit(Kind::string))) return true;
  // In a closed object, each name can be tried.
  return each_member_duty(known, nullptr, {}, no_node, [&](const Duty& duty) {
    model_.budget().spend(100);
    return (duty.child.is == Child::Is::member &&
            model_.passes(goal, json::Document(quote(duty.child.name)).root())) ||
           claim(duty.known, no_node, false);
  });
}

bool Prover::is_met(const Constraints& known, const Duty& duty, Effort effort) {
  if (claim(duty.known, duty.goal, false)) return true;
  const bool is_named = duty.child.is == Child::Is::member;
  // Nothing is left open in a value that `enum` or `const` spells out.
  if (effort.excuses_new_properties && known.listed() == nullptr) {
    if (is_named && duty.is_declaration && !describes(known, known.passing(), duty.child)) return true;
    // A choice that is still open may declare more within the child, which would then be taken for new.
    std::vector<NodeId> undecided;
    for (const Rule& choice : known.choices()) {
      for (const Edge& edge : choice.keyword->edges) undecided.push_back(edge.node);
    }
    if (!describes(known, undecided, duty.child) && claim(duty.known, duty.goal, true)) return true;
  }
  if (!is_named || effort.splits < 0 || known.is_present(duty.child.name)) return false;
  const Constraints having = known.with(&Constraints::require, duty.child.name);
  return claim(having.for_member(duty.child.name), duty.goal, false) || is_impossible(having, {0});
}

// Whether the subschemas, or any that they may apply, say something of a child.
bool Prover::describes(const Constraints& known, std::vector<NodeId> nodes, const Child& child) {
  const bool is_named = child.is == Child::Is::member;
  const auto could_hold = [&](Value listed) {
    model_.budget().spend();
    if (is_named) return listed.find(child.name).has_value();
    return listed.type() == (child.is == Child::Is::item ? Type::array : Type::object);
  };
  bool found = false;
  model_.each_rule_in_place(
      std::move(nodes), [&](NodeId node) { return known.fails(node); },
      [&](Rule rule) {
        const Keyword& keyword = *rule.keyword;
        if (keyword.op == Op::required || keyword.op == Op::dependent_required ||
            keyword.op == Op::dependent_schemas || keyword.op == Op::property_dependencies) {
          const auto names_child = [&](const Edge& edge) {
            return edge.name == child.name ||
                   (keyword.op == Op::dependent_required && edge.second_name == child.name);
          };
          model_.spend_on_list(keyword.edges.size());
          found = found || (is_named && std::ranges::any_of(keyword.edges, names_child));
        } else if (keyword.op == Op::constant) {
          found = found || could_hold(keyword.value);
        } else if (keyword.op == Op::enumeration) {
          for (const Value listed : keyword.value.items()) found = found || could_hold(listed);
        } else if (is_named && (keyword.op == Op::properties || keyword.op == Op::pattern_properties)) {
          found = found || model_.names(rule.node, child.name);
        } else if (is_for_children(keyword.op) && keyword.op != Op::property_names) {
          found = found || !model_.truth(keyword).passes(
                               bit(child.is == Child::Is::item ? Kind::array : Kind::object));
        }
      });
  return found;
}

bool Prover::each_duty(const Constraints& known, Rule goal, const Visit& visit) {
  const Keyword& keyword = *goal.keyword;
  std::vector<NodeId> evaluators = {goal.node};
  if (schema::is_unevaluated(keyword.op)) evaluators = sure_evaluators(known, goal.node);
  std::size_t first_item = keyword.op == Op::items ? keyword.count : 0;
  for (const NodeId node : evaluators) {
    for (const Keyword& other : model_.keywords(node)) {
      if (!schema::is_unevaluated(keyword.op) || &other == &keyword) continue;
      const bool takes_all =
          other.op == keyword.op ||
          other.op == (keyword.op == Op::unevaluated_items ? Op::items : Op::additional_properties);
      if (takes_all) return true;
      if (other.op == Op::prefix_items) first_item = std::max(first_item, other.edges.size());
    }
  }
  return std::ranges::all_of(keyword.edges, [&](const Edge& edge) {
    const auto index = static_cast<std::size_t>(&edge - keyword.edges.data());
    switch (keyword.op) {
      case Op::properties:
        return visit({Child::under(goal, index), known.for_member(edge.name), edge.node, true});
      case Op::pattern_properties: return each_member_duty(known, edge.pattern, {}, edge.node, visit);
      case Op::additional_properties:
      case Op::unevaluated_properties: return each_member_duty(known, nullptr, evaluators, edge.node, visit);
      case Op::prefix_items:
        return index >= known.counts(Op::min_items, Op::max_items).max ||
               visit({Child::under(goal, index), known.for_item(index), edge.node});
      case Op::items:
      case Op::unevaluated_items: return each_item_duty(known, first_item, edge.node, visit);
      default: return false;
    }
  });
}

// The subschemas whose evaluations surely count for this one, given that it passes.
std::vector<NodeId> Prover::sure_evaluators(const Constraints& known, NodeId first) {
  std::vector<NodeId> nodes = {first};
  std::unordered_set<NodeId> seen = {first};
  const auto add = [&](NodeId inner) {
    model_.budget().spend(16);
    if (inner != no_node && seen.insert(inner).second) nodes.push_back(inner);
  };
  for (std::size_t i = 0; i < nodes.size(); ++i) {  // NOLINT(modernize-loop-convert): the list grows
    for (const Keyword& keyword : model_.keywords(nodes[i])) {
      const Op op = keyword.op;
      if (op == Op::condition && follows(known, keyword.edges[0].node, {0})) {
        add(keyword.edges[0].node);
        add(keyword.edges[1].node);
      } else if (op == Op::condition && known.fails(keyword.edges[0].node)) {
        add(keyword.edges[2].node);
      }
      for (const Edge& edge : keyword.edges) {
        if (op == Op::ref || op == Op::all_of ||
            (op == Op::dependent_schemas && known.kinds() == bit(Kind::object) &&
             known.is_present(edge.name)) ||
            (schema::is_union(op) && !known.fails(edge.node) && follows(known, edge.node, {0})))
          add(edge.node);
      }
    }
  }
  return nodes;
}

// The item after the longest tuple stands for all later ones.
bool Prover::each_item_duty(const Constraints& known, std::size_t first, NodeId goal, const Visit& visit) {
  std::size_t last = first;
  const auto count_tuple = [&](Rule rule) {
    if (rule.keyword->op == Op::prefix_items) last = std::max(last, rule.keyword->edges.size());
  };
  for (const Rule& rule : known.rules_with(Op::prefix_items)) count_tuple(rule);
  for (const Rule& rule : known.rules_with(Op::unevaluated_items)) known.each_evaluator(rule, count_tuple);
  const std::uint64_t most = known.counts(Op::min_items, Op::max_items).max;
  for (std::size_t index = first; index <= last && index < most; ++index) {
    if (!visit({{.is = Child::Is::item, .index = index}, known.for_item(index), goal})) return false;
  }
  return true;
}

// For the members that match a pattern, if there is one, and that none of some subschemas names. Each name
// that the constraints mention has a duty of its own.
bool Prover::each_member_duty(const Constraints& known, const regex::Pattern* matching,
                              const std::vector<NodeId>& unnamed_by, NodeId goal, const Visit& visit) {
  std::vector<std::string_view> names = known.declared();
  for (const Rule& rule : known.rules_with(Op::unevaluated_properties)) {
    const Exemptions exempt(known, rule, model_);
    names.insert(names.end(), exempt.names.begin(), exempt.names.end());
  }
  NameSet named(model_);
  for (const NodeId node : unnamed_by) {
    for (const Keyword& keyword : model_.keywords(node)) named.add({node, &keyword});
  }
  for (const std::string_view name : names) {
    model_.budget().spend(4);
    if (matching != nullptr && !matching->matches(name, model_.budget())) continue;
    if (named.has(name)) continue;
    if (!visit({{.is = Child::Is::member, .name = name}, known.for_member(name), goal})) return false;
  }

  StringQuery others;
  if (matching != nullptr) others.matching = {matching};
  for (const NodeId node : unnamed_by) {
    if (const Keyword* patterns = model_.find(node, Op::pattern_properties)) {
      for (const Edge& edge : patterns->edges) others.missing.push_back(edge.pattern);
    }
  }
  const Child child{.is = Child::Is::other_member,
                    .pattern = matching,
                    .unnamed_by = unnamed_by.empty() ? no_node : unnamed_by[0]};
  return each_other_duty(known, others, {child, {}, goal}, visit);
}

// For the names of a query that the constraints do not mention. Such a name falls to a remainder, or else
// matches one of the patterns that keep names from it.
bool Prover::each_other_duty(const Constraints& known, const StringQuery& names, Duty duty,
                             const Visit& visit) {
  // Each case narrows the names, and adds a subschema that the member must pass.
  std::vector<std::pair<StringQuery, NodeId>> cases;
  model_.spend_on_list(known.rules().size());
  for (const Rule& rule : known.rules()) {
    if (!is_remainder(rule.keyword->op)) continue;
    const Exemptions exempt(known, rule, model_);
    if (exempt.are_unknown) continue;
    if (exempt.patterns.empty()) duty.known.push_back(rule.keyword->edges[0].node);
    if (exempt.patterns.empty() || !cases.empty()) continue;
    cases.emplace_back(names, rule.keyword->edges[0].node);
    for (const Edge* edge : exempt.patterns) {
      model_.budget().spend(20 + names.missing.size());
      cases[0].first.missing.push_back(edge->pattern);
      cases.emplace_back(names, edge->node).first.matching.push_back(edge->pattern);
    }
  }
  if (cases.empty()) cases.emplace_back(names, no_node);

  // A pattern that all the names match applies in every case. The same pattern is quicker to find than a
  // wider.
  const auto add_patterns = [&](auto matches_all) {
    for (const Rule& rule : known.rules_with(Op::pattern_properties)) {
      model_.budget().spend(4 * rule.keyword->edges.size());
      for (const Edge& edge : rule.keyword->edges) {
        if (matches_all(edge.pattern)) duty.known.push_back(edge.node);
      }
    }
  };
  add_patterns([&](const regex::Pattern* pattern) {
    return !names.matching.empty() && names.matching[0]->source() == pattern->source();
  });
  if (claim(duty.known, duty.goal, false)) return true;
  if (cases.size() == 1) {
    add_patterns([&](const regex::Pattern* pattern) {
      StringQuery strays = names;
      strays.missing.push_back(pattern);
      return model_.find_string(strays).is_impossible;
    });
  }
  return std::ranges::all_of(cases, [&](const std::pair<StringQuery, NodeId>& one) {
    Duty narrowed = duty;
    if (one.second != no_node) narrowed.known.push_back(one.second);
    if (claim(narrowed.known, duty.goal, false)) return true;
    const StringAnswer& answer = model_.find_string(one.first);
    if (!one.first.matching.empty()) narrowed.child.pattern = one.first.matching.back();
    if (answer.example) narrowed.child.name = *answer.example;
    return answer.is_impossible || visit(narrowed);
  });
}

}  // namespace assay::authoring
