#include "plan/builder.h"

#include <algorithm>
#include <set>

#include "plan/specialise.h"

namespace assay::plan {
namespace {

// Tags that decide different clauses multiply each other's cases. This is the `room` for that product: once
// it is used up, no further tag is looked for.
constexpr std::size_t independent_cases = 8;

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

Child Builder::build(NodeId entry) {
  const Child child = child_for(entry);
  // First come, first served: if fusing has to stop, what is nearest the root has had it.
  for (std::size_t i = 0; i < unfinished_.size(); ++i) {
    try {
      finish(unfinished_[i]);
    } catch (const FusingStopped&) {
      finish(unfinished_[i]);
    }
  }
  for (LoopChild* loop_child : loop_children_) loop_child->copy_rules();
  return child;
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
    if ((unfinished.kinds & bit(kind)) != 0)
      (*unfinished.rules)[i] = rule_for(unfinished.schemas, kind, false);
  }
}

const Rule* Builder::rule_for(std::span<const NodeId> schemas, Kind kind, bool tracked) {
  judge_.assume({});
  Decision decision{schemas};
  return decide(decision, fuser_.fuse(schemas, kind, tracked), independent_cases);
}

const Rule* Builder::operand_rule(NodeId schema, Kind kind, bool tracked) {
  if (schema == no_node) return &accept;
  schema = judge_.summary(schema).target;
  tracked = tracked && (judge_.summary(schema).marks & bit(kind)) != 0;
  const std::uint64_t key = std::uint64_t{schema} << 16 | std::uint64_t{bit(kind)} << 1 | (tracked ? 1 : 0);
  if (const Rule* const* known = operand_rules_.find(key)) return *known;
  const Rule* rule = rule_for({&schema, 1}, kind, tracked);
  return operand_rules_[key] = rule;
}

// The conjunction is that of the decision's roots under its facts.
const Rule* Builder::decide(Decision& decision, Conjunction conjunction, std::size_t room) {
  if (conjunction.impossible) return &reject;
  if (conjunction.kind == Kind::object && room > 0 && fuel.fusing() && !conjunction.clauses.empty()) {
    if (const Rule* rule = dispatch(decision, conjunction, room)) return rule;
  }
  judge_.assume(decision.facts);
  return rule_from(fuser_.to_recipe(std::move(conjunction)));
}

// Fuses the roots again for each fact about a tag. Null if no tag decides anything.
const Rule* Builder::dispatch(Decision& decision, const Conjunction& conjunction, std::size_t room) {
  judge_.assume(decision.facts);
  const std::optional<std::string_view> name = choose_tag(judge_, conjunction);
  if (!name) return nullptr;
  Tag& tag = decision.tags[*name];
  if (tag.values == nullptr) tag = describe_tag(judge_, decision.roots, *name, arena);

  const std::set<Clause> before(conjunction.clauses.begin(), conjunction.clauses.end());
  std::vector<Conjunction> outcomes;
  std::vector<std::size_t> undecided;  // for each fact, how many of the clauses it leaves as they were
  bool useful = false;
  for (const Fact& fact : tag.facts) {
    decision.facts.push_back(&fact);
    judge_.assume(decision.facts);
    const Conjunction& outcome =
        outcomes.emplace_back(fuser_.fuse(decision.roots, Kind::object, conjunction.tracked));
    decision.facts.pop_back();
    undecided.push_back(std::count_if(outcome.clauses.begin(), outcome.clauses.end(),
                                      [&](const Clause& clause) { return before.contains(clause); }));
    useful = useful || (!outcome.impossible && undecided.back() < conjunction.clauses.size());
  }
  if (!useful) return nullptr;

  std::vector<const Rule*> rules;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    decision.facts.push_back(&tag.facts[i]);
    rules.push_back(
        decide(decision, std::move(outcomes[i]), undecided[i] > 0 ? room / outcomes.size() : room));
    decision.facts.pop_back();
  }
  const auto cases = arena.array<const Rule*>(tag.fact_of.size());
  for (std::size_t number = 0; number < cases.size(); ++number) cases[number] = rules[tag.fact_of[number]];
  return lower_dispatch(*this, *name, *tag.values, cases, rules[Tag::absent]);
}

const Rule* Builder::rule_from(const Recipe& recipe) {
  if (recipe.parts.empty() && recipe.clauses.empty()) return &accept;
  if ((bit(recipe.kind) & json::container_kinds) == 0) return lower(*this, recipe);
  const std::vector<std::uint64_t> signature = recipe.signature();
  if (const Rule* const* known = container_rules_.find(signature)) return *known;
  const Rule* rule = lower(*this, recipe);
  return container_rules_[signature] = rule;
}

std::unique_ptr<const Plan> build_plan(const schema::Graph& graph, std::size_t fusing, Budget& budget) {
  constexpr std::size_t bytes_per_node = 160;
  auto plan = std::make_unique<Plan>(1024 + bytes_per_node * graph.nodes.size());
  try {
    const bool is_dynamic = graph.anchor_count > 0;
    const Specialised copies = is_dynamic ? specialise(graph, plan->arena, budget) : Specialised();
    const std::vector<schema::Node>& nodes = is_dynamic ? copies.nodes : graph.nodes;
    Fuel fuel(fusing, schema_size(nodes), budget);
    Builder builder(nodes, plan->arena, fuel);
    plan->entry = builder.build(is_dynamic ? 0 : graph.entry);
    plan->entry.copy_rules();
    plan->is_fully_fused = fuel.fusing();
    plan->stand_ins =
        is_dynamic ? of_originals(builder.stand_ins(), copies, plan->arena) : builder.stand_ins();
  } catch (const Unplannable&) {
    return nullptr;
  } catch (const LimitReached&) {
    // The schema is sound, and a plan is only a faster way to the same outcomes.
    return nullptr;
  }
  return plan;
}

}  // namespace assay::plan
