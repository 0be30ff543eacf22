// A tag for the clauses that are too wide to fuse, or for which fusing is out of fuel.
//
// Fusing once for each value of a tag looks at every branch each time, which is quadratic in the width. Here
// the values are halved again and again, and each half keeps only the branches that it leaves open:
//
//   "oneOf": [cat, cow, dog, hen, ...]       "cat" or "cow": cat, cow -- "cat": the rule of cat
//                                            "dog" or "hen": dog, hen `- "cow": the rule of cow
//
// An `allOf` of conditions goes the same way, where a branch is open unless its `if` fails.
//
// The Dispatch that results takes the place of the clause, as a test beside the schema's other keywords. That
// can cost an object one more loop than fusing would, however wide the schema is.
#include <algorithm>
#include <functional>

#include "plan/builder.h"

namespace assay::plan {
namespace {

constexpr std::size_t fewest_branches = 3;

// The `if` of a subschema that asks nothing of an object unless that `if` passes; otherwise `no_node`.
NodeId lone_if(const schema::Analysis& analysis, NodeId node) {
  NodeId found = no_node;
  for (const Keyword& keyword : analysis.keywords(node)) {
    if (keyword.op == Op::condition && keyword.edges[2].node == no_node) {
      found = keyword.edges[0].node;
    } else if (keyword.op != Op::type || (keyword.kinds & bit(Kind::object)) == 0) {
      return no_node;
    }
  }
  return found;
}

// What must pass for a branch of a union, or of an `allOf` of conditions, to matter.
NodeId gate_of(const schema::Analysis& analysis, Op op, NodeId branch) {
  return is_union(op) ? branch : lone_if(analysis, branch);
}

// That one of the facts is true. They are about listed values.
Fact either(std::span<const Fact> facts) {
  Fact made{.name = facts[0].name, .is_vague = true};
  for (const Fact& fact : facts)
    made.satisfied.insert(made.satisfied.end(), fact.satisfied.begin(), fact.satisfied.end());
  std::sort(made.satisfied.begin(), made.satisfied.end(), std::less<>());
  return made;
}

}  // namespace

void Builder::index_clauses(const Goal& goal, Recipe& recipe) {
  for (Clause& clause : recipe.clauses) {
    const Rule* rule = is_union(clause.op) ? index(goal, clause) : nullptr;
    if (rule != nullptr) clause = {.op = Op::all_of, .marks = clause.marks, .rule = rule};
  }
  // The conditions may turn on several tags, each of which gets an index.
  for (const bool marks : {false, true}) {
    while (true) {
      Clause conditions{.op = Op::all_of, .marks = marks};
      for (const Clause& clause : recipe.clauses) {
        if (clause.marks == marks && clause.holder != no_node && lone_if(analysis, clause.holder) != no_node)
          conditions.branches.push_back(clause.holder);
      }
      std::sort(conditions.branches.begin(), conditions.branches.end());
      const Rule* rule = index(goal, conditions);
      if (rule == nullptr) break;
      std::erase_if(recipe.clauses, [&](const Clause& clause) {
        return clause.marks == marks && std::ranges::binary_search(conditions.branches, clause.holder);
      });
      recipe.clauses.push_back({.op = Op::all_of, .marks = marks, .rule = rule});
    }
  }
}

// Null if no tag tells the branches apart. An `all_of` is left with those that the rule stands for.
const Rule* Builder::index(const Goal& outer, Clause& clause) {
  if (clause.branches.size() < fewest_branches || !fuel.can_spare()) return nullptr;
  Clause gates{Op::any_of};
  for (const NodeId branch : clause.branches) gates.branches.push_back(gate_of(analysis, clause.op, branch));
  judge_.assume(outer.facts);
  Tag tag;
  for (const std::string_view name : tags_by_constants(judge_, {&gates, 1})) {
    Tag other = describe_tag(judge_, clause.branches, name, arena);
    if (other.facts.size() > tag.facts.size()) tag = std::move(other);
  }
  constexpr std::size_t first_listed = Tag::unlisted + 1;
  if (tag.facts.size() < first_listed + 2) return nullptr;

  // A branch that the tag cannot close would be in every case. A union must bear that; a condition stays out.
  constexpr std::size_t most_repeats = 16;  // of a branch among the cases, on average
  Goal goal{{}, Kind::object, clause.marks, clause.op, outer.facts};
  const Ids always = open_under(goal, tag.facts[Tag::unlisted], clause.branches);
  if (clause.branches.size() - always.size() < fewest_branches) return nullptr;
  if (clause.op == Op::all_of) {
    std::erase_if(clause.branches, [&](NodeId branch) { return std::ranges::binary_search(always, branch); });
  } else if (always.size() * tag.facts.size() > most_repeats * clause.branches.size()) {
    return nullptr;
  }

  std::vector<const Rule*> rules;
  sort_out(goal, {&tag.facts[Tag::absent], 1}, clause.branches, rules);
  sort_out(goal, {&tag.facts[Tag::unlisted], 1}, clause.branches, rules);
  sort_out(goal, std::span(tag.facts).subspan(first_listed), clause.branches, rules);
  return lower_dispatch(*this, tag, rules);
}

Ids Builder::open_under(Goal& goal, const Fact& fact, Ids branches) {
  goal.facts.push_back(&fact);
  judge_.assume(goal.facts);
  std::erase_if(branches, [&](NodeId branch) {
    return judge_.truth(gate_of(analysis, goal.op, branch)).fails(bit(Kind::object));
  });
  goal.facts.pop_back();
  return branches;
}

// Adds a rule for each fact. Under these facts, every branch but the `open` ones is closed.
void Builder::sort_out(Goal& goal, std::span<const Fact> facts, Ids open, std::vector<const Rule*>& rules) {
  open = open_under(goal, facts.size() == 1 ? facts[0] : either(facts), std::move(open));
  // One branch with many values has a union of its own, and will get an index of its own.
  constexpr std::size_t many = 16;
  const bool is_nested = open.size() <= 1 && facts.size() > many;
  if (facts.size() > 1 && !is_nested && fuel.can_spare()) {
    sort_out(goal, facts.first(facts.size() / 2), open, rules);
    sort_out(goal, facts.subspan(facts.size() / 2), open, rules);
    return;
  }
  Goal rest = goal;
  rest.roots = open;
  if (facts.size() == 1) rest.facts.push_back(facts.data());
  rules.insert(rules.end(), facts.size(), rule_for(std::move(rest)));
}

}  // namespace assay::plan
