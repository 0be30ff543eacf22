// Which parts of a schema a set of documents has exercised.
//
//   {"anyOf": [{"type": "null"}, {"minimum": 1}]}
//
// has these goals: `anyOf`, `type` and `minimum` each pass and each fail, and both branches are taken. The
// document 5 meets four of them: `anyOf` and `minimum` pass, `type` fails, and the second branch is taken.
//
// A keyword passes only on a value that it looks at, so a string does nothing for `minimum`. Every branch is
// tried on every value, and a failure counts even where another branch makes up for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "schema/analysis.h"
#include "schema/graph.h"
#include "walk/walk.h"

namespace assay::authoring {

struct Goal {
  enum class Kind : std::uint8_t {
    passes,
    fails,  // `required` and `dependentRequired` have one for each edge: that name is missing
    taken,  // the edge's subschema: a branch of a union matches, or a dependent schema applies. For `if`, the
            // edge is 1 where the condition holds and 2 where it does not, with or without `then` and `else`
  };

  Kind kind = Kind::passes;
  schema::NodeId node = 0;
  const schema::Keyword* keyword = nullptr;  // of that node
  std::size_t edge = 0;
  std::uint64_t hits = 0;  // a costly evaluation that one document repeats is counted once
};

// One thread may use it at a time. Its calls, and its construction, run under `Budget::run` and throw
// LimitReached. The graph and the budget must outlive it.
class Coverage {
 public:
  Coverage(const schema::Graph& graph, Budget& budget);

  // Walks a document in which no object repeats a name. Gives the number of goals that it is the first to
  // meet.
  std::size_t record(Value document);

  // Of all that the entry point can reach, without those that plainly cannot be met, such as the failure of
  // `"minLength": 0`. The goals of one keyword are adjacent, and so are those of one node.
  std::span<const Goal> goals() const { return goals_; }
  std::span<const Goal> goals_of(schema::NodeId node) const;
  std::size_t goals_met() const { return goals_met_; }

  bool is_within_reach(schema::NodeId node) const { return nodes_[node].is_within_reach; }
  // How many values a subschema was applied to, and how many of them it accepted.
  std::uint64_t reached(schema::NodeId node) const { return nodes_[node].reached; }
  std::uint64_t accepted(schema::NodeId node) const { return nodes_[node].accepted; }

 private:
  class Recorder;
  static constexpr std::size_t no_goal = SIZE_MAX;

  struct NodeRecord {
    bool is_within_reach = false;
    std::size_t first_keyword = 0;  // in `keywords_`
    std::size_t first_goal = 0;
    std::size_t goal_count = 0;
    std::size_t taken = no_goal;  // if it is a branch or an `if`: its first goal, which is its parent's
    std::uint64_t reached = 0;
    std::uint64_t accepted = 0;
  };
  struct KeywordRecord {
    json::Kinds looks_at = 0;
    std::size_t passes = no_goal;
    std::size_t fails = no_goal;  // the first of them
  };

  void add_goals(schema::NodeId node, const schema::Keyword& keyword, schema::Analysis& analysis);
  std::size_t add_goal(Goal::Kind kind, schema::NodeId node, const schema::Keyword& keyword,
                       std::size_t edge = 0);

  walk::Walk walk_;
  std::vector<NodeRecord> nodes_;
  std::vector<KeywordRecord> keywords_;
  std::vector<Goal> goals_;
  std::size_t goals_met_ = 0;
};

}  // namespace assay::authoring
