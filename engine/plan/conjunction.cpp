#include "plan/conjunction.h"

namespace assay::plan {

Conjunction Flattener::flatten(std::span<const NodeId> roots, Kind kind, bool tracked) {
  kind_ = bit(kind);
  keep_marks_ = tracked;
  for (const NodeId root : roots) keep_marks_ = keep_marks_ || (summaries_.of(root).reads & kind_) != 0;
  result_ = {};
  result_.marks_needed = keep_marks_;
  included_.forget();
  for (const NodeId root : roots) include(root, fuel_.fusing() || roots.size() == 1);
  for (std::size_t i = 0; i < result_.members.size() && !result_.impossible; ++i) {
    for (const Keyword& keyword : summaries_.keywords(result_.members[i])) {
      if (is_in_place(keyword.op)) apply(keyword);
    }
  }
  std::sort(result_.members.begin(), result_.members.end());
  return std::move(result_);
}

void Flattener::include(NodeId node, bool as_member) {
  if (node == no_node) return;
  node = summaries_.behind_references(node);
  if (!included_.set(node) || is_idle(node)) return;
  fuel_.make();
  if (fails(node)) {
    result_.impossible = true;
  } else if (as_member) {
    result_.members.push_back(node);
  } else {
    result_.clauses.push_back({Op::all_of, nullptr, {node}});
  }
}

void Flattener::apply(const Keyword& keyword) {
  fuel_.look(keyword.edges.size());
  switch (keyword.op) {
    case Op::any_of:
    case Op::one_of: return apply_union(keyword);
    case Op::condition: return apply_condition(keyword);
    case Op::negation:
      if (!fails(keyword.edges[0].node))
        result_.clauses.push_back({Op::negation, nullptr, {keyword.edges[0].node}});
      return;
    case Op::dependent_schemas:
    case Op::property_dependencies:
      for (const Edge& edge : keyword.edges) apply_dependency(keyword.op, edge);
      return;
    default:
      for (const Edge& edge : keyword.edges) include(edge.node);
  }
}

// A branch that must fail changes neither the verdict nor what is evaluated, and if only one is left, it must
// pass. A union with none left has made its member impossible already.
void Flattener::apply_union(const Keyword& keyword) {
  Ids live;
  std::size_t passing = 0;
  bool marking = false;
  for (const Edge& edge : keyword.edges) {
    if (fails(edge.node)) continue;
    live.push_back(edge.node);
    passing += passes(edge.node) ? 1 : 0;
    marking = marking || marks(edge.node);
  }
  const bool is_any = keyword.op == Op::any_of;
  if (is_any && passing > 0 && !marking) return;
  if (live.size() == 1 || (is_any && passing == live.size())) {
    for (const NodeId branch : live) include(branch);
  } else {
    result_.clauses.push_back({keyword.op, nullptr, std::move(live)});
  }
}

void Flattener::apply_condition(const Keyword& keyword) {
  const NodeId condition = keyword.edges[0].node;
  const NodeId then = keyword.edges[1].node;
  const NodeId otherwise = keyword.edges[2].node;
  if (fails(condition)) {
    include(otherwise);
  } else if (passes(condition)) {
    include(condition);
    include(then);
  } else if (marks(condition) || !is_idle(then) || !is_idle(otherwise)) {
    result_.clauses.push_back({Op::condition, nullptr, {condition, then, otherwise}});
  }
}

void Flattener::apply_dependency(Op op, const Edge& edge) {
  if (kind_ != bit(Kind::object) || is_idle(edge.node)) return;
  result_.clauses.push_back({op, &edge, {edge.node}});
}

const Keyword* Flattener::find_keyword(NodeId node, Op op) const {
  for (const Keyword& keyword : summaries_.keywords(node)) {
    if (keyword.op == op) return &keyword;
  }
  return nullptr;
}

const Keyword* Flattener::find_reader(NodeId node, Kind kind) const {
  return find_keyword(node, kind == Kind::object ? Op::unevaluated_properties : Op::unevaluated_items);
}

// Whether every child counts as evaluated once the member has passed.
bool Flattener::evaluates_all(NodeId member, Kind kind, bool with_its_reader) const {
  return find_keyword(member, kind == Kind::object ? Op::additional_properties : Op::items) != nullptr ||
         (with_its_reader && find_reader(member, kind) != nullptr);
}

bool Flattener::marks_any(const Clause& clause, Kind kind) {
  const auto can_mark = [&](NodeId branch) {
    return branch != no_node && (summaries_.of(branch).marks & bit(kind)) != 0;
  };
  return clause.op != Op::negation && std::any_of(clause.branches.begin(), clause.branches.end(), can_mark);
}

// A reader sees only what its own schema applies in place, so that is flattened by itself.
void Flattener::add_reader(Recipe& recipe, NodeId member, NodeId schema) {
  Conjunction own = flatten({&member, 1}, recipe.kind, true);
  bool varies = false;
  for (const NodeId inner : own.members) {
    if (evaluates_all(inner, recipe.kind, inner != member)) return;
    const Keyword* contains = recipe.kind == Kind::array ? find_keyword(inner, Op::contains) : nullptr;
    varies = varies || (contains != nullptr && contains->marks_items);
  }
  std::erase_if(own.clauses, [&](const Clause& clause) { return !marks_any(clause, recipe.kind); });

  if (!varies && own.clauses.empty()) {
    recipe.fixed_readers.push_back({schema, std::move(own.members)});
  } else if (recipe.marking == Marking::none) {
    recipe.marking = Marking::for_itself;
    recipe.unevaluated = schema;
    recipe.marking_members = std::move(own.members);
    fuel_.look(recipe.clauses.size() * own.clauses.size() / 8);
    for (Clause& clause : recipe.clauses) clause.marks = own.has(clause);
  } else {
    // A rule has one bit set, so a further reader that needs one gets a rule of its own.
    recipe.clauses.push_back({Op::all_of, nullptr, {member}});
  }
}

// A tag has been read by the time its case runs, so the case need not check it again.
std::vector<const Edge*> Flattener::passed_properties(const Ids& members) {
  std::vector<const Edge*> passed;
  for (const NodeId member : members) {
    const Keyword* properties = find_keyword(member, Op::properties);
    for (const Edge& edge : properties == nullptr ? std::span<const Edge>() : properties->edges) {
      if (judge_.fact_about(edge.name) != nullptr && judge_.of_property(edge).sure != 0)
        passed.push_back(&edge);
    }
  }
  std::sort(passed.begin(), passed.end(), std::less<>());
  return passed;
}

Recipe Flattener::to_recipe(Conjunction conjunction, Kind kind, bool tracked) {
  Recipe recipe;
  static_cast<Conjunction&>(recipe) = std::move(conjunction);
  recipe.kind = kind;
  if (kind < Kind::array || recipe.impossible) return recipe;
  if (judge_.has_facts()) recipe.passed = passed_properties(recipe.members);

  for (const NodeId member : recipe.members) {
    recipe.marks_all = recipe.marks_all || (tracked && evaluates_all(member, kind, true));
    const Keyword* reader = find_reader(member, kind);
    if (reader != nullptr && !summaries_.keywords(reader->edges[0].node).empty()) {
      add_reader(recipe, member, reader->edges[0].node);
    }
  }
  if (tracked && !recipe.marks_all) {
    recipe.marking = Marking::for_caller;
    recipe.marking_members = recipe.members;
    for (Clause& clause : recipe.clauses) clause.marks = marks_any(clause, kind);
  }
  return recipe;
}

std::vector<std::uint64_t> Recipe::signature() const {
  std::vector<std::uint64_t> words;
  words.reserve(16 + members.size());
  const auto add = [&](auto... parts) { (words.push_back(static_cast<std::uint64_t>(parts)), ...); };
  const auto add_list = [&](const Ids& ids) {
    add(ids.size());
    words.insert(words.end(), ids.begin(), ids.end());
  };
  add(kind, marking, marks_all, unevaluated, clauses.size(), passed.size());
  for (const Edge* edge : passed) add(reinterpret_cast<std::uintptr_t>(edge));
  add_list(members);
  add_list(marking_members);
  for (const Clause& clause : clauses) {
    add(clause.op, reinterpret_cast<std::uintptr_t>(clause.edge), clause.marks);
    add_list(clause.branches);
  }
  for (const Reader& reader : fixed_readers) {
    add(reader.schema);
    add_list(reader.scope);
  }
  return words;
}

}  // namespace assay::plan
