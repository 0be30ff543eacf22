// One schema, or two side by side, in the form that the sampler and the proof reason about.
//
// The subschemas of both lie in one graph, with dynamic references made plain. So any of them can be asked
// about a value on its own, and two can be told to be the same by comparing numbers.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "assay/assay.h"
#include "authoring/pattern_search.h"
#include "authoring/place.h"
#include "report/outline.h"
#include "schema/graph.h"
#include "support/arena.h"
#include "support/budget.h"
#include "support/hash.h"
#include "walk/walk.h"

namespace assay::authoring {

using json::Kind;
using json::Kinds;
using schema::Edge;
using schema::Keyword;
using schema::no_node;
using schema::NodeId;
using schema::Op;

// Up to this length, a list of rules, names or edges is read from end to end whenever it is needed.
inline constexpr std::size_t short_list = 256;

// A simple assertion is built in, and asks one thing of the value as a whole.
constexpr bool is_simple_assertion(Op op) {
  return is_assertion(op) && op != Op::unique_items && op != Op::required && op != Op::dependent_required &&
         op != Op::custom;
}

// A keyword with the subschema that holds it.
struct Rule {
  NodeId node = no_node;
  const Keyword* keyword = nullptr;
};

// One thread may use it at a time. All but `run` must be called under `run`, and may throw LimitReached.
class Model {
 public:
  // The limits are those of the first schema. Throws LimitReached.
  Model(std::initializer_list<Schema> schemas);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  // Does the work with a full budget. It may be started again, as `Budget::run` says.
  template <class Work>
  auto run(Work work) {
    return budget_.run(0, work);
  }
  Budget& budget() { return budget_; }
  // For a pass over a list. The price of a short one is part of that of the step which makes it.
  void spend_on_list(std::size_t length) {
    if (length > short_list) budget_.spend(length / 2);
  }
  // The steps that one `run` may take.
  std::uint64_t allowance() const;

  // Its entry point is that of the first schema.
  const schema::Graph& graph() const { return graph_; }
  NodeId entry(std::size_t schema) const { return entries_[schema]; }
  std::span<const Keyword> keywords(NodeId node) const { return graph_.nodes[node].keywords; }
  const Keyword* find(NodeId node, Op op) const { return analysis_.find_keyword(node, op); }
  bool is_of_first(NodeId node) const { return entries_.size() == 1 || node < first_size_; }
  SchemaPlace place_of(Rule rule) const;
  // For the `absoluteKeywordLocation` of one schema's error.
  SchemaPlace place_of(std::size_t schema, std::string_view uri) const;

  // A part that keeps the graph from telling all about the schemas: a reference cycle that stays on one
  // value, a check of the user's own, or a dynamic reference with too many targets. Its node is `no_node` if
  // there is none.
  Rule obscure_part() const { return obscure_; }

  schema::Truth truth(NodeId node) { return analysis_.summary(node).truth; }
  schema::Truth truth(const Keyword& keyword);
  const report::Outline& outline(NodeId node);

  // The subschema that this one amounts to, past those that hold only a reference.
  NodeId target(NodeId node) { return analysis_.summary(node).target; }
  // Subschemas with one shape accept the same values and evaluate the same children. At first only a
  // reference has the shape of another subschema; `find_twins` finds the rest.
  NodeId shape(NodeId node) const { return shapes_[node]; }
  void find_twins();

  // The `waived` keyword passes wherever it is applied.
  bool passes(NodeId node, Value value, const Keyword* waived = nullptr);
  // For a keyword that asks something of the value as a whole.
  bool holds(const Keyword& assertion, Value value);
  walk::Walk& walk() { return walk_; }
  const StringAnswer& find_string(const StringQuery& query) { return strings_.ask(query, budget_); }

  // Whether 1 and 1.0 can get different verdicts, as in drafts 3 and 4.
  bool minds_spelling() const { return minds_spelling_; }

  // The subschema that `properties` has for a name, or `no_node`.
  NodeId property(Rule properties, std::string_view name);
  // Whether a subschema's own `properties` or `patternProperties` apply to the name.
  bool names(NodeId node, std::string_view name);
  // The names that a member of this name brings with it, in the keyword's order.
  std::span<const std::string_view> dependents(const Keyword& dependent_required, std::string_view name);

  // Calls `visit` with each rule of a subschema and of all that it may apply to the same value, except under
  // `not`. It passes over the subschemas that `skip` is true for. `visit` must not start another search.
  template <class Skip, class Visit>
  void each_rule_in_place(std::vector<NodeId> nodes, Skip skip, Visit visit) {
    searched_.forget();
    while (!nodes.empty()) {
      const NodeId node = nodes.back();
      nodes.pop_back();
      budget_.spend(4);
      if (node == no_node || !searched_.set(node) || skip(node)) continue;
      for (const Keyword& keyword : keywords(node)) {
        visit(Rule{node, &keyword});
        if (!schema::is_in_place(keyword.op) || keyword.op == Op::negation) continue;
        for (const Edge& edge : keyword.edges) nodes.push_back(edge.node);
      }
    }
  }

 private:
  struct Origin {
    const schema::Graph* graph;
    NodeId parent;
    schema::ResourceId resource;
  };

  schema::Graph join();
  void append(schema::Graph& joined, const schema::Graph& graph);
  void survey();

  std::vector<Schema> schemas_;
  Limits limits_;
  std::uint64_t text_bytes_ = 0;
  Budget budget_;
  Arena arena_;
  std::vector<NodeId> entries_;
  std::size_t first_size_ = 0;
  std::vector<Origin> origins_;
  Rule obscure_;
  bool minds_spelling_ = false;
  schema::Graph graph_;
  schema::Analysis analysis_;
  report::Outliner outliner_{analysis_, budget_};
  walk::Walk walk_;
  std::vector<NodeId> shapes_;
  schema::NodeMemo<bool> searched_;
  std::unordered_map<NodeId, report::Outline> outlines_;
  std::unordered_map<const Keyword*, schema::Truth> truths_;  // of keywords with long lists of edges
  using NamesByName = std::unordered_map<std::string_view, std::vector<std::string_view>, KeyHash>;
  std::unordered_map<const Keyword*, NamesByName> dependents_;
  PatternSearch strings_;
};

// The names that any of many `properties` and `patternProperties` apply to.
class NameSet {
 public:
  explicit NameSet(Model& model) : model_(&model) {}

  // It passes over other keywords.
  void add(Rule rule);
  bool has(std::string_view name) const;

 private:
  Model* model_;
  std::unordered_set<std::string_view, KeyHash> declared_;
  Patterns patterns_;
};

// Whether two `format` keywords, or two content keywords, make the same check.
bool same_format(const Keyword& a, const Keyword& b);

// The JSON texts of a value that stand for all that equal it. There is more than one only for a whole number
// where the model minds spelling. There is none if they are too many.
std::vector<std::string> spellings(const Model& model, Value value);

}  // namespace assay::authoring
