// Graph to Plan. builder.cpp has the order of work; the *_rules.cpp files turn recipes into rules.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "plan/conjunction.h"
#include "plan/plan.h"
#include "plan/tags.h"

namespace assay::plan {

class Builder {
 public:
  Builder(std::span<const schema::Node> nodes, Arena& arena, Fuel& fuel);

  Child build(NodeId entry);
  std::span<const Child> stand_ins() const { return stand_ins_; }

 private:
  friend class ObjectRuleMaker;

  struct HashWords {
    template <class Word>
    std::size_t operator()(const std::vector<Word>& words) const {
      return hash_text({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word)});
    }
  };

  // A node whose rules are still to be made. Putting them off lets a schema refer to itself.
  struct Unfinished {
    Node* node;
    std::span<const NodeId> schemas;
    Kinds kinds;
  };

  // The state of deciding one set of subschemas for objects, tag by tag.
  struct Decision {
    std::span<const NodeId> roots;
    bool tracked;
    std::vector<const Fact*> facts = {};
    std::map<std::string_view, Tag> tags = {};
  };

  template <class Visit>
  void each_keyword(std::span<const NodeId> members, Visit visit) const {
    for (const NodeId member : members) {
      for (const Keyword& keyword : summaries_.keywords(member)) visit(keyword);
    }
  }

  // builder.cpp
  Child child_for(std::span<const NodeId> schemas);
  Child child_for(NodeId schema) { return child_for({&schema, 1}); }
  Child new_child(std::span<const NodeId> schemas);
  void finish(Unfinished unfinished);
  const Rule* rule_for(std::span<const NodeId> schemas, Kind kind, bool tracked);
  const Rule* operand_rule(NodeId schema, Kind kind, bool tracked);
  const Rule* decide(Decision& decision, Conjunction conjunction, std::size_t room);
  const Rule* dispatch(Decision& decision, const Conjunction& conjunction, std::size_t room);
  const Rule* make_dispatch(std::string_view name, const Tag& tag, std::span<const Rule* const> rules);
  const Rule* make_rule(const Recipe& recipe);

  // common_rules.cpp
  const ValueSet* make_set(std::span<const Value> values);
  const ValueSet* allowed_values(const Recipe& recipe);
  std::vector<Test> keyword_tests(const Recipe& recipe);
  std::span<const Test> make_tests(const Recipe& recipe);
  void fill_container_rule(ContainerRule& rule, const Recipe& recipe);

  // scalar_rules.cpp, array_rules.cpp and object_rules.cpp
  const ValueSet* merge_string_sets(const Test& test);
  const Rule* make_number_rule(const Recipe& recipe);
  const Rule* make_string_rule(const Recipe& recipe);
  const Rule* make_array_rule(const Recipe& recipe);
  const Rule* make_object_rule(const Recipe& recipe);

  Arena& arena_;
  Fuel& fuel_;
  json::Comparer comparer_;
  Summaries summaries_;
  Judge judge_;
  Flattener flattener_;
  TagFinder tag_finder_;

  std::vector<Unfinished> unfinished_;
  std::vector<LinkedChild*> unlinked_;
  std::vector<Child> single_children_;  // by node; trivial until made
  std::span<Child> stand_ins_;
  std::unordered_map<Ids, Child, HashWords> fused_children_;
  std::unordered_map<std::uint64_t, const Rule*> operand_rules_;
  std::unordered_map<std::vector<std::uint64_t>, const Rule*, HashWords> container_rules_;
  Ids set_;
};

}  // namespace assay::plan
