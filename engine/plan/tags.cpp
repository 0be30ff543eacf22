// Finds the tag of an object: the member whose value, or presence, best decides its unions and conditions.
//
//   "oneOf": [{"properties": {"op": {"enum": ["+", "-"]}}}, {"properties": {"op": {"const": "not"}}}]
//
//   The tag is "op". Its facts are: absent, some unlisted value, "+" or "-", and "not".
//
// The subschemas are fused again under each fact, and a Dispatch picks among the rules that result.
#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "plan/builder.h"

namespace assay::plan {
namespace {

// Consequences are `then`, `else` and dependent schemas. They do not help to decide anything.
enum class Consequences : std::uint8_t { skip, follow };

template <class Visit>
void each_keyword_in_place(Judge& judge, std::span<const NodeId> roots, Consequences consequences,
                           Visit visit) {
  judge.analysis.search(roots, [&](const Keyword& keyword, auto follow) {
    judge.fuel.look(1 + keyword.edges.size());
    visit(keyword);
    std::size_t count = is_in_place(keyword.op) ? keyword.edges.size() : 0;
    if (consequences == Consequences::skip && keyword.op == Op::condition) count = 1;
    if (consequences == Consequences::skip && is_dependency(keyword.op)) count = 0;
    for (const Edge& edge : keyword.edges.first(count)) follow(edge.node);
  });
}

// The names that a subschema mentions.
struct Mentions {
  std::vector<std::string_view> required;  // in order
  std::size_t declared = 0;
};

Mentions mentions_in(Judge& judge, NodeId node) {
  Mentions mentions;
  each_keyword_in_place(judge, {&node, 1}, Consequences::skip, [&](const Keyword& keyword) {
    if (keyword.op == Op::properties || keyword.op == Op::pattern_properties)
      mentions.declared += keyword.edges.size();
    if (keyword.op != Op::required) return;
    for (const Edge& edge : keyword.edges) {
      if (judge.fact_about(edge.name) == nullptr) mentions.required.push_back(edge.name);
    }
  });
  std::sort(mentions.required.begin(), mentions.required.end());
  return mentions;
}

// A name whose presence picks between two subschemas, and that the judge has no fact about, as in "a `$ref`
// or the thing itself". Looking for one name is cheaper than the second loop that it saves, but only where
// both sides need a loop, and one has several names or must mark them. The smaller side's name is preferred,
// since it is the one more often absent.
std::optional<std::string_view> tag_by_presence(Judge& judge, const Clause& clause, bool marks_needed) {
  constexpr std::size_t several_names = 4;
  const bool is_pair = is_union(clause.op) && clause.branches.size() == 2;
  if (!is_pair && clause.op != Op::condition) return std::nullopt;
  Mentions smaller = mentions_in(judge, clause.branches[is_pair ? 0 : 1]);
  Mentions larger = mentions_in(judge, clause.branches[is_pair ? 1 : 2]);
  if (smaller.declared > larger.declared) std::swap(smaller, larger);
  if (smaller.declared == 0 || (larger.declared < several_names && !marks_needed)) return std::nullopt;
  if (!is_pair) {
    const Mentions condition = mentions_in(judge, clause.branches[0]);
    return condition.required.size() == 1 ? std::optional(condition.required[0]) : std::nullopt;
  }
  std::vector<std::string_view> telling;
  const auto add_only_in = [&](const auto& own, const auto& other) {
    std::set_difference(own.begin(), own.end(), other.begin(), other.end(), std::back_inserter(telling));
  };
  add_only_in(smaller.required, larger.required);
  add_only_in(larger.required, smaller.required);
  return telling.empty() ? std::nullopt : std::optional(telling[0]);
}

// The `const` and `enum` keywords that the member with this name can meet, in order of address.
std::vector<const Keyword*> find_constants(Judge& judge, std::span<const NodeId> roots,
                                           std::string_view name) {
  Ids schemas;
  each_keyword_in_place(judge, roots, Consequences::follow, [&](const Keyword& keyword) {
    for (const Edge& edge : keyword.edges) {
      if (keyword.op == Op::properties && edge.name == name) schemas.push_back(edge.node);
    }
  });
  std::vector<const Keyword*> keywords;
  each_keyword_in_place(judge, schemas, Consequences::follow, [&](const Keyword& keyword) {
    if (is_constant(keyword.op)) keywords.push_back(&keyword);
  });
  std::sort(keywords.begin(), keywords.end(), std::less<>());
  return keywords;
}

// The few names that the most clauses and branches compare with constants, the most often compared first.
// It leaves out those that the judge has a fact about.
std::vector<std::string_view> tags_by_constants(Judge& judge, std::span<const Clause> clauses) {
  // One mention decides a condition. In a union it takes two to tell branches apart.
  constexpr std::size_t decisive = 2;
  constexpr std::size_t few = 8;
  std::map<std::string_view, std::size_t> weights;
  for (const Clause& clause : clauses) {
    const bool is_condition = clause.op == Op::condition;
    if (!is_union(clause.op) && !is_condition) continue;
    const auto deciding = std::span(clause.branches).first(is_condition ? 1 : clause.branches.size());
    each_keyword_in_place(judge, deciding, Consequences::skip, [&](const Keyword& keyword) {
      if (keyword.op != Op::properties) return;
      for (const Edge& edge : keyword.edges) {
        if (judge.summary(edge.node).has_constants && judge.fact_about(edge.name) == nullptr)
          weights[edge.name] += is_condition ? decisive : 1;
      }
    });
  }
  std::vector<std::string_view> names;
  for (const auto& [name, weight] : weights) {
    if (weight >= decisive) names.push_back(name);
  }
  std::stable_sort(names.begin(), names.end(), [&](auto a, auto b) { return weights[a] > weights[b]; });
  names.resize(std::min(names.size(), few));
  return names;
}

// The facts hold for the roots, and for all that they apply in place.
Tag describe_tag(Builder& builder, std::span<const NodeId> roots, std::string_view name) {
  const std::vector<const Keyword*> keywords = find_constants(builder.judge, roots, name);
  std::vector<Value> listed;
  for (const Keyword* keyword : keywords)
    each_constant(*keyword, [&](Value value) { listed.push_back(value); });
  Tag tag{name, builder.make_set(listed)};

  const auto values = tag.values->values();
  std::vector<std::vector<const Keyword*>> satisfied(values.size());
  for (const Keyword* keyword : keywords) {
    each_constant(*keyword,
                  [&](Value value) { satisfied[builder.number_in(*tag.values, value)].push_back(keyword); });
  }

  tag.facts = {{name, false}, {name, true}};
  tag.fact_of = {Tag::unlisted};
  tag.facts.reserve(values.size() + 1);
  std::map<std::tuple<Kinds, bool, std::vector<const Keyword*>>, std::size_t> known;
  for (std::size_t number = 1; number < values.size(); ++number) {
    const Kinds kinds = schema::kinds_equal_to(values[number]);
    const bool integral = kinds == json::number_kinds && json::is_integer(json::number_of(values[number]));
    const auto [entry, is_new] = known.try_emplace({kinds, integral, satisfied[number]}, tag.facts.size());
    if (is_new) tag.facts.push_back({name, true, kinds, integral, std::move(satisfied[number])});
    tag.fact_of.push_back(entry->second);
  }
  return tag;
}

// There is a rule for each of the tag's facts.
const Rule* lower_dispatch(Builder& builder, const Tag& tag, std::span<const Rule* const> rules) {
  const auto cases = builder.arena.array<const Rule*>(tag.fact_of.size());
  builder.fuel.make(1 + cases.size());
  for (std::size_t number = 0; number < cases.size(); ++number) cases[number] = rules[tag.fact_of[number]];
  std::vector<std::string_view> strings;
  for (const Name& string : tag.values->strings().entries().subspan(1)) strings.push_back(string.text());
  const NameTable<Dispatch::Case> string_cases(strings, builder.arena);
  for (std::size_t number = 0; number <= strings.size(); ++number)
    string_cases.entries()[number].rule = RuleRef(*cases[number]);
  const Rule base{cases.size() == 1 ? Shape::presence : Shape::dispatch, {}, tag.values};
  return builder.arena.keep(Dispatch{base, Name(tag.name), string_cases, cases.data(), rules[Tag::absent]});
}

// What is left of a goal under each fact of a tag.
struct Split {
  struct Case {
    Conjunction conjunction;
    std::size_t undecided;  // how many of the goal's clauses are left as they were
  };
  const Tag* tag = nullptr;
  std::vector<Case> cases = {};
  bool is_useful = false;   // some case that can pass has fewer clauses undecided
  bool is_complete = true;  // none has any
};

Split split(Builder& builder, Goal& goal, const Conjunction& conjunction, std::string_view name) {
  Tag& tag = goal.tags[name];
  if (tag.values == nullptr) tag = describe_tag(builder, goal.roots, name);
  Split made{&tag};
  // Each fact costs a look at every branch. With too many, what an index can take is left to it.
  const auto suits_index = [](const Clause& clause) {
    return is_union(clause.op) || (clause.op == Op::condition && clause.branches[2] == no_node);
  };
  if (tag.facts.size() > builder.fuel.share() && std::ranges::any_of(conjunction.clauses, suits_index))
    return made;

  const std::set<Clause> before(conjunction.clauses.begin(), conjunction.clauses.end());
  for (const Fact& fact : tag.facts) {
    Conjunction left = builder.fuse(goal, &fact);
    const std::size_t undecided =
        std::ranges::count_if(left.clauses, [&](const Clause& clause) { return before.contains(clause); });
    made.is_useful = made.is_useful || (!left.impossible && undecided < conjunction.clauses.size());
    made.is_complete = made.is_complete && (left.impossible || undecided == 0);
    made.cases.push_back({std::move(left), undecided});
  }
  return made;
}

// An index is a tag for the clauses that are too wide to fuse, or for which fusing is out of fuel.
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

Ids open_under(Builder& builder, const Goal& goal, const Fact& fact, Ids branches) {
  builder.judge.assume(goal.facts, &fact);
  std::erase_if(branches, [&](NodeId branch) {
    return builder.judge.truth(gate_of(builder.analysis, goal.op, branch)).fails(bit(Kind::object));
  });
  return branches;
}

// Adds a rule for each fact. Under these facts, every branch but the `open` ones is closed.
void sort_out(Builder& builder, const Goal& goal, std::span<const Fact> facts, Ids open,
              std::vector<const Rule*>& rules) {
  open = open_under(builder, goal, facts.size() == 1 ? facts[0] : either(facts), std::move(open));
  // One branch with many values has a union of its own, and will get an index of its own.
  constexpr std::size_t many = 16;
  const bool is_nested = open.size() <= 1 && facts.size() > many;
  if (facts.size() > 1 && !is_nested && builder.fuel.can_spare()) {
    sort_out(builder, goal, facts.first(facts.size() / 2), open, rules);
    sort_out(builder, goal, facts.subspan(facts.size() / 2), open, rules);
    return;
  }
  Goal rest = goal;
  rest.roots = open;
  if (facts.size() == 1) rest.facts.push_back(facts.data());
  rules.insert(rules.end(), facts.size(), builder.rule_for(std::move(rest)));
}

// Null if no tag tells the branches apart. An `all_of` is left with those that the rule stands for.
const Rule* make_index(Builder& builder, const Goal& outer, Clause& clause) {
  if (clause.branches.size() < fewest_branches || !builder.fuel.can_spare()) return nullptr;
  Clause gates{Op::any_of};
  for (const NodeId branch : clause.branches)
    gates.branches.push_back(gate_of(builder.analysis, clause.op, branch));
  builder.judge.assume(outer.facts);
  Tag tag;
  for (const std::string_view name : tags_by_constants(builder.judge, {&gates, 1})) {
    Tag other = describe_tag(builder, clause.branches, name);
    if (other.facts.size() > tag.facts.size()) tag = std::move(other);
  }
  constexpr std::size_t first_listed = Tag::unlisted + 1;
  if (tag.facts.size() < first_listed + 2) return nullptr;

  // A branch that the tag cannot close would be in every case. A union must bear that; a condition stays out.
  constexpr std::size_t most_repeats = 16;  // of a branch among the cases, on average
  const Goal goal{{}, Kind::object, clause.marks, clause.op, outer.facts};
  const Ids always = open_under(builder, goal, tag.facts[Tag::unlisted], clause.branches);
  if (clause.branches.size() - always.size() < fewest_branches) return nullptr;
  if (clause.op == Op::all_of) {
    std::erase_if(clause.branches, [&](NodeId branch) { return std::ranges::binary_search(always, branch); });
  } else if (always.size() * tag.facts.size() > most_repeats * clause.branches.size()) {
    return nullptr;
  }

  std::vector<const Rule*> rules;
  sort_out(builder, goal, {&tag.facts[Tag::absent], 1}, clause.branches, rules);
  sort_out(builder, goal, {&tag.facts[Tag::unlisted], 1}, clause.branches, rules);
  sort_out(builder, goal, std::span(tag.facts).subspan(first_listed), clause.branches, rules);
  return lower_dispatch(builder, tag, rules);
}

}  // namespace

// Null if no tag decides anything. A tag's value comes before another's presence, unless only that decides
// all.
const Rule* dispatch(Builder& builder, Goal& goal, const Conjunction& conjunction, std::size_t room) {
  builder.judge.assume(goal.facts);
  const std::vector<std::string_view> names = tags_by_constants(builder.judge, conjunction.clauses);
  Split best = names.empty() ? Split() : split(builder, goal, conjunction, names[0]);
  if (!best.is_useful || !best.is_complete) {
    builder.judge.assume(goal.facts);
    std::optional<std::string_view> name;
    for (const Clause& clause : conjunction.clauses) {
      if (!name) name = tag_by_presence(builder.judge, clause, conjunction.marks_needed);
    }
    Split other = name ? split(builder, goal, conjunction, *name) : Split();
    if (other.is_useful && (other.is_complete || !best.is_useful)) best = std::move(other);
  }
  if (!best.is_useful) return nullptr;

  std::vector<const Rule*> rules;
  for (auto& [left, undecided] : best.cases) {
    goal.facts.push_back(&best.tag->facts[rules.size()]);
    rules.push_back(builder.decide(goal, std::move(left), undecided > 0 ? room / best.cases.size() : room));
    goal.facts.pop_back();
  }
  return lower_dispatch(builder, *best.tag, rules);
}

void index_clauses(Builder& builder, const Goal& goal, Recipe& recipe) {
  for (Clause& clause : recipe.clauses) {
    const Rule* rule = is_union(clause.op) ? make_index(builder, goal, clause) : nullptr;
    if (rule != nullptr) clause = {.op = Op::all_of, .marks = clause.marks, .rule = rule};
  }
  // The conditions may turn on several tags, each of which gets an index.
  for (const bool marks : {false, true}) {
    while (true) {
      Clause conditions{.op = Op::all_of, .marks = marks};
      for (const Clause& clause : recipe.clauses) {
        if (clause.marks == marks && clause.holder != no_node &&
            lone_if(builder.analysis, clause.holder) != no_node)
          conditions.branches.push_back(clause.holder);
      }
      std::sort(conditions.branches.begin(), conditions.branches.end());
      const Rule* rule = make_index(builder, goal, conditions);
      if (rule == nullptr) break;
      std::erase_if(recipe.clauses, [&](const Clause& clause) {
        return clause.marks == marks && std::ranges::binary_search(conditions.branches, clause.holder);
      });
      recipe.clauses.push_back({.op = Op::all_of, .marks = marks, .rule = rule});
    }
  }
}

}  // namespace assay::plan
