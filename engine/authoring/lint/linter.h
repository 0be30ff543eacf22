// What the rules share: the compiled schema, and the list of findings.
//
// The subschemas go through five groups of rules, a file for each:
//
//   ignored.cpp      constraints that have no effect      {"requried": ["id"]}
//   impossible.cpp   what can never pass                  {"minimum": 2, "maximum": 1}
//   unused.cpp       definitions that nothing uses        {"$defs": {"old": {}}, "required": ["id"]}
//   forbidden.cpp    names both required and forbidden    {"required": ["id"], "properties": {"id": false}}
//   rejected.cpp     values that fail their own schema    {"type": "string", "default": 0}
//
// The work of the last two can grow with the square of the schema. They come last, so that a limit which
// stops them takes nothing from the others.
//
// A rule speaks only where it is nearly sure. When in doubt, it says nothing.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "assay/lint.h"
#include "assay/report.h"
#include "report/reporter.h"
#include "schema/analysis.h"
#include "schema/compilation.h"
#include "support/hash.h"

namespace assay::linting {

using schema::Edge;
using schema::Keyword;
using schema::no_node;
using schema::NodeId;
using schema::Op;

// In the order of `lint_rules()`.
enum class Rule : std::uint8_t {
  keyword_typo,
  format_typo,
  other_dialect,
  beside_ref,
  ruled_out_by_type,
  missing_companion,
  misplaced,
  crossed_bounds,
  conflicting_types,
  rejected_enum_value,
  forbidden_required,
  duplicate_branch,
  unreachable_branch,
  reference_cycle,
  invalid_default,
  invalid_example,
  unused_definition,
};
using Rules = std::bitset<static_cast<std::size_t>(Rule::unused_definition) + 1>;

// Where a finding is.
struct Spot {
  NodeId node = no_node;
  std::string_view keyword;
  std::string within = {};  // JSON Pointer into the keyword's value
  bool is_name = true;      // the member's name is at fault, and not its value
  Value about = {};         // a subschema within that value, which may switch the rule off too
};

// Values of the schema's documents, by their addresses.
using Addresses = std::set<const void*>;
// Whether the value is among them, or one within it is.
bool holds_any(Value value, const Addresses& addresses);

constexpr bool is_conjunction(Op op) { return op == Op::ref || op == Op::all_of; }

// Unwinds to `lint` once there are more findings than may be kept.
struct EnoughFindings {};

class Linter {
 public:
  Linter(schema::Compilation& compilation, Rules disabled);

  // The subschemas that findings may be about, in the order in which they were read.
  const std::vector<NodeId>& subjects() const { return subjects_; }
  bool is_subject(NodeId node) const { return std::ranges::binary_search(subjects_, node); }
  // Whether findings of the rule are wanted there.
  bool wants(Rule rule, NodeId node) const { return !silenced_[node][static_cast<std::size_t>(rule)]; }
  // Does nothing if the finding is not wanted, or if the rule has spoken of that spot before.
  void report(Rule rule, const Spot& spot, std::string message);
  // In the order of the text.
  std::vector<LintFinding> take_findings(std::string_view text);

  const schema::Node& at(NodeId node) const { return graph.nodes[node]; }
  const schema::Grammar& grammar_of(NodeId node) const { return compilation_.origin_of(node).grammar; }
  NodeId node_of(Value value) const { return compilation_.node_of(value); }
  // A member of the subschema as it was written, whether or not it is a keyword there.
  std::optional<Value> find_member(NodeId node, std::string_view name);
  // The node as a reference would name it, for a message.
  std::string show(NodeId node) const;

  // The kinds of value that pass its `type` and what it requires through `$ref` and `allOf`.
  json::Kinds declared_kinds(NodeId node);
  // Whether the entry point reaches the node.
  bool is_reached(NodeId node) const { return is_reached_[node]; }
  // Whether a reference leads to the value; and whether to it or to one within it.
  bool is_target(Value value) const { return targets_.contains(value.address()); }
  bool holds_target(Value value) const { return holds_any(value, targets_); }
  // Marks all that the roots reach through their keywords.
  void reach(const std::vector<NodeId>& roots, std::vector<bool>& reached);
  // Why the subschema rejects a value that it does reject. Nothing if the search enters a reference cycle.
  std::optional<Error> explain(NodeId node, Value value);

  const schema::Graph& graph;
  const Options& options;
  Budget& budget;
  json::Comparer& comparer;
  schema::Analysis analysis;

 private:
  void choose_subjects(Rules disabled);
  bool is_own(NodeId node) const;

  schema::Compilation& compilation_;
  std::vector<NodeId> subjects_;
  std::vector<Rules> silenced_;  // by node
  std::vector<bool> is_reached_;
  Addresses targets_;
  schema::NodeMemo<json::Kinds> declared_kinds_;
  std::unordered_map<NodeId, std::unordered_map<std::string_view, Value, KeyHash>>
      members_;                                 // of large nodes
  std::unique_ptr<report::Reporter> reporter_;  // made when it is first needed

  std::vector<LintFinding> findings_;
  std::vector<bool> is_name_;  // by finding
  std::set<std::tuple<Rule, NodeId, std::string_view, std::string>> reported_;
};

// A group of rules. It may remember what it has worked out from one subschema to the next.
class RuleGroup {
 public:
  virtual ~RuleGroup() = default;
  // The node is one of the subjects.
  virtual void check(NodeId node) = 0;
};

std::unique_ptr<RuleGroup> ignored_constraints(Linter& linter);
std::unique_ptr<RuleGroup> impossible_constraints(Linter& linter);
std::unique_ptr<RuleGroup> unused_definitions(Linter& linter);
std::unique_ptr<RuleGroup> forbidden_names(Linter& linter);
std::unique_ptr<RuleGroup> rejected_values(Linter& linter);

// "strings", or "numbers and null".
std::string name_kinds(json::Kinds kinds);
// "/" and the token.
std::string pointer_step(std::string_view token);

}  // namespace assay::linting
