// From a Graph to a Plan. For each set of subschemas that meet at one value, and for each kind of value:
//
//   specialise   once and first, turns dynamic references into plain ones
//   fuse         flattens `$ref`, `allOf` and whatever `truth` decides into one conjunction
//   tags         for an object, finds a member that decides more, and fuses again for each of its values
//   index        does the like for a clause that is too wide for that, or when fusing is out of fuel
//   lower        turns what is left into a rule, whose children are further sets of subschemas
//
// The Builder keeps that order of work, and sees to it that nothing is built twice.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "plan/fuse.h"
#include "plan/tags.h"
#include "support/hash.h"

namespace assay::plan {

class Builder {
 public:
  Builder(std::span<const schema::Node> nodes, Arena& arena, Fuel& fuel);

  // Fills in the plan's entry, and all that it leads to.
  void build(NodeId entry, Plan& plan);

  // The rest is for lowering. A child's rules are made later, which lets a schema refer to itself.
  Child child_for(std::span<const NodeId> schemas);
  Child child_for(NodeId schema) { return child_for({&schema, 1}); }
  // The rule for a branch of a clause, which applies to the same value.
  const Rule* operand_rule(NodeId schema, Kind kind, bool tracked);
  // The child must be in its final place.
  void copy_rules_later(LoopChild& child) { loop_children_.push_back(&child); }

  template <class Visit>
  void each_keyword(std::span<const NodeId> parts, Visit visit) const {
    for (const NodeId part : parts) {
      for (const Keyword& keyword : analysis.keywords(part)) visit(keyword, part);
    }
  }

  Arena& arena;
  Fuel& fuel;
  schema::Analysis analysis;
  json::Comparer comparer;

 private:
  // A child whose rules are still to be made.
  struct Unfinished {
    RulesByKind* rules;
    std::span<const NodeId> schemas;
    Kinds kinds;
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

  // What is left of a goal under each fact of a tag.
  struct Split {
    struct Case {
      Conjunction conjunction;
      std::size_t undecided;  // how many of the goal's clauses are left as they were
    };
    const Tag* tag = nullptr;
    std::vector<Case> cases = {};
    bool is_useful = false;   // some case that can pass has fewer clauses undecided
    bool is_complete = true;  // none has any
  };

  // Tags that decide different clauses multiply each other's cases. This is the `room` for that product: once
  // it is used up, no further tag is looked for.
  static constexpr std::size_t independent_cases = 8;

  Child new_child(std::span<const NodeId> schemas);
  void finish(Unfinished unfinished);
  Conjunction fuse(const Goal& goal);
  const Rule* rule_for(Goal goal) { return decide(goal, fuse(goal), independent_cases); }
  const Rule* decide(Goal& goal, Conjunction conjunction, std::size_t room);
  const Rule* dispatch(Goal& goal, const Conjunction& conjunction, std::size_t room);
  Split split(Goal& goal, const Conjunction& conjunction, std::string_view name);
  const Rule* rule_from(Recipe recipe);

  // In index.cpp.
  void index_clauses(const Goal& goal, Recipe& recipe);
  const Rule* index(const Goal& outer, Clause& clause);
  Ids open_under(Goal& goal, const Fact& fact, Ids branches);
  void sort_out(Goal& goal, std::span<const Fact> facts, Ids open, std::vector<const Rule*>& rules);

  Judge judge_{analysis, fuel};
  Fuser fuser_{judge_};
  std::vector<Unfinished> unfinished_;
  std::vector<LoopChild*> loop_children_;
  std::vector<Child> single_children_;  // by node; trivial until made
  std::span<Child> stand_ins_;
  Table<Ids, Child> fused_children_;
  Table<std::uint64_t, const Rule*> operand_rules_;
  Table<std::vector<std::uint64_t>, const Rule*> container_rules_;
  Ids set_;  // scratch for `child_for`
};

// In lower.cpp.
const Rule* lower(Builder& builder, Recipe recipe);
// There is a rule for each of the tag's facts.
const Rule* lower_dispatch(Builder& builder, const Tag& tag, std::span<const Rule* const> rules);
std::vector<const Rule*> operand_rules(Builder& builder, const Clause& clause, Kind kind);
std::vector<Test> custom_tests(Builder& builder, const Recipe& recipe);
void fill_container_rule(Builder& builder, const Recipe& recipe, ContainerRule& rule);

// In lower_objects.cpp.
const Rule* lower_object(Builder& builder, const Recipe& recipe);

}  // namespace assay::plan
