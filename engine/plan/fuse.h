// Fusing: turns the subschemas that apply to one value, for one kind of value, into a flat list of what must
// hold. A branch that the kind or the judge's facts decide is dropped, or taken in as if it were an `allOf`.
//
//   {"allOf": [A], "anyOf": [{"type": "null"}, B], "if": C, "then": D}      for an object, with C undecided
//
//   parts: the schema itself, A, B       their own keywords all apply
//   clauses: if C then D                 left for the document to decide
//
// Where no clause can evaluate a child, the parts say ahead which children `unevaluated*` applies to.
#pragma once

#include <algorithm>
#include <functional>
#include <set>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "plan/fuel.h"
#include "plan/plan.h"
#include "schema/analysis.h"

namespace assay::plan {

using schema::Edge;
using schema::Keyword;
using schema::no_node;
using schema::NodeId;
using schema::Truth;
using Ids = std::vector<NodeId>;

// What is known of one member. Its value is described by the `const` and `enum` keywords that it satisfies,
// so that values which no keyword tells apart are one fact.
struct Fact {
  std::string_view name;
  bool present = true;
  Kinds kinds = json::all_kinds;
  bool integral = false;
  std::vector<const Keyword*> satisfied = {};  // in order of address; the value fails every other
  bool is_vague = false;                       // it may fail some of those too
};

// What can be said of a subschema for an object whose tags are known. schema/analysis.h says what holds for
// every object, and the Judge adds what follows from facts about some members.
//
// Given {"kind": "cat"}, the branch {"properties": {"kind": {"const": "dog"}}} fails whatever else the object
// holds, and the condition {"properties": {"kind": {"enum": ["cat", "cow"]}}} passes.
class Judge {
 public:
  Judge(schema::Analysis& analysis, Fuel& fuel) : analysis(analysis), fuel(fuel) {}

  // Throws Unplannable on meeting a cycle that stays on one value.
  const schema::Summary& summary(NodeId node) {
    const schema::Summary& summary = analysis.summary(node);
    if (summary.is_opaque) throw Unplannable{};
    return summary;
  }

  // The facts must outlive their use.
  void assume(const std::vector<const Fact*>& facts, const Fact* further = nullptr) {
    facts_ = facts;
    if (further != nullptr) facts_.push_back(further);
    objects_.forget();
  }
  bool has_facts() const { return !facts_.empty(); }

  const Fact* fact_about(std::string_view name) const {
    for (const Fact* fact : facts_) {
      if (fact->name == name) return fact;
    }
    return nullptr;
  }

  // While there are facts, only the answer for objects counts.
  Truth truth(NodeId node) { return facts_.empty() ? summary(node).truth : of_subschema(node); }

  // Of one entry of `properties`; the same for every kind.
  Truth of_property(const Edge& property) {
    const Fact* fact = fact_about(property.name);
    if (fact == nullptr) return analysis.keywords(property.node).empty() ? Truth::of(true) : depends;
    if (!fact->present) return Truth::of(true);
    values_.forget();
    const Truth truth = of_subschema(property.node, fact);
    return truth.fails(fact->kinds)    ? Truth::of(false)
           : truth.passes(fact->kinds) ? Truth::of(true)
                                       : depends;
  }

  schema::Analysis& analysis;
  Fuel& fuel;

 private:
  static constexpr Kinds objects = bit(Kind::object);
  static constexpr Truth depends = Truth::depends_for(json::all_kinds);

  // Of the value of the member that `member` is about, or without one, of the object itself.
  Truth of_subschema(NodeId node, const Fact* member = nullptr) {
    const Kinds kinds = member != nullptr ? member->kinds : objects;
    const Truth general = summary(node).truth;
    if (general.fails(kinds) || general.passes(kinds)) return general;
    schema::NodeMemo<Truth>& memo = member != nullptr ? values_ : objects_;
    if (const Truth* known = memo.find(node)) return *known;
    fuel.look();
    Truth truth;
    for (const Keyword& keyword : analysis.keywords(node)) {
      fuel.look(keyword.edges.size() / 4);
      if (is_in_place(keyword.op)) {
        truth = truth & combine(keyword, kinds, [&](NodeId inner) { return of_subschema(inner, member); });
      } else {
        truth = truth & (member != nullptr ? of_value(keyword, *member) : of_object(keyword, node));
      }
      if (member == nullptr && truth.fails(objects)) break;
    }
    memo.set(node, truth);
    return truth;
  }

  Truth of_object(const Keyword& keyword, NodeId node) {
    const bool closes =
        keyword.op == Op::additional_properties && summary(keyword.edges[0].node).truth.may == 0;
    if (closes && has_undeclared_member(node)) return Truth::of(false);
    if (keyword.op != Op::required && keyword.op != Op::properties) return analysis.truth_of(keyword);
    Truth truth;
    for (const Edge& edge : keyword.edges) {
      if (keyword.op == Op::properties) {
        truth = truth & of_property(edge);
      } else {
        const Fact* fact = fact_about(edge.name);
        truth = truth & (fact == nullptr ? depends : Truth::of(fact->present));
      }
      if (truth.fails(objects)) break;
    }
    return truth;
  }

  bool has_undeclared_member(NodeId node) {
    const auto is_declared = [&](std::string_view name) {
      for (const Keyword& keyword : analysis.keywords(node)) {
        if (keyword.op != Op::properties && keyword.op != Op::pattern_properties) continue;
        for (const Edge& edge : keyword.edges) {
          if (edge.pattern != nullptr ? edge.pattern->matches(name, fuel.budget()) : edge.name == name)
            return true;
        }
      }
      return false;
    };
    return std::any_of(facts_.begin(), facts_.end(),
                       [&](const Fact* fact) { return fact->present && !is_declared(fact->name); });
  }

  Truth of_value(const Keyword& keyword, const Fact& fact) const {
    if (is_constant(keyword.op)) {
      const bool is_listed =
          std::binary_search(fact.satisfied.begin(), fact.satisfied.end(), &keyword, std::less<>());
      return is_listed && fact.is_vague ? depends : Truth::of(is_listed);
    }
    if (keyword.op == Op::type && keyword.integers == json::Integers::by_value && fact.integral)
      return {keyword.kinds, keyword.kinds};
    return analysis.truth_of(keyword);
  }

  std::vector<const Fact*> facts_;
  schema::NodeMemo<Truth> objects_;
  schema::NodeMemo<Truth> values_;
};

// An in-place applicator that is not decided yet. Without fusing, every one is.
struct Clause {
  Op op;
  Ids branches = {};           // those that can pass; for a condition, all three
  const Edge* edge = nullptr;  // the entry, for the two dependency keywords
  NodeId holder = no_node;     // the subschema that has the condition, or the one branch of an `all_of`
  bool marks = false;
  const Rule* rule = nullptr;  // one more branch, which stands for many that were merged or indexed

  auto key() const { return std::tie(op, edge, marks, rule, branches); }
  bool operator<(const Clause& other) const { return key() < other.key(); }
};

struct Conjunction {
  Kind kind = Kind::null;
  bool tracked = false;       // the rule's caller needs to know which children it evaluates
  bool marks_needed = false;  // the caller does, or an `unevaluated*` among the parts
  bool impossible = false;
  Ids parts = {};  // in order
  std::vector<Clause> clauses = {};
};

// A subschema for the children that the own keywords of some parts leave out.
struct Remainder {
  NodeId schema;
  Ids scope;  // those parts

  auto key() const { return std::tie(schema, scope); }
  bool operator<(const Remainder& other) const { return key() < other.key(); }
};

// A conjunction with `unevaluated*` worked out: all that a rule is made from.
struct Recipe : Conjunction {
  std::vector<Remainder> fixed = {};     // each `unevaluated*` for which it is known ahead what is evaluated
  std::vector<const Edge*> passed = {};  // the entries of `properties` that the facts settle, by address
  Marking marking = Marking::none;
  Ids marking_parts = {};  // in order
  bool marks_all = false;
  NodeId unevaluated = no_node;  // with Marking::for_itself

  bool is_marking(NodeId part) const {
    return std::binary_search(marking_parts.begin(), marking_parts.end(), part);
  }

  // Equal for recipes that make the same rule.
  auto key() const {
    return std::tie(parts, kind, clauses, fixed, passed, marking, marking_parts, marks_all, unevaluated);
  }
  bool operator<(const Recipe& other) const { return key() < other.key(); }
};

// Works under the judge's facts.
class Fuser {
 public:
  explicit Fuser(Judge& judge) : judge_(judge), analysis_(judge.analysis), fuel_(judge.fuel) {}

  // `op` combines the roots: it is `all_of` or a union.
  Conjunction fuse(Op op, std::span<const NodeId> roots, Kind kind, bool tracked) {
    const auto has_unevaluated = [&](NodeId root) { return (judge_.summary(root).reads & bit(kind)) != 0; };
    result_ = {kind, tracked, tracked || std::any_of(roots.begin(), roots.end(), has_unevaluated)};
    included_.forget();
    if (is_union(op) && roots.size() != 1) {
      apply_union(op, {roots.begin(), roots.end()});
    } else {
      for (const NodeId root : roots) include(root, roots.size() == 1);
    }
    for (std::size_t i = 0; i < result_.parts.size() && !result_.impossible; ++i) {
      for (const Keyword& keyword : analysis_.keywords(result_.parts[i])) {
        if (is_in_place(keyword.op)) apply(keyword, result_.parts[i]);
      }
    }
    std::sort(result_.parts.begin(), result_.parts.end());
    return std::move(result_);
  }

  Recipe to_recipe(Conjunction conjunction) {
    Recipe recipe{std::move(conjunction)};
    const Kind kind = recipe.kind;
    if ((bit(kind) & json::container_kinds) == 0) return recipe;
    if (judge_.has_facts()) recipe.passed = passed_properties(recipe.parts);

    for (const NodeId part : recipe.parts) {
      recipe.marks_all = recipe.marks_all || (recipe.tracked && evaluates_all(part, kind, true));
      const Keyword* unevaluated = find_unevaluated(part, kind);
      if (unevaluated != nullptr && !analysis_.keywords(unevaluated->edges[0].node).empty())
        add_unevaluated(recipe, part, unevaluated->edges[0].node);
    }
    if (recipe.tracked && !recipe.marks_all) {
      recipe.marking = Marking::for_caller;
      recipe.marking_parts = recipe.parts;
      for (Clause& clause : recipe.clauses) clause.marks = can_mark(clause, kind);
    }
    return recipe;
  }

 private:
  bool fails(NodeId node) { return judge_.truth(node).fails(bit(result_.kind)); }
  bool passes(NodeId node) { return node == no_node || judge_.truth(node).passes(bit(result_.kind)); }
  bool can_mark(NodeId node, Kind kind) {
    return node != no_node && (judge_.summary(node).marks & bit(kind)) != 0;
  }
  bool marks(NodeId node) { return result_.marks_needed && can_mark(node, result_.kind); }
  bool is_idle(NodeId node) { return passes(node) && !marks(node); }

  // The subschema must pass. Without fusing, it gets a rule of its own, unless this is that rule.
  void include(NodeId node, bool is_only_root = false) {
    if (node == no_node) return;
    node = judge_.summary(node).target;
    if (!included_.set(node) || is_idle(node)) return;
    fuel_.make();
    if (fails(node)) {
      result_.impossible = true;
    } else if (fuel_.fusing() || is_only_root) {
      result_.parts.push_back(node);
    } else {
      result_.clauses.push_back({Op::all_of, {node}, nullptr, node});
    }
  }

  void apply(const Keyword& keyword, NodeId part) {
    const std::span<const Edge> edges = keyword.edges;
    fuel_.look(edges.size());
    if (is_union(keyword.op)) {
      Ids branches(edges.size());
      std::transform(edges.begin(), edges.end(), branches.begin(), std::mem_fn(&Edge::node));
      apply_union(keyword.op, std::move(branches));
    } else if (keyword.op == Op::condition) {
      apply_condition(edges, part);
    } else if (keyword.op == Op::negation) {
      if (!fails(edges[0].node)) result_.clauses.push_back({Op::negation, {edges[0].node}});
    } else if (is_dependency(keyword.op)) {
      for (const Edge& edge : edges) {
        if (result_.kind == Kind::object && !is_idle(edge.node))
          result_.clauses.push_back({keyword.op, {edge.node}, &edge});
      }
    } else {
      for (const Edge& edge : edges) include(edge.node);
    }
  }

  // A branch that must fail changes neither the verdict nor what is evaluated, and if only one is left, it
  // must pass.
  void apply_union(Op op, Ids branches) {
    std::erase_if(branches, [&](NodeId branch) { return fails(branch); });
    const std::size_t passing =
        std::ranges::count_if(branches, [&](NodeId branch) { return passes(branch); });
    const bool is_met = op == Op::any_of && passing > 0;
    if (is_met && std::ranges::none_of(branches, [&](NodeId branch) { return marks(branch); })) return;
    if (branches.empty()) {
      result_.impossible = true;
    } else if (branches.size() == 1 || (is_met && passing == branches.size())) {
      for (const NodeId branch : branches) include(branch);
    } else {
      result_.clauses.push_back({op, std::move(branches)});
    }
  }

  void apply_condition(std::span<const Edge> edges, NodeId part) {
    const auto [condition, then, otherwise] = std::tuple(edges[0].node, edges[1].node, edges[2].node);
    if (fails(condition)) {
      include(otherwise);
    } else if (passes(condition)) {
      include(condition);
      include(then);
    } else if (marks(condition) || !is_idle(then) || !is_idle(otherwise)) {
      result_.clauses.push_back({Op::condition, {condition, then, otherwise}, nullptr, part});
    }
  }

  const Keyword* find_unevaluated(NodeId node, Kind kind) const {
    return analysis_.find_keyword(node,
                                  kind == Kind::object ? Op::unevaluated_properties : Op::unevaluated_items);
  }

  // Whether every child counts as evaluated once the part has passed.
  bool evaluates_all(NodeId part, Kind kind, bool with_its_unevaluated) const {
    return analysis_.find_keyword(part, kind == Kind::object ? Op::additional_properties : Op::items) !=
               nullptr ||
           (with_its_unevaluated && find_unevaluated(part, kind) != nullptr);
  }

  bool can_mark(const Clause& clause, Kind kind) {
    return clause.op != Op::negation && std::any_of(clause.branches.begin(), clause.branches.end(),
                                                    [&](NodeId branch) { return can_mark(branch, kind); });
  }

  // `unevaluated*` sees only what its own part applies in place, so that part is fused again by itself.
  void add_unevaluated(Recipe& recipe, NodeId part, NodeId schema) {
    Conjunction own = fuse(Op::all_of, {&part, 1}, recipe.kind, true);
    bool varies = false;
    for (const NodeId inner : own.parts) {
      if (evaluates_all(inner, recipe.kind, inner != part)) return;
      const Keyword* contains =
          recipe.kind == Kind::array ? analysis_.find_keyword(inner, Op::contains) : nullptr;
      varies = varies || (contains != nullptr && contains->marks_items);
    }
    std::erase_if(own.clauses, [&](const Clause& clause) { return !can_mark(clause, recipe.kind); });

    if (!varies && own.clauses.empty()) {
      recipe.fixed.push_back({schema, std::move(own.parts)});
    } else if (recipe.marking == Marking::none) {
      recipe.marking = Marking::for_itself;
      recipe.unevaluated = schema;
      recipe.marking_parts = std::move(own.parts);
      const std::set<Clause> marking(own.clauses.begin(), own.clauses.end());
      for (Clause& clause : recipe.clauses) clause.marks = marking.contains(clause);
    } else {
      // A rule has one bit set, so a further part that needs one gets a rule of its own.
      recipe.clauses.push_back({Op::all_of, {part}});
    }
  }

  // A tag has been read by the time its case runs, so the case need not check it again.
  std::vector<const Edge*> passed_properties(const Ids& parts) {
    std::vector<const Edge*> passed;
    for (const NodeId part : parts) {
      const Keyword* properties = analysis_.find_keyword(part, Op::properties);
      for (const Edge& edge : properties == nullptr ? std::span<const Edge>() : properties->edges) {
        if (judge_.fact_about(edge.name) != nullptr && judge_.of_property(edge).sure != 0)
          passed.push_back(&edge);
      }
    }
    std::sort(passed.begin(), passed.end(), std::less<>());
    return passed;
  }

  Judge& judge_;
  schema::Analysis& analysis_;
  Fuel& fuel_;
  schema::NodeMemo<bool> included_;
  Conjunction result_;  // of the fusing under way
};

}  // namespace assay::plan
