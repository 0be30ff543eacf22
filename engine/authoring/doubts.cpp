#include "authoring/doubts.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <unordered_set>
#include <utility>

namespace assay::authoring {
namespace {

// A subschema may be in doubt on many routes, or against many old branches. So many are followed.
constexpr int routes_to_a_subschema = 4;

// What is known of a value, and the route to it.
struct Lead {
  std::shared_ptr<const Constraints> known;  // the branches of a wide `allOf` all share it
  std::vector<Aim> route;

  template <class Step, class... Arguments>
  Lead with(Step step, Arguments... arguments) const {
    return {std::make_shared<Constraints>(known->with(step, arguments...)), route};
  }
  Lead passing(NodeId node) const {
    Lead next = with(&Constraints::pass, node);
    next.route.back().passing.push_back(node);
    return next;
  }
  Lead failing(NodeId node) const {
    Lead next = with(&Constraints::fail, node);
    next.route.back().failing.push_back(node);
    return next;
  }

  // The steps for a copy, and for its memory.
  std::uint64_t price() const {
    std::uint64_t steps = 100;
    for (const Aim& aim : route) steps += 100 + aim.passing.size() + aim.failing.size();
    return steps;
  }
};

class Tracer {
 public:
  Tracer(Model& model, Prover& prover, Effort effort, std::vector<Doubt>& doubts)
      : model_(model),
        prover_(prover),
        effort_(effort),
        doubts_(doubts),
        visits_(model.graph().nodes.size()) {}

  void run() {
    const NodeId old_entry = model_.entry(0);
    follow(
        {std::make_shared<Constraints>(model_, std::span(&old_entry, 1)), {{.failing = {model_.entry(1)}}}},
        model_.entry(1));
    for (; !queue_.empty(); queue_.pop_front()) {
      const auto& [lead, node] = queue_.front();
      for (const Keyword& keyword : model_.keywords(node)) {
        if (!prover_.follows(*lead.known, Rule{node, &keyword}, effort_)) trace(lead, {node, &keyword});
      }
    }
  }

 private:
  // Says whether the subschema is in doubt.
  bool follow(Lead lead, NodeId node) {
    model_.budget().spend(lead.price());
    if (prover_.follows(*lead.known, node, effort_)) return false;
    if (visits_[node]++ < routes_to_a_subschema) queue_.emplace_back(std::move(lead), node);
    return true;
  }

  void doubt(const Lead& lead, Rule place) {
    model_.budget().spend(lead.price());
    doubts_.push_back({place, lead.route});
  }

  void doubt_broken(Lead lead, Rule rule, std::size_t edge = 0) {
    lead.route.back().broken = rule;
    lead.route.back().broken_edge = edge;
    doubt(lead, rule);
  }

  void trace(const Lead& lead, Rule rule) {
    const Keyword& keyword = *rule.keyword;
    const std::span<const Edge> edges = keyword.edges;
    if (keyword.op == Op::ref || keyword.op == Op::all_of) {
      for (const Edge& edge : edges) follow(lead, edge.node);
    } else if (lead.known->listed() != nullptr && !is_simple_assertion(keyword.op)) {
      doubt(lead, rule);
    } else if (keyword.op == Op::condition) {
      follow(lead.passing(edges[0].node), edges[1].node);
      follow(lead.failing(edges[0].node), edges[2].node);
    } else if (schema::is_union(keyword.op)) {
      trace_cases(lead, rule, effort_.splits);
    } else if (keyword.op == Op::required || keyword.op == Op::dependent_required ||
               schema::is_dependency(keyword.op)) {
      for (std::size_t edge = 0; edge < edges.size(); ++edge) trace_name(lead, rule, edge);
    } else if (!is_for_children(keyword.op) || keyword.op == Op::contains ||
               keyword.op == Op::property_names) {
      doubt_broken(lead, rule);
    } else {
      prover_.each_duty(*lead.known, rule, [&](const Duty& duty) {
        if (!prover_.is_met(*lead.known, duty, effort_)) trace_child(lead, rule, duty);
        return true;
      });
    }
  }

  void trace_name(Lead lead, Rule rule, std::size_t index) {
    const Edge& edge = rule.keyword->edges[index];
    if (rule.keyword->op != Op::required) lead = lead.with(&Constraints::require, edge.name);
    if (edge.node != no_node) {
      lead.route.back().present.push_back(edge.name);
      follow(std::move(lead), edge.node);
    } else if (!lead.known->is_present(rule.keyword->op == Op::required ? edge.name : edge.second_name)) {
      doubt_broken(std::move(lead), rule, index);
    }
  }

  void trace_child(const Lead& lead, Rule rule, const Duty& duty) {
    Lead child{std::make_shared<Constraints>(model_, duty.known), lead.route};
    child.route.back().next = duty.child;
    child.route.push_back({.failing = {duty.goal}});
    // Each name that an object has lost is a cause of its own.
    if (model_.truth(duty.goal).may == 0) return doubt(child, {duty.goal});
    if (!follow(child, duty.goal)) doubt(child, rule);
  }

  // Each case of the old union has its own way to fail the new one.
  void trace_cases(const Lead& lead, Rule rule, int splits) {
    const std::vector<std::size_t> choices = prover_.likely_choices(*lead.known, rule);
    const Keyword* old_union = choices.empty() ? nullptr : lead.known->choices()[choices[0]].keyword;
    if (old_union == nullptr || old_union->op == Op::condition || splits == 0)
      return trace_branches(lead, rule, {});
    const auto follows = [&](const Constraints& known) { return prover_.follows(known, rule, effort_); };
    for (std::size_t i = 0; i < old_union->edges.size(); ++i) {
      if (Prover::holds_for_branch_alone(*lead.known, choices[0], i, follows)) continue;
      model_.budget().spend(lead.price());
      Lead one = lead.with(&Constraints::choose, choices[0], i);
      one.route.back().passing.push_back(old_union->edges[i].node);
      if (!follows(*one.known)) trace_branches(one, rule, old_union->edges, i);
    }
  }

  void trace_branches(const Lead& lead, Rule rule, std::span<const Edge> old_branches,
                      std::size_t position = 0) {
    const std::span<const Edge> branches = rule.keyword->edges;
    model_.budget().spend(8 * old_branches.size());
    std::unordered_set<NodeId> old_shapes;
    for (const Edge& old : old_branches) old_shapes.insert(model_.shape(old.node));
    // The branches that may be meant for such values, starting from the position of the old one.
    std::vector<NodeId> open;
    for (std::size_t i = 0; i < branches.size() && open.size() < routes_to_a_subschema; ++i) {
      const NodeId branch = branches[(position + i) % branches.size()].node;
      model_.budget().spend(8);
      if (!lead.known->passes(branch) && old_shapes.contains(model_.shape(branch))) continue;
      if (!prover_.is_impossible(lead.known->with(&Constraints::pass, branch), {0})) open.push_back(branch);
    }
    const auto is_sure = [&](NodeId branch) { return prover_.follows(*lead.known, branch, effort_); };
    if (const auto sure = std::ranges::find_if(open, is_sure); sure != open.end()) {
      // So it is a `oneOf`, and a second branch may match.
      for (const NodeId branch : open) {
        if (branch != *sure) doubt(lead.passing(branch), rule);
      }
      if (open.size() == 1) doubt_broken(lead, rule);
      return;
    }
    if (open.size() != 1) doubt_broken(lead, rule);
    for (const NodeId branch : open) {
      Lead next = lead;
      std::vector<NodeId>& failing = next.route.back().failing;
      // They go in front, the last one first.
      std::ranges::reverse(failing);
      for (const Edge& other : branches) failing.push_back(other.node);
      std::ranges::reverse(failing);
      follow(std::move(next), branch);
    }
  }

  Model& model_;
  Prover& prover_;
  Effort effort_;
  std::vector<Doubt>& doubts_;
  std::vector<int> visits_;  // by node
  std::deque<std::pair<Lead, NodeId>> queue_;
};

}  // namespace

void find_doubts(Model& model, Prover& prover, Effort effort, std::vector<Doubt>& doubts) {
  Tracer(model, prover, effort, doubts).run();
}

}  // namespace assay::authoring
