#include "authoring/constraints.h"

#include <algorithm>

namespace assay::authoring {
namespace {

// Says whether it was new.
template <class T>
bool insert_sorted(std::vector<T>& sorted, T element, Budget& budget) {
  budget.spend(4 + sorted.size() / 64);
  const auto at = std::ranges::lower_bound(sorted, element);
  if (at != sorted.end() && *at == element) return false;
  sorted.insert(at, element);
  return true;
}

}  // namespace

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

void Constraints::narrow(Kinds allowed) {
  if ((kinds_ & ~allowed) == 0) return;
  kinds_ &= allowed;
  settle();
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
  } else {
    rules_.push_back(rule);
    if (keyword.op == Op::type || keyword.op == Op::never) kinds_ &= model_->truth(keyword).may;
    if (keyword.op != Op::required) return;
    for (const Edge& edge : keyword.edges) add_name(edge.name);
  }
}

void Constraints::add_failing(NodeId node) {
  if (!insert_sorted(failed_shapes_, model_->shape(node), model_->budget())) return;
  failing_.push_back(node);
  kinds_ &= passes(node) && waived_ == nullptr ? 0 : ~model_->truth(node).sure;
}

void Constraints::add_name(std::string_view name) { insert_sorted(present_, name, model_->budget()); }

void Constraints::settle() {
  while (kinds_ != 0 && (settle_conditions() || settle_dependencies())) {
  }
}

// Where `if` is known, `then` or `else` applies. These say whether they have learnt anything.
bool Constraints::settle_conditions() {
  const std::size_t before = passing_.size();
  model_->budget().spend(1 + 2 * choices_.size());
  for (std::size_t i = choices_.size(); i-- > 0;) {
    const Keyword& keyword = *choices_[i].keyword;
    if (keyword.op != Op::condition) continue;
    const NodeId test = keyword.edges[0].node;
    const bool holds = passes(test) || model_->truth(test).passes(kinds_);
    if (!holds && !fails(test) && !model_->truth(test).fails(kinds_)) continue;
    choices_.erase(choices_.begin() + static_cast<std::ptrdiff_t>(i));
    add_passing(keyword.edges[holds ? 1 : 2].node);
  }
  return passing_.size() != before;
}

bool Constraints::settle_dependencies() {
  const std::size_t before = passing_.size() + present_.size();
  for (std::size_t i = 0; i < rules_.size(); ++i) {  // NOLINT(modernize-loop-convert): the list grows
    const Keyword& keyword = *rules_[i].keyword;
    if (keyword.op != Op::dependent_required && keyword.op != Op::dependent_schemas) continue;
    model_->budget().spend(2 * keyword.edges.size());
    for (const Edge& edge : keyword.edges) {
      if (!is_present(edge.name)) continue;
      if (keyword.op == Op::dependent_required) add_name(edge.second_name);
      if (keyword.op == Op::dependent_schemas && kinds_ == bit(Kind::object)) add_passing(edge.node);
    }
  }
  return passing_.size() + present_.size() != before;
}

Range Constraints::counts(Op least, Op most) const {
  Range counts;
  for (const Rule& rule : rules_) {
    if (rule.keyword->op == least) counts.min = std::max(counts.min, rule.keyword->count);
    if (rule.keyword->op == most) counts.max = std::min(counts.max, rule.keyword->count);
  }
  return counts;
}

StringQuery Constraints::strings() const {
  const Range length = counts(Op::min_length, Op::max_length);
  StringQuery query{.min_length = length.min, .max_length = length.max};
  for (const Rule& rule : rules_) {
    if (rule.keyword->op == Op::pattern) query.matching.push_back(rule.keyword->edges[0].pattern);
  }
  return query;
}

const Keyword* Constraints::listed() const {
  const Keyword* shortest = nullptr;
  for (const Rule& rule : rules_) {
    if (rule.keyword->op == Op::constant) return rule.keyword;
    if (rule.keyword->op != Op::enumeration) continue;
    if (shortest == nullptr || rule.keyword->value.size() < shortest->value.size()) shortest = rule.keyword;
  }
  return shortest;
}

std::vector<std::string_view> Constraints::declared() const {
  std::vector<std::string_view> names;
  for (const Rule& rule : rules_) {
    if (rule.keyword->op != Op::properties) continue;
    for (const Edge& edge : rule.keyword->edges) names.push_back(edge.name);
  }
  model_->budget().spend(1 + names.size());
  return names;
}

std::vector<NodeId> Constraints::for_member(std::string_view name) const {
  std::vector<NodeId> nodes;
  model_->budget().spend(4 + rules_.size());
  for (const Rule& rule : rules_) {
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
  return nodes;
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
  for (const Rule& rule : rules_) {
    if (rule.keyword->op == Op::property_names) nodes.push_back(rule.keyword->edges[0].node);
  }
  return nodes;
}

bool Constraints::may_be_evaluated(Rule unevaluated, std::string_view name) const {
  bool may = false;
  each_evaluator(unevaluated, [&](Rule rule) {
    const Op op = rule.keyword->op;
    may = may || op == Op::additional_properties || op == Op::unevaluated_properties ||
          ((op == Op::properties || op == Op::pattern_properties) && model_->names(rule.node, name));
  });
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
