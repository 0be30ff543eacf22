#include "plan/builder.h"

#include <algorithm>
#include <array>

#include "plan/specialise.h"

namespace assay::plan {
namespace {

// Lowering passes over an assertion that it does not know, so a schema that has one must get no plan.
bool can_lower(const Keyword& keyword) {
  static constexpr std::array known = {
      Op::never,          Op::type,       Op::constant,
      Op::enumeration,    Op::required,   Op::dependent_required,
      Op::multiple_of,    Op::min_length, Op::max_length,
      Op::min_items,      Op::max_items,  Op::min_properties,
      Op::max_properties, Op::pattern,    Op::format,
      Op::unique_items,   Op::custom,
  };
  const Op op = keyword.op;
  return !is_assertion(op) || is_bound(op) || std::ranges::find(known, op) != known.end();
}

// A node with one copy means the same on every path to it. One with several gets no stand-in.
std::span<const Child> of_originals(Plan& plan, const Ids& originals, std::size_t node_count) {
  const auto stand_ins = plan.arena.array<Child>(node_count, rejecting_child);
  std::vector<std::size_t> copies(node_count);
  for (const NodeId original : originals) ++copies[original];
  for (std::size_t copy = 0; copy < originals.size(); ++copy) {
    if (copies[originals[copy]] == 1) stand_ins[originals[copy]] = plan.stand_ins[copy];
  }
  return stand_ins;
}

}  // namespace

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
    if (judge.summary(schema).truth.sure == json::all_kinds) {
      stand_ins_[schema] = {};
    } else {
      set_.push_back(judge.summary(schema).target);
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
  for (const NodeId schema : schemas) truth = truth & judge.summary(schema).truth;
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
  schema = judge.summary(schema).target;
  tracked = tracked && (judge.summary(schema).marks & bit(kind)) != 0;
  const std::uint64_t key = std::uint64_t{schema} << 16 | std::uint64_t{bit(kind)} << 1 | (tracked ? 1 : 0);
  if (const Rule* const* known = operand_rules_.find(key)) return *known;
  const Rule* rule = rule_for({{&schema, 1}, kind, tracked});
  return operand_rules_[key] = rule;
}

const Rule* Builder::decide(Goal& goal, Conjunction conjunction, std::size_t room) {
  if (conjunction.impossible) return &reject;
  const bool may_have_tag = goal.kind == Kind::object && !conjunction.clauses.empty();
  if (may_have_tag && room > 0 && fuel.fusing()) {
    if (const Rule* rule = dispatch(*this, goal, conjunction, room)) return rule;
  }
  judge.assume(goal.facts);
  Recipe recipe = fuser_.to_recipe(std::move(conjunction));
  if (may_have_tag) index_clauses(*this, goal, recipe);

  if (recipe.parts.empty() && recipe.clauses.empty()) return &accept;
  if ((bit(recipe.kind) & json::container_kinds) == 0) return lower(*this, std::move(recipe));
  if (const auto known = container_rules_.find(recipe); known != container_rules_.end()) return known->second;
  const Rule* rule = lower(*this, recipe);
  return container_rules_[std::move(recipe)] = rule;
}

std::unique_ptr<const Plan> build_plan(const schema::Graph& graph, std::size_t fusing, Budget& budget) {
  constexpr std::size_t bytes_per_node = 160;
  auto plan = std::make_unique<Plan>(1024 + bytes_per_node * graph.nodes.size());
  try {
    const bool is_dynamic = graph.anchor_count > 0;
    const Specialised copies = is_dynamic ? Specialiser(graph, plan->arena, budget).run() : Specialised();
    const std::vector<schema::Node>& nodes = is_dynamic ? copies.nodes : graph.nodes;
    std::size_t size = 0;
    for (const schema::Node& node : nodes) {
      if (!std::ranges::all_of(node.keywords, can_lower)) return nullptr;
      size += size_of(node);
    }
    Fuel fuel(fusing, size, budget);
    Builder(nodes, plan->arena, fuel).build(is_dynamic ? 0 : graph.entry, *plan);
    if (is_dynamic) plan->stand_ins = of_originals(*plan, copies.originals, graph.nodes.size());
  } catch (const Unplannable&) {
    return nullptr;
  } catch (const LimitReached&) {
    // The schema is sound, and a plan is only a faster way to the same outcomes.
    return nullptr;
  }
  return plan;
}

}  // namespace assay::plan
