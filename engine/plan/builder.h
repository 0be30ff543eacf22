// From a Graph to a Plan. For each set of subschemas that meet at one value, and for each kind of value:
//
//   specialise   once and first, turns dynamic references into plain ones
//   fuse         flattens `$ref`, `allOf` and each branch that is decided already into one conjunction
//   tags         for an object, finds a member that decides more, and fuses again for each of its values
//   lower        turns what is left into a rule, whose children are further sets of subschemas
//
// The Builder keeps that order of work, and sees to it that nothing is built twice.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "plan/fuse.h"
#include "support/hash.h"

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

// What a rule is wanted for: that `op` holds of the roots, for the values of which the facts are true.
struct Goal {
  std::span<const NodeId> roots;
  Kind kind;
  bool tracked = false;
  Op op = Op::all_of;
  std::vector<const Fact*> facts = {};
  std::map<std::string_view, Tag> tags = {};  // of the roots, as far as they have been described
};

class Builder {
 public:
  Builder(std::span<const schema::Node> nodes, Arena& arena, Fuel& fuel)
      : arena(arena),
        fuel(fuel),
        analysis(nodes, fuel.budget()),
        single_children_(nodes.size()),
        stand_ins_(arena.array<Child>(nodes.size(), rejecting_child)) {}

  // Fills in the plan's entry, and all that it leads to.
  void build(NodeId entry, Plan& plan);

  // A child's rules are made later, which lets a schema refer to itself.
  Child child_for(std::span<const NodeId> schemas);
  Child child_for(NodeId schema) { return child_for({&schema, 1}); }
  // The rule for a branch of a clause, which applies to the same value.
  const Rule* operand_rule(NodeId schema, Kind kind, bool tracked);
  // The child must be in its final place.
  void copy_rules_later(LoopChild& child) { loop_children_.push_back(&child); }

  // Under the goal's facts, and the `further` one if it is given.
  Conjunction fuse(const Goal& goal, const Fact* further = nullptr) {
    judge.assume(goal.facts, further);
    return fuser_.fuse(goal.op, goal.roots, goal.kind, goal.tracked);
  }
  const Rule* rule_for(Goal goal) { return decide(goal, fuse(goal), independent_cases); }
  // The conjunction is the goal, fused.
  const Rule* decide(Goal& goal, Conjunction conjunction, std::size_t room);

  const ValueSet* make_set(std::span<const Value> values) {
    fuel.make(values.size());
    return arena.keep(ValueSet(values, arena, comparer_, fuel.budget()));
  }
  std::uint32_t number_in(const ValueSet& set, Value value) {
    return set.find(value, comparer_, fuel.budget());
  }

  template <class Visit>
  void each_keyword(std::span<const NodeId> parts, Visit visit) const {
    for (const NodeId part : parts) {
      for (const Keyword& keyword : analysis.keywords(part)) visit(keyword, part);
    }
  }

  Arena& arena;
  Fuel& fuel;
  schema::Analysis analysis;
  Judge judge{analysis, fuel};

 private:
  // A child whose rules are still to be made.
  struct Unfinished {
    RulesByKind* rules;
    std::span<const NodeId> schemas;
    Kinds kinds;
  };

  // Tags that decide different clauses multiply each other's cases. This is the `room` for that product: once
  // it is used up, no further tag is looked for.
  static constexpr std::size_t independent_cases = 8;

  Child new_child(std::span<const NodeId> schemas);
  void finish(Unfinished unfinished);

  Fuser fuser_{judge};
  json::Comparer comparer_;
  std::vector<Unfinished> unfinished_;
  std::vector<LoopChild*> loop_children_;
  std::vector<Child> single_children_;  // by node; trivial until made
  std::span<Child> stand_ins_;
  Table<Ids, Child> fused_children_;
  Table<std::uint64_t, const Rule*> operand_rules_;
  std::map<Recipe, const Rule*> container_rules_;
  Ids set_;  // scratch for `child_for`
};

// In tags.cpp. The second finds a tag for each clause that is too wide for the first.
const Rule* dispatch(Builder& builder, Goal& goal, const Conjunction& conjunction, std::size_t room);
void index_clauses(Builder& builder, const Goal& goal, Recipe& recipe);

// In lower.cpp.
const Rule* lower(Builder& builder, Recipe recipe);
std::span<const Test> make_tests(Builder& builder, const Recipe& recipe);
void fill_container_rule(Builder& builder, const Recipe& recipe, ContainerRule& rule);

// In lower_objects.cpp.
const Rule* lower_object(Builder& builder, const Recipe& recipe);

}  // namespace assay::plan
