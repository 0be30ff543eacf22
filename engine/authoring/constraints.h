// What is known of one value: the subschemas that it passes and fails, and what plainly follows from that.
//
//   {"type": "object", "allOf": [{"required": ["a"]}], "not": N, "anyOf": [A, B]}
//
//   kinds     object            rules     type, required
//   present   a                 failing   N
//   choices   the anyOf, until `choose` takes A or B
//
// The sampler builds a value to suit it, and the proof draws conclusions from it. So nothing here is a guess:
// every value that passes and fails those subschemas meets all of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "authoring/model.h"

namespace assay::authoring {

// Whether the keyword applies to the members that others leave.
constexpr bool is_remainder(Op op) {
  return op == Op::additional_properties || op == Op::unevaluated_properties;
}

// Inclusive.
struct Range {
  std::uint64_t min = 0;
  std::uint64_t max = UINT64_MAX;
};

class Constraints {
 public:
  // The `waived` keyword is left out wherever it turns up.
  explicit Constraints(Model& model, std::span<const NodeId> passed = {}, const Keyword* waived = nullptr);

  void pass(NodeId node);
  void fail(NodeId node);
  // The value is an object with this member. The name must outlive the constraints.
  void require(std::string_view name);
  void require_all_but(const Keyword& required, std::size_t edge);
  void narrow(Kinds allowed);

  // A copy that has taken one more step, as in `with(&Constraints::pass, node)`.
  template <class Step, class... Arguments>
  Constraints with(Step step, Arguments... arguments) const {
    model_->budget().spend(
        40 + (passing_.size() + failing_.size() + rules_.size() + present_.size() + choices_.size()) / 2);
    Constraints copy = *this;
    (copy.*step)(arguments...);
    return copy;
  }
  // The same for `narrow`, but made once for each set of kinds. It lasts until these constraints change.
  const Constraints& narrowed(Kinds allowed) const;

  // Every value falls under one of a choice's cases: a branch of a union, or `if` holding or not.
  static std::size_t case_count(Rule choice) {
    return choice.keyword->op == Op::condition ? 2 : choice.keyword->edges.size();
  }
  void choose(std::size_t choice, std::size_t which_case);
  // For a union. It does not note that the other branches of a `oneOf` fail, which takes long in a wide one.
  void take_branch(std::size_t choice, std::size_t branch);

  // There is none if the constraints are seen to contradict each other.
  Kinds kinds() const { return kinds_; }
  bool passes(NodeId node) const;
  bool fails(NodeId node) const;
  bool is_present(std::string_view name) const;

  const std::vector<NodeId>& passing() const { return passing_; }
  const std::vector<NodeId>& failing() const { return failing_; }
  const std::vector<Rule>& rules() const { return rules_; }  // all but references, logic and choices
  const std::vector<Rule>& choices() const { return choices_; }
  const std::vector<std::string_view>& present() const { return present_; }  // if it is an object; sorted
  bool has(Op op) const { return (ops_ & walk::Observer::bit(op)) != 0; }    // among the rules
  std::vector<Rule> rules_with(Op op) const;

  // The tightest `minimum`, `exclusiveMinimum`, `maximum` and `exclusiveMaximum`, of those that there are.
  const std::vector<const Keyword*>& bounds() const { return bounds_; }
  // From `minLength` and `maxLength`, or their like for items and properties.
  Range counts(Op least, Op most) const;
  // What `pattern`, `minLength` and `maxLength` ask of a string.
  StringQuery strings() const;
  // The shortest `const` or `enum`; null if there is none.
  const Keyword* listed() const { return listed_; }
  // The names that `properties` declares, in order and with repeats.
  std::vector<std::string_view> declared() const;

  // The subschemas that a child must pass, if there is such a child.
  std::vector<NodeId> for_member(std::string_view name) const;
  std::vector<NodeId> for_item(std::size_t index) const;
  std::vector<NodeId> for_names() const;

  // Visits the rules that may have evaluated a child before an `unevaluated*` is applied.
  template <class Visit>
  void each_evaluator(Rule unevaluated, Visit visit) const {
    model_->each_rule_in_place(
        {unevaluated.node}, [this](NodeId node) { return fails(node); },
        [&](Rule rule) {
          if (rule.keyword != unevaluated.keyword) visit(rule);
        });
  }

 private:
  struct MemberIndex;
  struct Evaluators;

  void add_passing(NodeId node);
  void add_rule(Rule rule);
  void tighten(const Keyword& keyword);
  void add_failing(NodeId node);
  void add_name(std::string_view name);
  void sort_in_names();
  void add_dependents(const Keyword& dependent_required);
  void settle();
  bool settle_conditions();
  bool settle_dependencies();
  void add_for_member(Rule rule, std::string_view name, std::vector<NodeId>& nodes) const;
  void index_members() const;
  bool may_be_evaluated(Rule unevaluated, std::string_view name) const;
  bool may_be_evaluated(Rule unevaluated, std::size_t index) const;

  Model* model_;
  const Keyword* waived_;
  Kinds kinds_ = json::all_kinds;
  std::vector<NodeId> passing_, failing_;
  std::vector<NodeId> passed_shapes_, failed_shapes_;  // sorted
  std::vector<Rule> rules_, choices_;
  std::vector<std::string_view> present_;
  std::vector<std::string_view> unsorted_names_;  // they join a long `present_` together, in `settle`

  // Kept up as rules and choices are added, so that nobody need read them all.
  std::uint64_t ops_ = 0;
  std::vector<const Keyword*> bounds_, counts_;  // the tightest with each Op
  const Keyword* listed_ = nullptr;
  std::vector<const Keyword*> dependencies_;
  std::size_t conditions_ = 0;  // among the choices
  std::size_t declarations_ = 0;

  // Made once they pay, and shared with copies.
  mutable std::map<Kinds, std::shared_ptr<const Constraints>> narrowed_;
  mutable std::shared_ptr<const MemberIndex> members_;
  mutable std::size_t rules_read_ = 0;  // for members, since that index was made
  mutable std::map<const Keyword*, std::shared_ptr<const Evaluators>> evaluators_;
};

}  // namespace assay::authoring
