// Subschemas and logic, and then the assertions. The keywords for children are in proof_children.cpp.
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
  return std::ranges::any_of(known.rules_with(op), [&](Rule rule) { return test(*rule.keyword); });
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
  return std::ranges::any_of(known.bounds(), [&](const Keyword* tightest) {
    const Keyword& bound = *tightest;
    if (is_lower(bound.op) != is_lower(goal.op)) return false;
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
  for (const Keyword* low : known.bounds()) {
    if (!is_lower(low->op)) continue;
    for (const Keyword* high : known.bounds()) {
      if (is_lower(high->op)) continue;
      const std::strong_ordering order = compare_values(*low, *high);
      if (std::is_gt(order) || (std::is_eq(order) && (is_exclusive(low->op) || is_exclusive(high->op))))
        return true;
    }
  }
  return false;
}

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
  model_.budget().spend(16);
  const Kinds sure = model_.truth(keyword).sure;
  if ((known.kinds() & ~sure) == 0) return true;
  if (keyword.op == Op::ref || keyword.op == Op::all_of)
    return std::ranges::all_of(keyword.edges,
                               [&](const Edge& edge) { return follows(known, edge.node, effort); });
  if ((known.kinds() & sure) != 0) return follows(known.narrowed(static_cast<Kinds>(~sure)), goal, effort);
  if (known.listed() != nullptr && listed_values_pass(known, goal)) return true;

  const auto by_cases = [&] {
    return effort.splits > 0 && in_every_case(known, goal, [&](const Constraints& one) {
             return follows(one, goal, effort.less());
           });
  };
  if (schema::is_union(keyword.op)) {
    // The branches need not try the cases again, and those of a wide union cannot afford to.
    const int again = keyword.edges.size() > short_list ? 0 : 1;
    const Effort rest{known.choices().empty() ? effort.splits : std::min(effort.splits, again),
                      effort.excuses_new_properties};
    if (is_known_union(known, goal) || by_cases() || union_follows(known, keyword, rest) ||
        follows_for_each_type(known, goal, effort))
      return true;
  } else if (follows_directly(known, goal, effort) || by_cases()) {
    return true;
  }
  return effort.splits >= 0 && is_impossible(known, {0});
}

bool Prover::is_impossible(const Constraints& known, Effort effort) {
  const Kinds kinds = possible_kinds(known);
  if (kinds == 0) return true;
  if (kinds != known.kinds()) return is_impossible(known.narrowed(kinds), effort);
  if (known.listed() != nullptr && listed_values_pass(known, {})) return true;
  if (effort.splits < 0) return false;
  const auto passes_after_all = [&](NodeId node) { return follows(known, node, {-1}); };
  if (std::ranges::any_of(known.failing(), passes_after_all)) return true;
  return effort.splits > 0 &&
         in_every_case(known, {}, [&](const Constraints& one) { return is_impossible(one, effort.less()); });
}

Kinds Prover::possible_kinds(const Constraints& known) {
  model_.budget().spend(32);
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
    model_.budget().spend(4);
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

bool Prover::holds_for_branch_alone(const Constraints& known, std::size_t choice, std::size_t branch,
                                    const Test& holds) {
  const Keyword& keyword = *known.choices()[choice].keyword;
  return keyword.op == Op::one_of && keyword.edges.size() > short_list &&
         holds(known.with(&Constraints::take_branch, choice, branch));
}

bool Prover::in_every_case(const Constraints& known, Rule goal, const Test& holds) {
  if (known.choices().empty()) return false;
  return std::ranges::any_of(likely_choices(known, goal), [&](std::size_t choice) {
    for (std::size_t i = 0; i < Constraints::case_count(known.choices()[choice]); ++i) {
      if (holds_for_branch_alone(known, choice, i, holds)) continue;
      if (!holds(known.with(&Constraints::choose, choice, i))) return false;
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

// The branches of a union, but of a wide one only those that a tag leaves open.
std::vector<NodeId> Prover::open_branches(const std::vector<Tag>& tags, const Keyword& goal) {
  std::vector<NodeId> open;
  if (goal.edges.size() > short_list && !tags.empty()) {
    const TagIndexes& indexes = tag_indexes_of(goal);
    for (const Tag& tag : tags) {
      const auto index = indexes.find(tag.name);
      if (index == indexes.end()) continue;
      std::set<std::uint32_t> positions;
      const auto leave_open = [&](const report::Positions& some) {
        model_.budget().spend(16 * some.size());
        positions.insert(some.begin(), some.end());
      };
      leave_open(index->second.unlisted);
      schema::each_constant(*tag.values, [&](Value value) {
        const auto* listing = index->second.listed.find(json::Comparer::hash(value, model_.budget()));
        if (listing != nullptr) leave_open(*listing);
      });
      if (2 * positions.size() > goal.edges.size()) continue;
      for (const std::uint32_t position : positions) open.push_back(goal.edges[position].node);
      return open;
    }
  }
  for (const Edge& edge : goal.edges) open.push_back(edge.node);
  return open;
}

const Prover::TagIndexes& Prover::tag_indexes_of(const Keyword& wide_union) {
  const auto [entry, is_new] = tag_indexes_.try_emplace(&wide_union);
  if (!is_new) return entry->second;
  std::vector<const report::Outline*> outlines;
  for (const Edge& edge : wide_union.edges) outlines.push_back(&model_.outline(edge.node));
  for (const std::string_view tag : report::find_tags(outlines, model_.budget()))
    entry->second.emplace(tag, report::index_tag(outlines, tag, model_.budget()));
  return entry->second;
}

// A union that has stayed as it was, or an `anyOf` that has only gained branches, needs no cases.
bool Prover::is_known_union(const Constraints& known, Rule goal) {
  const auto shapes_of = [&](const Keyword& keyword) {
    model_.budget().spend(8 * keyword.edges.size());
    std::vector<NodeId> shapes;
    for (const Edge& edge : keyword.edges) shapes.push_back(model_.shape(edge.node));
    std::ranges::sort(shapes);
    return shapes;
  };
  if (known.choices().empty()) return false;
  const Keyword& earlier = *known.choices()[likely_choices(known, goal)[0]].keyword;
  if (earlier.op != goal.keyword->op) return false;
  if (earlier.op == Op::one_of) return shapes_of(*goal.keyword) == shapes_of(earlier);
  return std::ranges::includes(shapes_of(*goal.keyword), shapes_of(earlier));
}

bool Prover::union_follows(const Constraints& known, const Keyword& goal, Effort effort) {
  const std::vector<Tag> tags = tags_of(known);
  const std::vector<NodeId> branches = open_branches(tags, goal);
  model_.budget().spend(4 * branches.size());
  auto taken = std::ranges::find_if(branches, [&](NodeId branch) { return known.passes(branch); });
  if (taken != branches.end() && goal.op == Op::any_of) return true;
  const auto plainly_fails = [&](NodeId branch) {
    return known.fails(branch) || model_.truth(branch).fails(known.kinds()) || contradicts(tags, branch);
  };
  if (taken == branches.end()) {
    taken = std::ranges::find_if(
        branches, [&](NodeId branch) { return !plainly_fails(branch) && follows(known, branch, effort); });
  }
  if (taken == branches.end()) return false;
  const auto is_no_rival = [&](const NodeId& other) {
    return &other == &*taken || plainly_fails(other) ||
           is_impossible(known.with(&Constraints::pass, other), effort.strict());
  };
  return goal.op == Op::any_of || std::ranges::all_of(branches, is_no_rival);
}

// Each type may take another branch.
bool Prover::follows_for_each_type(const Constraints& known, Rule goal, Effort effort) {
  const std::initializer_list<Kinds> types = {
      bit(Kind::null),   bit(Kind::false_value), bit(Kind::true_value), json::number_kinds,
      bit(Kind::string), bit(Kind::array),       bit(Kind::object)};
  const auto is_possible = [&](Kinds type) { return (known.kinds() & type) != 0; };
  return std::ranges::count_if(types, is_possible) > 1 && std::ranges::all_of(types, [&](Kinds type) {
           return !is_possible(type) || follows(known.narrowed(type), goal, effort);
         });
}

bool Prover::follows_directly(const Constraints& known, Rule goal, Effort effort) {
  const Keyword& keyword = *goal.keyword;
  switch (keyword.op) {
    case Op::negation:
      return is_impossible(known.with(&Constraints::pass, keyword.edges[0].node), effort.strict());
    case Op::condition:
      return follows(known.with(&Constraints::pass, keyword.edges[0].node), keyword.edges[1].node, effort) &&
             follows(known.with(&Constraints::fail, keyword.edges[0].node), keyword.edges[2].node, effort);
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
  const std::vector<Rule> alike = known.rules_with(goal.op);
  const auto holds_given = [&](const Constraints& triggered, const Edge& edge) {
    const bool holds = goal.op == Op::dependent_required ? triggered.is_present(edge.second_name)
                                                         : follows(triggered, edge.node, effort);
    return holds || is_impossible(triggered, {std::min(effort.splits, 0)});
  };
  return std::ranges::all_of(goal.edges, [&](const Edge& edge) {
    const auto says_so = [&](Rule rule) {
      const std::span<const std::string_view> names = model_.dependents(*rule.keyword, edge.name);
      model_.budget().spend(8 + names.size());
      return std::ranges::find(names, edge.second_name) != names.end();
    };
    if (goal.op == Op::dependent_required && std::ranges::any_of(alike, says_so)) return true;
    if (goal.op != Op::property_dependencies) {
      const bool is_triggered = known.kinds() == bit(Kind::object) && known.is_present(edge.name);
      if (is_triggered) return holds_given(known, edge);
      return holds_given(known.with(&Constraints::require, edge.name), edge);
    }
    Constraints triggered = known.with(&Constraints::require, edge.name);
    for (const Rule& rule : alike) {
      model_.budget().spend(rule.keyword->edges.size());
      for (const Edge& other : rule.keyword->edges) {
        if (other.name == edge.name && other.second_name == edge.second_name) triggered.pass(other.node);
      }
    }
    return holds_given(triggered, edge);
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
    case Op::unique_items: return items.max <= 1 || known.has(goal.op);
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

}  // namespace assay::authoring
