#include "plan/builder.h"

#include <algorithm>
#include <set>

#include "plan/specialise.h"

namespace assay::plan {
namespace {

std::size_t schema_size(std::span<const schema::Node> nodes) {
  std::size_t size = 0;
  for (const schema::Node& node : nodes) size += size_of(node);
  return size;
}

// A node with one copy means the same on every path to it.
std::span<const Child> of_originals(std::span<const Child> stand_ins, const Specialised& copies,
                                    Arena& arena) {
  const auto originals = arena.array<Child>(copies.only_copy.size(), rejecting_child);
  for (std::size_t node = 0; node < originals.size(); ++node) {
    if (copies.only_copy[node] != no_node) originals[node] = stand_ins[copies.only_copy[node]];
  }
  return originals;
}

}  // namespace

Builder::Builder(std::span<const schema::Node> nodes, Arena& arena, Fuel& fuel)
    : arena(arena),
      fuel(fuel),
      analysis(nodes, fuel.budget()),
      single_children_(nodes.size()),
      stand_ins_(arena.array<Child>(nodes.size(), rejecting_child)) {}

void Builder::build(NodeId entry, Plan& plan) {
  plan.entry = child_for(entry);
  copy_rules_later(plan.entry);
  // First come, first served: if fusing has to stop, what is nearest the root has had it.
  for (std::size_t i = 0; i < unfinished_.size(); ++i) {
    fuel.start_child();
    try {
      finish(unfinished_[i]);
    } catch (const FusingStopped&) {
      finish(unfinished_[i]);
    }
    plan.is_fully_fused = plan.is_fully_fused && fuel.fusing();
  }
  for (LoopChild* loop_child : loop_children_) loop_child->copy_rules();
  plan.stand_ins = stand_ins_;
}

Child Builder::child_for(std::span<const NodeId> schemas) {
  set_.clear();
  for (const NodeId schema : schemas) {
    if (judge_.summary(schema).truth.sure == json::all_kinds) {
      stand_ins_[schema] = {};
    } else {
      set_.push_back(judge_.summary(schema).target);
    }
  }
  if (set_.empty()) return {};
  if (set_.size() > 1) {
    std::sort(set_.begin(), set_.end());
    set_.erase(std::unique(set_.begin(), set_.end()), set_.end());
  }
  Child& child = set_.size() == 1 ? single_children_[set_[0]] : fused_children_[set_];
  if (child.is_trivial()) child = new_child(set_);
  // What passes a set passes each of its subschemas, but a subschema's own child is the better stand-in.
  for (const NodeId schema : schemas) {
    Child& stand_in = stand_ins_[schema];
    if (!stand_in.may_accept(json::all_kinds) || (set_.size() == 1 && !stand_in.is_trivial()))
      stand_in = child;
  }
  return child;
}

Child Builder::new_child(std::span<const NodeId> schemas) {
  Truth truth;
  for (const NodeId schema : schemas) truth = truth & judge_.summary(schema).truth;
  if (truth.may == truth.sure) return {&rejecting_rules, truth.sure};
  RulesByKind* rules = arena.keep(rejecting_rules);
  const auto unsettled = static_cast<Kinds>(truth.may & ~truth.sure);
  unfinished_.push_back({rules, arena.copy(schemas), unsettled});
  return {rules, truth.sure, unsettled};
}

void Builder::finish(Unfinished unfinished) {
  for (std::size_t i = 0; i < json::kind_count; ++i) {
    const auto kind = static_cast<Kind>(i);
    if ((unfinished.kinds & bit(kind)) != 0) (*unfinished.rules)[i] = rule_for({unfinished.schemas, kind});
  }
}

const Rule* Builder::operand_rule(NodeId schema, Kind kind, bool tracked) {
  if (schema == no_node) return &accept;
  schema = judge_.summary(schema).target;
  tracked = tracked && (judge_.summary(schema).marks & bit(kind)) != 0;
  const std::uint64_t key = std::uint64_t{schema} << 16 | std::uint64_t{bit(kind)} << 1 | (tracked ? 1 : 0);
  if (const Rule* const* known = operand_rules_.find(key)) return *known;
  const Rule* rule = rule_for({{&schema, 1}, kind, tracked});
  return operand_rules_[key] = rule;
}

Conjunction Builder::fuse(const Goal& goal) {
  judge_.assume(goal.facts);
  return fuser_.fuse(goal.op, goal.roots, goal.kind, goal.tracked);
}

// The conjunction is the goal, fused.
const Rule* Builder::decide(Goal& goal, Conjunction conjunction, std::size_t room) {
  if (conjunction.impossible) return &reject;
  const bool may_have_tag = goal.kind == Kind::object && !conjunction.clauses.empty();
  if (may_have_tag && room > 0 && fuel.fusing()) {
    if (const Rule* rule = dispatch(goal, conjunction, room)) return rule;
  }
  judge_.assume(goal.facts);
  Recipe recipe = fuser_.to_recipe(std::move(conjunction));
  if (may_have_tag) index_clauses(goal, recipe);
  return rule_from(std::move(recipe));
}

// Null if no tag decides anything. A tag's value comes before another's presence, unless only that decides
// all.
const Rule* Builder::dispatch(Goal& goal, const Conjunction& conjunction, std::size_t room) {
  judge_.assume(goal.facts);
  const std::vector<std::string_view> names = tags_by_constants(judge_, conjunction.clauses);
  Split best = names.empty() ? Split() : split(goal, conjunction, names[0]);
  if (!best.is_useful || !best.is_complete) {
    judge_.assume(goal.facts);
    const std::optional<std::string_view> name = tag_by_presence(judge_, conjunction);
    Split other = name ? split(goal, conjunction, *name) : Split();
    if (other.is_useful && (other.is_complete || !best.is_useful)) best = std::move(other);
  }
  if (!best.is_useful) return nullptr;

  std::vector<const Rule*> rules;
  for (auto& [left, undecided] : best.cases) {
    goal.facts.push_back(&best.tag->facts[rules.size()]);
    rules.push_back(decide(goal, std::move(left), undecided > 0 ? room / best.cases.size() : room));
    goal.facts.pop_back();
  }
  return lower_dispatch(*this, *best.tag, rules);
}

Builder::Split Builder::split(Goal& goal, const Conjunction& conjunction, std::string_view name) {
  Tag& tag = goal.tags[name];
  if (tag.values == nullptr) tag = describe_tag(judge_, goal.roots, name, arena);
  Split made{&tag};
  // Each fact costs a look at every branch. With too many, what an index can take is left to it.
  const auto suits_index = [](const Clause& clause) {
    return is_union(clause.op) || (clause.op == Op::condition && clause.branches[2] == no_node);
  };
  if (tag.facts.size() > fuel.share() && std::ranges::any_of(conjunction.clauses, suits_index)) return made;

  const std::set<Clause> before(conjunction.clauses.begin(), conjunction.clauses.end());
  for (const Fact& fact : tag.facts) {
    goal.facts.push_back(&fact);
    Conjunction left = fuse(goal);
    goal.facts.pop_back();
    const std::size_t undecided =
        std::ranges::count_if(left.clauses, [&](const Clause& clause) { return before.contains(clause); });
    made.is_useful = made.is_useful || (!left.impossible && undecided < conjunction.clauses.size());
    made.is_complete = made.is_complete && (left.impossible || undecided == 0);
    made.cases.push_back({std::move(left), undecided});
  }
  return made;
}

const Rule* Builder::rule_from(Recipe recipe) {
  if (recipe.parts.empty() && recipe.clauses.empty()) return &accept;
  if ((bit(recipe.kind) & json::container_kinds) == 0) return lower(*this, std::move(recipe));
  const std::vector<std::uint64_t> signature = recipe.signature();
  if (const Rule* const* known = container_rules_.find(signature)) return *known;
  const Rule* rule = lower(*this, std::move(recipe));
  return container_rules_[signature] = rule;
}

std::unique_ptr<const Plan> build_plan(const schema::Graph& graph, std::size_t fusing, Budget& budget) {
  constexpr std::size_t bytes_per_node = 160;
  auto plan = std::make_unique<Plan>(1024 + bytes_per_node * graph.nodes.size());
  try {
    const bool is_dynamic = graph.anchor_count > 0;
    const Specialised copies = is_dynamic ? Specialiser(graph, plan->arena, budget).run() : Specialised();
    const std::vector<schema::Node>& nodes = is_dynamic ? copies.nodes : graph.nodes;
    Fuel fuel(fusing, schema_size(nodes), budget);
    Builder(nodes, plan->arena, fuel).build(is_dynamic ? 0 : graph.entry, *plan);
    if (is_dynamic) plan->stand_ins = of_originals(plan->stand_ins, copies, plan->arena);
  } catch (const Unplannable&) {
    return nullptr;
  } catch (const LimitReached&) {
    // The schema is sound, and a plan is only a faster way to the same outcomes.
    return nullptr;
  }
  return plan;
}

}  // namespace assay::plan
