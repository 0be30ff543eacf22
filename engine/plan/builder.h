// From a Graph to a Plan. For each set of subschemas that meet at one value, and for each kind of value:
//
//   specialise   once and first, turns dynamic references into plain ones
//   fuse         flattens `$ref`, `allOf` and whatever `truth` decides into one conjunction
//   tags         for an object, finds a member that decides more; the set is fused again for each of its
//   values lower        turns what is left into a rule, whose children are further sets of subschemas
//
// The Builder keeps that order of work, and sees to it that nothing is built twice.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "plan/fuse.h"
#include "plan/tags.h"
#include "support/table.h"

namespace assay::plan {

class Builder {
 public:
  Builder(std::span<const schema::Node> nodes, Arena& arena, Fuel& fuel);

  Child build(NodeId entry);
  std::span<const Child> stand_ins() const { return stand_ins_; }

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
  struct HashWords {
    template <class Word>
    std::size_t operator()(const std::vector<Word>& words) const {
      return hash_text({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word)});
    }
  };

  // A child whose rules are still to be made.
  struct Unfinished {
    RulesByKind* rules;
    std::span<const NodeId> schemas;
    Kinds kinds;
  };

  // The state of deciding one set of subschemas for objects, tag by tag.
  struct Decision {
    std::span<const NodeId> roots;
    std::vector<const Fact*> facts = {};
    std::map<std::string_view, Tag> tags = {};
  };

  Child new_child(std::span<const NodeId> schemas);
  void finish(Unfinished unfinished);
  const Rule* rule_for(std::span<const NodeId> schemas, Kind kind, bool tracked);
  const Rule* decide(Decision& decision, Conjunction conjunction, std::size_t room);
  const Rule* dispatch(Decision& decision, const Conjunction& conjunction, std::size_t room);
  const Rule* rule_from(const Recipe& recipe);

  Judge judge_{analysis, fuel};
  Fuser fuser_{judge_};
  std::vector<Unfinished> unfinished_;
  std::vector<LoopChild*> loop_children_;
  std::vector<Child> single_children_;  // by node; trivial until made
  std::span<Child> stand_ins_;
  Table<Ids, Child, HashWords> fused_children_;
  Table<std::uint64_t, const Rule*> operand_rules_;
  Table<std::vector<std::uint64_t>, const Rule*, HashWords> container_rules_;
  Ids set_;  // scratch for `child_for`
};

// In lower.cpp. `cases` has a rule for each number in `values`.
const Rule* lower(Builder& builder, const Recipe& recipe);
const Rule* lower_dispatch(Builder& builder, std::string_view tag, const ValueSet& values,
                           std::span<const Rule* const> cases, const Rule* absent);
std::vector<Test> keyword_tests(Builder& builder, const Recipe& recipe);
void fill_container_rule(Builder& builder, const Recipe& recipe, ContainerRule& rule);

// In lower_objects.cpp.
const Rule* lower_object(Builder& builder, const Recipe& recipe);

}  // namespace assay::plan
