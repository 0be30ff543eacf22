#include "authoring/constraints.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "json/number.h"
#include "json/tape.h"

namespace assay::authoring {
namespace {

constexpr std::size_t long_sorted_list = 1024;

// Says whether it was new.
template <class T>
bool insert_sorted(std::vector<T>& sorted, T element, Budget& budget) {
  const auto at = std::ranges::lower_bound(sorted, element);
  const auto to_move = static_cast<std::size_t>(sorted.end() - at);
  budget.spend(4 + std::max(to_move, std::min(sorted.size(), long_sorted_list)) / 64);
  if (at != sorted.end() && *at == element) return false;
  sorted.insert(at, element);
  return true;
}

bool is_least_count(Op op) { return op == Op::min_length || op == Op::min_items || op == Op::min_properties; }
bool is_most_count(Op op) { return op == Op::max_length || op == Op::max_items || op == Op::max_properties; }

// For two bounds or counts with one Op.
bool is_tighter(const Keyword& a, const Keyword& b) {
  if (!is_bound(a.op)) return is_least_count(a.op) ? a.count > b.count : a.count < b.count;
  const std::strong_ordering order = json::compare(json::number_of(a.value), json::number_of(b.value));
  return a.op == Op::minimum || a.op == Op::exclusive_minimum ? std::is_gt(order) : std::is_lt(order);
}

}  // namespace

// The positions of the rules that can apply to a member, among the first so many.
struct Constraints::MemberIndex {
  std::size_t rule_count = 0;
  std::unordered_map<std::string_view, std::vector<std::size_t>, KeyHash> declaring;
  std::vector<std::size_t> for_any_name;
};

// The members that may have been evaluated before an `unevaluatedProperties` is applied.
struct Constraints::Evaluators {
  NameSet names;
  bool take_all = false;
};

Constraints::Constraints(Model& model, std::span<const NodeId> passed, const Keyword* waived)
    : model_(&model), waived_(waived) {
  for (const NodeId node : passed) add_passing(node);
  settle();
}

void Constraints::pass(NodeId node) {
  add_passing(node);
  settle();
}

void Constraints::fail(NodeId node) {
  add_failing(node);
  settle();
}

void Constraints::require(std::string_view name) {
  kinds_ &= bit(Kind::object);
  add_name(name);
  settle();
}

void Constraints::require_all_but(const Keyword& required, std::size_t edge) {
  // Settling reads long lists, so it waits for the last of many names.
  const bool is_long = required.edges.size() > short_list;
  for (const Edge& other : required.edges) {
    if (&other != &required.edges[edge]) is_long ? add_name(other.name) : require(other.name);
  }
  if (!is_long) return;
  kinds_ &= bit(Kind::object);
  settle();
}

void Constraints::narrow(Kinds allowed) {
  if ((kinds_ & ~allowed) == 0) return;
  kinds_ &= allowed;
  settle();
}

const Constraints& Constraints::narrowed(Kinds allowed) const {
  if ((kinds_ & ~allowed) == 0) return *this;
  std::shared_ptr<const Constraints>& made = narrowed_[allowed];
  if (!made) made = std::make_shared<Constraints>(with(&Constraints::narrow, allowed));
  return *made;
}

void Constraints::choose(std::size_t choice, std::size_t which_case) {
  const Keyword& keyword = *choices_[choice].keyword;
  if (keyword.op == Op::condition) {
    which_case == 0 ? add_passing(keyword.edges[0].node) : add_failing(keyword.edges[0].node);
  } else {
    choices_.erase(choices_.begin() + static_cast<std::ptrdiff_t>(choice));
    add_passing(keyword.edges[which_case].node);
    for (std::size_t other = 0; keyword.op == Op::one_of && other < keyword.edges.size(); ++other) {
      if (other != which_case) add_failing(keyword.edges[other].node);
    }
  }
  settle();
}

void Constraints::take_branch(std::size_t choice, std::size_t branch) {
  const NodeId node = choices_[choice].keyword->edges[branch].node;
  choices_.erase(choices_.begin() + static_cast<std::ptrdiff_t>(choice));
  pass(node);
}

bool Constraints::passes(NodeId node) const {
  return std::ranges::binary_search(passed_shapes_, model_->shape(node));
}

bool Constraints::fails(NodeId node) const {
  return std::ranges::binary_search(failed_shapes_, model_->shape(node));
}

bool Constraints::is_present(std::string_view name) const {
  return std::ranges::binary_search(present_, name);
}

void Constraints::add_passing(NodeId node) {
  if (node == no_node || !insert_sorted(passed_shapes_, model_->shape(node), model_->budget())) return;
  // The rules are read from the end of a chain of references, which has the same shape.
  node = model_->target(node);
  passing_.push_back(node);
  // A subschema's truth counts the waived keyword in.
  if (waived_ == nullptr) kinds_ &= fails(node) ? 0 : model_->truth(node).may;
  for (const Keyword& keyword : model_->keywords(node)) {
    if (&keyword != waived_) add_rule({node, &keyword});
  }
}

void Constraints::add_rule(Rule rule) {
  const Keyword& keyword = *rule.keyword;
  if (keyword.op == Op::ref || keyword.op == Op::all_of) {
    for (const Edge& edge : keyword.edges) add_passing(edge.node);
  } else if (keyword.op == Op::negation) {
    add_failing(keyword.edges[0].node);
  } else if (schema::is_union(keyword.op) || keyword.op == Op::condition) {
    choices_.push_back(rule);
    if (keyword.op == Op::condition) ++conditions_;
  } else {
    rules_.push_back(rule);
    ops_ |= walk::Observer::bit(keyword.op);
    tighten(keyword);
    if (keyword.op == Op::properties) declarations_ += keyword.edges.size();
    if (keyword.op == Op::dependent_required || keyword.op == Op::dependent_schemas)
      dependencies_.push_back(&keyword);
    if (keyword.op == Op::type || keyword.op == Op::never) kinds_ &= model_->truth(keyword).may;
    if (keyword.op != Op::required) return;
    for (const Edge& edge : keyword.edges) add_name(edge.name);
  }
}

void Constraints::tighten(const Keyword& keyword) {
  const Op op = keyword.op;
  if (schema::is_constant(op)) {
    const auto length = [](const Keyword& list) {
      return list.op == Op::constant ? 0 : 1 + list.value.size();
    };
    if (listed_ == nullptr || length(keyword) < length(*listed_)) listed_ = &keyword;
  } else if (is_bound(op) || is_least_count(op) || is_most_count(op)) {
    std::vector<const Keyword*>& tightest = is_bound(op) ? bounds_ : counts_;
    const auto same = std::ranges::find(tightest, op, &Keyword::op);
    if (same == tightest.end()) {
      tightest.push_back(&keyword);
    } else if (is_tighter(keyword, **same)) {
      *same = &keyword;
    }
  }
}

void Constraints::add_failing(NodeId node) {
  if (!insert_sorted(failed_shapes_, model_->shape(node), model_->budget())) return;
  failing_.push_back(node);
  evaluators_.clear();
  kinds_ &= passes(node) && waived_ == nullptr ? 0 : ~model_->truth(node).sure;
}

void Constraints::add_name(std::string_view name) {
  if (present_.size() < long_sorted_list) {
    insert_sorted(present_, name, model_->budget());
  } else {
    model_->budget().spend(20);
    if (!is_present(name)) unsorted_names_.push_back(name);
  }
}

void Constraints::sort_in_names() {
  if (unsorted_names_.empty()) return;
  model_->spend_on_list(present_.size());
  std::ranges::sort(unsorted_names_);
  const auto last = std::unique(unsorted_names_.begin(), unsorted_names_.end());
  const auto added = present_.insert(present_.end(), unsorted_names_.begin(), last);
  std::ranges::inplace_merge(present_, added);
  unsorted_names_.clear();
}

// Every change ends here.
void Constraints::settle() {
  narrowed_.clear();
  do {
    sort_in_names();
  } while (kinds_ != 0 && (settle_conditions() || settle_dependencies()));
}

// Where `if` is known, `then` or `else` applies. These say whether they have learnt anything.
bool Constraints::settle_conditions() {
  const std::size_t before = passing_.size();
  model_->budget().spend(1 + 2 * (conditions_ > 0 ? choices_.size() : std::min(choices_.size(), short_list)));
  for (std::size_t i = choices_.size(); conditions_ > 0 && i-- > 0;) {
    const Keyword& keyword = *choices_[i].keyword;
    if (keyword.op != Op::condition) continue;
    const NodeId test = keyword.edges[0].node;
    const bool holds = passes(test) || model_->truth(test).passes(kinds_);
    if (!holds && !fails(test) && !model_->truth(test).fails(kinds_)) continue;
    choices_.erase(choices_.begin() + static_cast<std::ptrdiff_t>(i));
    --conditions_;
    add_passing(keyword.edges[holds ? 1 : 2].node);
  }
  return passing_.size() != before;
}

bool Constraints::settle_dependencies() {
  const std::size_t before = passing_.size() + present_.size();
  for (std::size_t i = 0; i < dependencies_.size(); ++i) {  // NOLINT(modernize-loop-convert): the list grows
    const Keyword& keyword = *dependencies_[i];
    model_->budget().spend(2 * keyword.edges.size());
    if (keyword.op == Op::dependent_required && keyword.edges.size() > short_list) {
      add_dependents(keyword);
      continue;
    }
    for (const Edge& edge : keyword.edges) {
      if (!is_present(edge.name)) continue;
      if (keyword.op == Op::dependent_required) add_name(edge.second_name);
      if (keyword.op == Op::dependent_schemas && kinds_ == bit(Kind::object)) add_passing(edge.node);
    }
  }
  sort_in_names();
  return passing_.size() + present_.size() != before;
}

// It follows each chain of names to its end, which would otherwise take a pass for each link.
void Constraints::add_dependents(const Keyword& dependent_required) {
  std::vector<std::string_view> to_follow = present_;
  std::unordered_set<std::string_view, KeyHash> added;
  while (!to_follow.empty()) {
    const std::span<const std::string_view> names = model_->dependents(dependent_required, to_follow.back());
    to_follow.pop_back();
    model_->budget().spend(8 + 20 * names.size());
    for (const std::string_view name : names) {
      if (is_present(name) || !added.insert(name).second) continue;
      add_name(name);
      to_follow.push_back(name);
    }
  }
}

std::vector<Rule> Constraints::rules_with(Op op) const {
  std::vector<Rule> some;
  if (!has(op)) return some;
  model_->spend_on_list(rules_.size());
  for (const Rule& rule : rules_) {
    if (rule.keyword->op == op) some.push_back(rule);
  }
  return some;
}

Range Constraints::counts(Op least, Op most) const {
  Range counts;
  for (const Keyword* keyword : counts_) {
    if (keyword->op == least) counts.min = keyword->count;
    if (keyword->op == most) counts.max = keyword->count;
  }
  return counts;
}

StringQuery Constraints::strings() const {
  const Range length = counts(Op::min_length, Op::max_length);
  StringQuery query{.min_length = length.min, .max_length = length.max};
  for (const Rule& rule : rules_with(Op::pattern)) query.matching.push_back(rule.keyword->edges[0].pattern);
  return query;
}

std::vector<std::string_view> Constraints::declared() const {
  std::vector<std::string_view> names;
  for (const Rule& rule : rules_with(Op::properties)) {
    for (const Edge& edge : rule.keyword->edges) names.push_back(edge.name);
  }
  model_->budget().spend(1 + names.size());
  return names;
}

std::vector<NodeId> Constraints::for_member(std::string_view name) const {
  std::vector<NodeId> nodes;
  if (rules_.size() > short_list && rules_read_ > 4 * (rules_.size() + declarations_)) index_members();
  std::size_t first_unindexed = 0;
  if (members_) {
    first_unindexed = members_->rule_count;
    std::vector<std::size_t> positions = members_->for_any_name;
    if (const auto some = members_->declaring.find(name); some != members_->declaring.end())
      std::ranges::inplace_merge(positions,
                                 positions.insert(positions.end(), some->second.begin(), some->second.end()));
    model_->budget().spend(8 + positions.size());
    for (const std::size_t position : positions) add_for_member(rules_[position], name, nodes);
  }
  model_->budget().spend(4 + rules_.size() - first_unindexed);
  rules_read_ += rules_.size() - first_unindexed;
  for (const Rule& rule : std::span(rules_).subspan(first_unindexed)) add_for_member(rule, name, nodes);
  return nodes;
}

void Constraints::add_for_member(Rule rule, std::string_view name, std::vector<NodeId>& nodes) const {
  const Op op = rule.keyword->op;
  if (op == Op::properties) {
    if (const NodeId node = model_->property(rule, name); node != no_node) nodes.push_back(node);
  } else if (op == Op::pattern_properties) {
    for (const Edge& edge : rule.keyword->edges) {
      model_->budget().spend(2);
      if (edge.pattern->matches(name, model_->budget())) nodes.push_back(edge.node);
    }
  } else if ((op == Op::additional_properties && !model_->names(rule.node, name)) ||
             (op == Op::unevaluated_properties && !may_be_evaluated(rule, name))) {
    nodes.push_back(rule.keyword->edges[0].node);
  }
}

// Rules are only ever added, so an index stays right for those that it has seen.
void Constraints::index_members() const {
  model_->budget().spend(rules_.size() + 20 * declarations_);
  MemberIndex index;
  index.rule_count = rules_.size();
  for (std::size_t position = 0; position < rules_.size(); ++position) {
    const Keyword& keyword = *rules_[position].keyword;
    if (keyword.op == Op::pattern_properties || is_remainder(keyword.op))
      index.for_any_name.push_back(position);
    if (keyword.op != Op::properties) continue;
    for (const Edge& edge : keyword.edges) index.declaring[edge.name].push_back(position);
  }
  members_ = std::make_shared<MemberIndex>(std::move(index));
  rules_read_ = 0;
}

std::vector<NodeId> Constraints::for_item(std::size_t index) const {
  std::vector<NodeId> nodes;
  model_->budget().spend(4 + rules_.size());
  for (const Rule& rule : rules_) {
    const Keyword& keyword = *rule.keyword;
    if (keyword.op == Op::prefix_items && index < keyword.edges.size()) {
      nodes.push_back(keyword.edges[index].node);
    } else if ((keyword.op == Op::items && index >= keyword.count) ||
               (keyword.op == Op::unevaluated_items && !may_be_evaluated(rule, index))) {
      nodes.push_back(keyword.edges[0].node);
    }
  }
  return nodes;
}

std::vector<NodeId> Constraints::for_names() const {
  std::vector<NodeId> nodes;
  for (const Rule& rule : rules_with(Op::property_names)) nodes.push_back(rule.keyword->edges[0].node);
  return nodes;
}

bool Constraints::may_be_evaluated(Rule unevaluated, std::string_view name) const {
  if (const auto known = evaluators_.find(unevaluated.keyword); known != evaluators_.end())
    return known->second->take_all || known->second->names.has(name);
  bool may = false;
  std::size_t rule_count = 0;
  each_evaluator(unevaluated, [&](Rule rule) {
    const Op op = rule.keyword->op;
    ++rule_count;
    may = may || is_remainder(op) ||
          ((op == Op::properties || op == Op::pattern_properties) && model_->names(rule.node, name));
  });
  if (rule_count <= short_list) return may;
  Evaluators all{NameSet(*model_)};
  each_evaluator(unevaluated, [&](Rule rule) {
    all.take_all = all.take_all || is_remainder(rule.keyword->op);
    all.names.add(rule);
  });
  evaluators_[unevaluated.keyword] = std::make_shared<Evaluators>(std::move(all));
  return may;
}

bool Constraints::may_be_evaluated(Rule unevaluated, std::size_t index) const {
  bool may = false;
  each_evaluator(unevaluated, [&](Rule rule) {
    const Keyword& keyword = *rule.keyword;
    may = may || keyword.op == Op::items || keyword.op == Op::unevaluated_items || keyword.marks_items ||
          (keyword.op == Op::prefix_items && index < keyword.edges.size());
  });
  return may;
}

}  // namespace assay::authoring
