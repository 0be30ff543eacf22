#include "authoring/coverage.h"

#include <algorithm>

namespace assay::authoring {
namespace {

bool fails_for_each_name(schema::Op op) {
  return op == schema::Op::required || op == schema::Op::dependent_required;
}

// Whether it can fail of its own accord, and not merely with a subschema that it requires.
bool counts_as_assertion(schema::Op op) {
  using schema::Op;
  return schema::is_assertion(op) || schema::is_union(op) || op == Op::negation || op == Op::contains;
}

// In the order of the graph, which within a document is that of the text.
std::vector<schema::NodeId> nodes_within_reach(const schema::Graph& graph, schema::Analysis& analysis) {
  std::vector<bool> is_reached(graph.nodes.size());
  std::vector<bool> is_asked_for(graph.anchor_count);
  is_reached[graph.entry] = true;
  analysis.search(std::span(&graph.entry, 1), [&](const schema::Keyword& keyword, const auto& follow) {
    const auto reach = [&](schema::NodeId node) {
      if (node != schema::no_node) is_reached[node] = true;
      follow(node);
    };
    for (const schema::Edge& edge : keyword.edges) reach(edge.node);
    if (keyword.op != schema::Op::dynamic_ref || is_asked_for[keyword.anchor]) return;
    is_asked_for[keyword.anchor] = true;
    for (const schema::Resource& resource : graph.resources) {
      for (const schema::DynamicAnchor offered : resource.dynamic_anchors) {
        if (offered.anchor == keyword.anchor) reach(offered.node);
      }
    }
  });
  std::vector<schema::NodeId> nodes;
  for (schema::NodeId node = 0; node < is_reached.size(); ++node) {
    if (is_reached[node]) nodes.push_back(node);
  }
  return nodes;
}

schema::Truth truth_of_assertion(const schema::Keyword& keyword, schema::Analysis& analysis) {
  using schema::Op;
  const bool is_least_count =
      keyword.op == Op::min_length || keyword.op == Op::min_items || keyword.op == Op::min_properties;
  if (is_least_count && keyword.count == 0) return schema::Truth::of(true);
  if (!schema::is_in_place(keyword.op)) return analysis.truth_of(keyword);
  return schema::combine(keyword, json::all_kinds,
                         [&](schema::NodeId node) { return analysis.summary(node).truth; });
}

}  // namespace

Coverage::Coverage(const schema::Graph& graph, Budget& budget)
    : walk_(graph, budget), nodes_(graph.nodes.size()) {
  schema::Analysis analysis(graph.nodes, budget);
  for (const schema::NodeId node : nodes_within_reach(graph, analysis)) {
    nodes_[node].is_within_reach = true;
    nodes_[node].first_keyword = keywords_.size();
    nodes_[node].first_goal = goals_.size();
    for (const schema::Keyword& keyword : graph.nodes[node].keywords) add_goals(node, keyword, analysis);
    nodes_[node].goal_count = goals_.size() - nodes_[node].first_goal;
  }
}

void Coverage::add_goals(schema::NodeId node, const schema::Keyword& keyword, schema::Analysis& analysis) {
  using schema::Op;
  KeywordRecord& record = keywords_.emplace_back();
  if (counts_as_assertion(keyword.op)) {
    const schema::Truth truth = truth_of_assertion(keyword, analysis);
    const bool sees_only_names = walk_.graph().nodes[node].step == "/propertyNames";
    const json::Kinds possible = sees_only_names ? json::bit(json::Kind::string) : json::all_kinds;
    const bool looks_at_all = keyword.op == Op::type || schema::is_in_place(keyword.op);
    record.looks_at = looks_at_all ? json::all_kinds : static_cast<json::Kinds>(~truth.sure);
    if (!truth.fails(record.looks_at)) record.passes = add_goal(Goal::Kind::passes, node, keyword);
    if (!truth.passes(possible)) record.fails = add_goal(Goal::Kind::fails, node, keyword);
    if (record.fails != no_goal && fails_for_each_name(keyword.op)) {
      for (std::size_t edge = 1; edge < keyword.edges.size(); ++edge)
        add_goal(Goal::Kind::fails, node, keyword, edge);
    }
  }
  if (keyword.op == Op::condition) {
    nodes_[keyword.edges[0].node].taken = add_goal(Goal::Kind::taken, node, keyword, 1);
    add_goal(Goal::Kind::taken, node, keyword, 2);
  } else if (schema::is_union(keyword.op) || schema::is_dependency(keyword.op)) {
    for (std::size_t edge = 0; edge < keyword.edges.size(); ++edge) {
      const schema::NodeId branch = keyword.edges[edge].node;
      if (schema::is_union(keyword.op) && analysis.summary(branch).truth.fails(json::all_kinds)) continue;
      nodes_[branch].taken = add_goal(Goal::Kind::taken, node, keyword, edge);
    }
  }
}

std::size_t Coverage::add_goal(Goal::Kind kind, schema::NodeId node, const schema::Keyword& keyword,
                               std::size_t edge) {
  goals_.push_back({kind, node, &keyword, edge});
  return goals_.size() - 1;
}

std::span<const Goal> Coverage::goals_of(schema::NodeId node) const {
  return goals().subspan(nodes_[node].first_goal, nodes_[node].goal_count);
}

class Coverage::Recorder : public walk::Observer {
 public:
  explicit Recorder(Coverage& coverage)
      : Observer(coverage.walk_, walk::Extent::everything), coverage_(coverage) {}

  bool subschema(walk::Frame& frame) override {
    const bool valid = walk_.evaluate(frame, this);
    NodeRecord& node = coverage_.nodes_[frame.node];
    ++node.reached;
    if (valid) ++node.accepted;
    // A reference can lead to a branch too, which does not take it.
    const schema::Keyword* led_here = frame.parent == nullptr ? nullptr : frame.parent->keyword;
    if (node.taken == no_goal || led_here != coverage_.goals_[node.taken].keyword) return valid;
    const schema::Op op = coverage_.goals_[node.taken].keyword->op;
    if (valid || schema::is_dependency(op)) {
      meet(node.taken);
    } else if (op == schema::Op::condition) {
      meet(node.taken + 1);
    }
    return valid;
  }

  bool keyword(walk::Frame& frame) override {
    const bool valid = walk_.evaluate_keyword(frame);
    if (valid && looks_at_instance(frame)) meet(record_of(frame).passes);
    return valid;
  }

  void failure(const walk::Frame& frame, walk::Failure failure) override {
    const std::size_t first = record_of(frame).fails;
    if (first != no_goal) meet(first + (fails_for_each_name(frame.keyword->op) ? failure.first : 0));
  }

 private:
  const KeywordRecord& record_of(const walk::Frame& frame) const {
    const auto index = frame.keyword - walk_.graph().nodes[frame.node].keywords.data();
    return coverage_.keywords_[coverage_.nodes_[frame.node].first_keyword + static_cast<std::size_t>(index)];
  }

  bool looks_at_instance(const walk::Frame& frame) {
    if ((record_of(frame).looks_at & json::bit(frame.instance.kind)) == 0) return false;
    if (frame.keyword->op != schema::Op::dependent_required) return true;
    walk::Members& members = walk_.members_of(frame.instance);
    return std::ranges::any_of(frame.keyword->edges, [&](const schema::Edge& edge) {
      return members.find(edge.name, walk_.budget()) != nullptr;
    });
  }

  void meet(std::size_t goal) {
    if (goal != no_goal && coverage_.goals_[goal].hits++ == 0) ++coverage_.goals_met_;
  }

  Coverage& coverage_;
};

std::size_t Coverage::record(Value document) {
  const std::size_t met_before = goals_met_;
  Recorder recorder(*this);
  walk_.run(document, &recorder);
  return goals_met_ - met_before;
}

}  // namespace assay::authoring
