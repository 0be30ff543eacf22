// First subschemas and logic, then the assertions, and last the children.
#include "authoring/proof.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "assay/json.h"
#include "json/tape.h"

namespace assay::authoring {
namespace {

template <class Test>
bool any_rule(const Constraints& known, Op op, Test test) {
  return std::ranges::any_of(known.rules(),
                             [&](Rule rule) { return rule.keyword->op == op && test(*rule.keyword); });
}

// The constraints with one more step taken.
template <class Step, class... Arguments>
Constraints with(Constraints known, Step step, Arguments... arguments) {
  (known.*step)(arguments...);
  return known;
}

bool is_lower(Op op) { return op == Op::minimum || op == Op::exclusive_minimum; }
bool is_exclusive(Op op) { return op == Op::exclusive_minimum || op == Op::exclusive_maximum; }
bool is_whole(const Keyword& keyword) { return json::is_integer(json::number_of(keyword.value)); }

std::strong_ordering compare_values(const Keyword& a, const Keyword& b) {
  return json::compare(json::number_of(a.value), json::number_of(b.value));
}

bool are_numbers_whole(const Constraints& known) {
  const auto asks_integer = [](const Keyword& type) { return type.integers != json::Integers::not_required; };
  return (known.kinds() & bit(Kind::real)) == 0 || any_rule(known, Op::type, asks_integer) ||
         any_rule(known, Op::multiple_of, is_whole);
}

bool bound_follows(const Constraints& known, const Keyword& goal) {
  return std::ranges::any_of(known.rules(), [&](Rule rule) {
    const Keyword& bound = *rule.keyword;
    if (!is_bound(bound.op) || is_lower(bound.op) != is_lower(goal.op)) return false;
    const std::strong_ordering order =
        is_lower(goal.op) ? compare_values(bound, goal) : compare_values(goal, bound);
    if (std::is_gt(order)) return true;
    if (std::is_eq(order)) return is_exclusive(bound.op) || !is_exclusive(goal.op);
    // A whole number above 0 is at least 1.
    const double at = bound.value.number();
    return is_exclusive(bound.op) && !is_exclusive(goal.op) && are_numbers_whole(known) && is_whole(bound) &&
           is_whole(goal) && std::abs(at) < 1e15 && std::abs(goal.value.number() - at) == 1;
  });
}

bool bounds_cross(const Constraints& known) {
  for (const Rule& low : known.rules()) {
    if (!is_lower(low.keyword->op)) continue;
    for (const Rule& high : known.rules()) {
      if (!is_bound(high.keyword->op) || is_lower(high.keyword->op)) continue;
      const std::strong_ordering order = compare_values(*low.keyword, *high.keyword);
      if (std::is_gt(order) ||
          (std::is_eq(order) && (is_exclusive(low.keyword->op) || is_exclusive(high.keyword->op))))
        return true;
    }
  }
  return false;
}

bool is_remainder(Op op) { return op == Op::additional_properties || op == Op::unevaluated_properties; }

// The `patternProperties` and the names that keep a member from an `additionalProperties` or an
// `unevaluatedProperties`.
struct Exemptions {
  Exemptions(const Constraints& known, Rule remainder, const Model& model) {
    const auto add = [&](Rule rule) {
      const Op op = rule.keyword->op;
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

// Subschemas and logic

// That a child which passes the `known` subschemas passes the goal, or with no goal that there is none.
bool Prover::claim(std::vector<NodeId> known, NodeId goal, bool excuses_new_properties, Kinds kinds) {
  model_.budget().spend(8 + 4 * known.size());
  std::vector<NodeId> key;
  key.reserve(known.size());
  for (const NodeId node : known) key.push_back(model_.shape(node));
  std::ranges::sort(key);
  const NodeId goal_shape = goal == no_node ? no_node : model_.shape(goal);
  if (std::ranges::binary_search(key, goal_shape)) return true;
  key.insert(key.end(), {goal_shape, kinds, excuses_new_properties ? 1U : 0U});

  model_.budget().spend(40);
  const auto [entry, is_new] = claims_.try_emplace(std::move(key), State::open);
  State& state = entry->second;
  if (!is_new) {
    if (state == State::open) state = State::assumed;
    return state != State::unproved;
  }
  model_.budget().spend(200);  // for its memory
  const std::size_t proved_before = proved_.size();
  Constraints child(model_, known);
  child.narrow(kinds);
  const Effort effort{.excuses_new_properties = excuses_new_properties};
  if (goal == no_node ? is_impossible(child, effort) : follows(child, goal, effort)) {
    state = State::proved;
    proved_.push_back(entry);
    return true;
  }
  // What was proved meanwhile may rest on the assumption.
  for (; state == State::assumed && proved_.size() > proved_before; proved_.pop_back())
    claims_.erase(proved_.back());
  state = State::unproved;
  return false;
}

bool Prover::follows(const Constraints& known, NodeId goal, Effort effort) {
  model_.budget().spend(8);
  const auto is_evident = [&](NodeId node) {
    return known.passes(node) || model_.truth(node).passes(known.kinds()) ||
           (known.listed() != nullptr && listed_values_pass(known, {node}));
  };
  if (goal == no_node || is_evident(goal)) return true;
  // Each shape in a conjunction is taken once, past the references that share it. The assertions come first,
  // since they are the quickest to leave it unproved.
  std::vector<NodeId> parts = {model_.target(goal)};
  std::set<NodeId> shapes;
  std::vector<Rule> applicators;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const Keyword& keyword : model_.keywords(parts[i])) {
      if (is_assertion(keyword.op) && !follows(known, Rule{parts[i], &keyword}, effort)) return false;
      const bool is_conjunction = keyword.op == Op::ref || keyword.op == Op::all_of;
      if (!is_assertion(keyword.op) && !is_conjunction) applicators.push_back({parts[i], &keyword});
      for (const Edge& edge : is_conjunction ? keyword.edges : std::span<const Edge>()) {
        model_.budget().spend(16);
        if (!is_evident(edge.node) && shapes.insert(model_.shape(edge.node)).second)
          parts.push_back(model_.target(edge.node));
      }
    }
  }
  return std::ranges::all_of(applicators, [&](Rule rule) { return follows(known, rule, effort); });
}

bool Prover::follows(const Constraints& known, Rule goal, Effort effort) {
  const Keyword& keyword = *goal.keyword;
  model_.budget().spend(8 + known.rules().size());
  const Kinds sure = model_.truth(keyword).sure;
  if ((known.kinds() & ~sure) == 0) return true;
  if (keyword.op == Op::ref || keyword.op == Op::all_of)
    return std::ranges::all_of(keyword.edges,
                               [&](const Edge& edge) { return follows(known, edge.node, effort); });
  if ((known.kinds() & sure) != 0)
    return follows(with(known, &Constraints::narrow, static_cast<Kinds>(~sure)), goal, effort);
  if (known.listed() != nullptr && listed_values_pass(known, goal)) return true;

  const auto by_cases = [&] {
    return effort.splits > 0 && in_every_case(known, goal, [&](const Constraints& one) {
             return follows(one, goal, effort.less());
           });
  };
  if (schema::is_union(keyword.op)) {
    // The branches need not try the cases again.
    const Effort rest{known.choices().empty() ? effort.splits : std::min(effort.splits, 1),
                      effort.excuses_new_properties};
    if (by_cases() || union_follows(known, keyword, rest) || follows_for_each_type(known, goal, effort))
      return true;
  } else if (follows_directly(known, goal, effort) || by_cases()) {
    return true;
  }
  return effort.splits >= 0 && is_impossible(known, {0});
}

bool Prover::is_impossible(const Constraints& known, Effort effort) {
  const Kinds kinds = possible_kinds(known);
  if (kinds == 0) return true;
  if (kinds != known.kinds()) return is_impossible(with(known, &Constraints::narrow, kinds), effort);
  if (known.listed() != nullptr && listed_values_pass(known, {})) return true;
  if (effort.splits < 0) return false;
  const auto passes_after_all = [&](NodeId node) { return follows(known, node, {-1}); };
  if (std::ranges::any_of(known.failing(), passes_after_all)) return true;
  return effort.splits > 0 &&
         in_every_case(known, {}, [&](const Constraints& one) { return is_impossible(one, effort.less()); });
}

Kinds Prover::possible_kinds(const Constraints& known) {
  model_.budget().spend(8 + 4 * known.rules().size());
  Kinds kinds = known.kinds();
  const auto rule_out = [&](Kinds some, auto is_ruled_out) {
    if ((kinds & some) != 0 && is_ruled_out()) kinds &= ~some;
  };
  const auto is_empty = [](Range range) { return range.min > range.max; };
  rule_out(json::number_kinds, [&] { return bounds_cross(known); });
  rule_out(bit(Kind::string), [&] {
    const StringQuery query = known.strings();
    return query.min_length > query.max_length ||
           (query.matching.size() > 1 && model_.find_string(query).is_impossible);
  });
  rule_out(bit(Kind::array), [&] {
    const Range length = known.counts(Op::min_items, Op::max_items);
    return is_empty(length) || (length.min > 0 && claim(known.for_item(0), no_node, false));
  });
  rule_out(bit(Kind::object), [&] {
    const Range size = known.counts(Op::min_properties, Op::max_properties);
    return is_empty(size) || known.present().size() > size.max ||
           std::ranges::any_of(known.present(), [&](std::string_view name) {
             return claim(known.for_member(name), no_node, false);
           });
  });
  return kinds;
}

std::vector<std::size_t> Prover::likely_choices(const Constraints& known, Rule goal) {
  std::set<NodeId> shapes;
  for (const Edge& edge : goal.keyword == nullptr ? std::span<const Edge>() : goal.keyword->edges) {
    if (edge.node != no_node && schema::is_in_place(goal.keyword->op)) shapes.insert(model_.shape(edge.node));
  }
  // A choice that shares subschemas or its place with the goal is likely to be its earlier version. Among
  // equals, the later has come from the case at hand.
  std::vector<std::pair<std::size_t, std::size_t>> ranked;
  for (const Rule& choice : known.choices()) {
    model_.budget().spend(8 + 4 * choice.keyword->edges.size());
    std::size_t rank = schema::is_union(choice.keyword->op) ? 1 : 0;
    for (const Edge& edge : choice.keyword->edges)
      rank += edge.node != no_node && shapes.contains(model_.shape(edge.node)) ? 4 : 0;
    if (goal.keyword != nullptr && goal.keyword->op == choice.keyword->op) {
      const auto& nodes = model_.graph().nodes;
      rank += nodes[goal.node].step == nodes[choice.node].step ? 4 : 2;
    }
    ranked.emplace_back(rank, ranked.size());
  }
  std::ranges::sort(ranked, std::greater());
  std::vector<std::size_t> best;
  for (std::size_t i = 0; i < ranked.size() && i < 2; ++i) best.push_back(ranked[i].second);
  return best;
}

bool Prover::in_every_case(const Constraints& known, Rule goal,
                           const std::function<bool(const Constraints&)>& holds) {
  if (known.choices().empty()) return false;
  return std::ranges::any_of(likely_choices(known, goal), [&](std::size_t choice) {
    for (std::size_t i = 0; i < Constraints::case_count(known.choices()[choice]); ++i) {
      model_.budget().spend(40 + known.passing().size());
      if (!holds(with(known, &Constraints::choose, choice, i))) return false;
    }
    return true;
  });
}

// Where the values are listed, the walk can be asked about each. With no goal, all must be ruled out.
bool Prover::listed_values_pass(const Constraints& known, Rule goal) {
  const auto is_harmless = [&](Value value) {
    const auto passes = [&](NodeId node) { return model_.passes(node, value); };
    return (goal.node != no_node && passes(goal.node)) || !std::ranges::all_of(known.passing(), passes) ||
           std::ranges::any_of(known.failing(), passes);
  };
  const bool is_blind_to_spelling = goal.keyword != nullptr && is_simple_assertion(goal.keyword->op) &&
                                    goal.keyword->op != Op::never && goal.keyword->op != Op::type;
  bool all = true;
  schema::each_constant(*known.listed(), [&](Value value) {
    model_.budget().spend();
    if (!all || (schema::kinds_equal_to(value) & known.kinds()) == 0) return;
    if (is_blind_to_spelling && model_.holds(*goal.keyword, value)) return;
    if (!model_.minds_spelling() || value.type() == Type::string) {
      all = is_harmless(value);
      return;
    }
    const std::vector<std::string> texts = spellings(model_, value);
    all = !texts.empty() && std::ranges::all_of(texts, [&](const std::string& text) {
      model_.budget().spend(100 + text.size());
      return is_harmless(json::Document(text).root());
    });
  });
  return all;
}

// The members that an object surely has, and whose values are listed.
std::vector<Prover::Tag> Prover::tags_of(const Constraints& known) {
  std::vector<Tag> tags;
  if (known.kinds() != bit(Kind::object)) return tags;
  for (const std::string_view name : known.present()) {
    if (const Keyword* values = Constraints(model_, known.for_member(name)).listed())
      tags.push_back({name, values});
  }
  return tags;
}

// A quick way to see that a branch fails, without which a wide union would take too long.
bool Prover::contradicts(const std::vector<Tag>& tags, NodeId branch) {
  return std::ranges::any_of(tags, [&](const Tag& tag) {
    model_.budget().spend(4);
    const report::Outline::Property* property = model_.outline(branch).find(tag.name);
    const auto is_listed = [&](Value value) { return model_.holds(*tag.values, value); };
    return property != nullptr && property->values && std::ranges::none_of(*property->values, is_listed);
  });
}

bool Prover::union_follows(const Constraints& known, const Keyword& goal, Effort effort) {
  model_.budget().spend(4 * goal.edges.size());
  auto taken = std::ranges::find_if(goal.edges, [&](const Edge& edge) { return known.passes(edge.node); });
  if (taken != goal.edges.end() && goal.op == Op::any_of) return true;
  const std::vector<Tag> tags = tags_of(known);
  const auto plainly_fails = [&](NodeId branch) {
    return known.fails(branch) || model_.truth(branch).fails(known.kinds()) || contradicts(tags, branch);
  };
  if (taken == goal.edges.end()) {
    taken = std::ranges::find_if(goal.edges, [&](const Edge& edge) {
      return !plainly_fails(edge.node) && follows(known, edge.node, effort);
    });
  }
  if (taken == goal.edges.end()) return false;
  const auto is_no_rival = [&](const Edge& other) {
    return &other == &*taken || plainly_fails(other.node) ||
           is_impossible(with(known, &Constraints::pass, other.node), effort.strict());
  };
  return goal.op == Op::any_of || std::ranges::all_of(goal.edges, is_no_rival);
}

// Each type may take another branch.
bool Prover::follows_for_each_type(const Constraints& known, Rule goal, Effort effort) {
  const std::initializer_list<Kinds> types = {
      bit(Kind::null),   bit(Kind::false_value), bit(Kind::true_value), json::number_kinds,
      bit(Kind::string), bit(Kind::array),       bit(Kind::object)};
  const auto is_possible = [&](Kinds type) { return (known.kinds() & type) != 0; };
  return std::ranges::count_if(types, is_possible) > 1 && std::ranges::all_of(types, [&](Kinds type) {
           return !is_possible(type) || follows(with(known, &Constraints::narrow, type), goal, effort);
         });
}

bool Prover::follows_directly(const Constraints& known, Rule goal, Effort effort) {
  const Keyword& keyword = *goal.keyword;
  switch (keyword.op) {
    case Op::negation:
      return is_impossible(with(known, &Constraints::pass, keyword.edges[0].node), effort.strict());
    case Op::condition:
      return follows(with(known, &Constraints::pass, keyword.edges[0].node), keyword.edges[1].node, effort) &&
             follows(with(known, &Constraints::fail, keyword.edges[0].node), keyword.edges[2].node, effort);
    case Op::dependent_required:
    case Op::dependent_schemas:
    case Op::property_dependencies: return dependencies_follow(known, keyword, effort);
    case Op::contains: return contains_follows(known, keyword);
    case Op::property_names: return names_follow(known, keyword.edges[0].node);
    default:
      if (is_assertion(keyword.op)) return assertion_follows(known, keyword);
      return each_duty(known, goal, [&](const Duty& duty) { return is_met(known, duty, effort); });
  }
}

bool Prover::dependencies_follow(const Constraints& known, const Keyword& goal, Effort effort) {
  return std::ranges::all_of(goal.edges, [&](const Edge& edge) {
    model_.budget().spend(40 + known.passing().size());
    Constraints triggered = with(known, &Constraints::require, edge.name);
    for (const Rule& rule : known.rules()) {
      if (goal.op != Op::property_dependencies || rule.keyword->op != goal.op) continue;
      model_.budget().spend(rule.keyword->edges.size());
      for (const Edge& other : rule.keyword->edges) {
        if (other.name == edge.name && other.second_name == edge.second_name) triggered.pass(other.node);
      }
    }
    const bool holds = goal.op == Op::dependent_required ? triggered.is_present(edge.second_name)
                                                         : follows(triggered, edge.node, effort);
    return holds || is_impossible(triggered, {std::min(effort.splits, 0)});
  });
}

// Assertions

// Only the kinds that the assertion can fail are left.
bool Prover::assertion_follows(const Constraints& known, const Keyword& goal) {
  const Range items = known.counts(Op::min_items, Op::max_items);
  const Range members = known.counts(Op::min_properties, Op::max_properties);
  const auto has = [&](auto test) { return any_rule(known, goal.op, test); };
  switch (goal.op) {
    case Op::type:
      if (known.kinds() != bit(Kind::real) || (goal.kinds & bit(Kind::real)) == 0) return false;
      if (goal.integers == json::Integers::by_value) return are_numbers_whole(known);
      return has([](const Keyword& type) { return type.integers == json::Integers::by_spelling; });
    case Op::minimum:
    case Op::exclusive_minimum:
    case Op::maximum:
    case Op::exclusive_maximum: return bound_follows(known, goal);
    case Op::multiple_of: {
      const json::Divisor divisor(json::number_of(goal.value));
      return (are_numbers_whole(known) &&
              divisor.divides(json::Number::of(std::int64_t{1}), model_.budget())) ||
             has([&](const Keyword& other) {
               return divisor.divides(json::number_of(other.value), model_.budget());
             });
    }
    case Op::min_length:
    case Op::max_length:
    case Op::pattern: return string_assertion_follows(known, goal);
    case Op::min_items: return items.min >= goal.count;
    case Op::max_items: return items.max <= goal.count || claim(known.for_item(goal.count), no_node, false);
    case Op::min_properties:
      return std::max<std::uint64_t>(members.min, known.present().size()) >= goal.count;
    case Op::max_properties: return members.max <= goal.count;
    case Op::format: return has([&](const Keyword& other) { return same_format(goal, other); });
    case Op::unique_items: return items.max <= 1 || has([](const Keyword&) { return true; });
    case Op::required:
      model_.budget().spend(4 * goal.edges.size());
      return std::ranges::all_of(goal.edges, [&](const Edge& edge) { return known.is_present(edge.name); });
    default: return false;
  }
}

// No string that the constraints allow can break it.
bool Prover::string_assertion_follows(const Constraints& known, const Keyword& goal) {
  StringQuery breaking = known.strings();
  if (goal.op == Op::pattern) {
    breaking.missing = {goal.edges[0].pattern};
  } else if (goal.op == Op::min_length) {
    if (breaking.min_length >= goal.count) return true;
    breaking.max_length = std::min(breaking.max_length, goal.count - 1);
  } else {
    if (breaking.max_length <= goal.count) return true;
    breaking.min_length = std::max(breaking.min_length, goal.count + 1);
  }
  return (goal.op == Op::pattern || !breaking.matching.empty()) && model_.find_string(breaking).is_impossible;
}

// Children

bool Prover::contains_follows(const Constraints& known, const Keyword& goal) {
  const NodeId wanted = goal.edges[0].node;
  const bool has_enough = goal.count == 0 || any_rule(known, Op::contains, [&](const Keyword& other) {
                            return other.count >= goal.count && claim({other.edges[0].node}, wanted, false);
                          });
  return has_enough && (known.counts(Op::min_items, Op::max_items).max <= goal.max_count ||
                        any_rule(known, Op::contains, [&](const Keyword& other) {
                          return other.max_count <= goal.max_count &&
                                 claim({wanted}, other.edges[0].node, false);
                        }));
}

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
  model_.budget().spend(40 + known.passing().size());
  const Constraints having = with(known, &Constraints::require, duty.child.name);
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
  if (schema::is_unevaluated(keyword.op)) add_sure_evaluators(known, goal.node, evaluators);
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
void Prover::add_sure_evaluators(const Constraints& known, NodeId node, std::vector<NodeId>& nodes) {
  const auto add = [&](NodeId inner) {
    model_.budget().spend(4 + nodes.size() / 4);
    if (inner == no_node || std::ranges::find(nodes, inner) != nodes.end()) return;
    nodes.push_back(inner);
    add_sure_evaluators(known, inner, nodes);
  };
  for (const Keyword& keyword : model_.keywords(node)) {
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

// The item after the longest tuple stands for all later ones.
bool Prover::each_item_duty(const Constraints& known, std::size_t first, NodeId goal, const Visit& visit) {
  std::size_t last = first;
  const auto count_tuple = [&](Rule rule) {
    if (rule.keyword->op == Op::prefix_items) last = std::max(last, rule.keyword->edges.size());
  };
  for (const Rule& rule : known.rules()) {
    count_tuple(rule);
    if (rule.keyword->op == Op::unevaluated_items) known.each_evaluator(rule, count_tuple);
  }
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
  for (const Rule& rule : known.rules()) {
    if (rule.keyword->op != Op::unevaluated_properties) continue;
    const Exemptions exempt(known, rule, model_);
    names.insert(names.end(), exempt.names.begin(), exempt.names.end());
  }
  for (const std::string_view name : names) {
    model_.budget().spend(4);
    if (matching != nullptr && !matching->matches(name, model_.budget())) continue;
    if (std::ranges::any_of(unnamed_by, [&](NodeId node) { return model_.names(node, name); })) continue;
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
    for (const Rule& rule : known.rules()) {
      if (rule.keyword->op != Op::pattern_properties) continue;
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
