#include "plan/truth.h"

#include <algorithm>

namespace assay::plan {
namespace {

constexpr Kinds array_kind = bit(Kind::array);
constexpr Kinds object_kind = bit(Kind::object);

Truth of_constants(const Keyword& keyword) {
  Kinds listed = 0;
  each_constant(keyword, [&](Value value) { listed |= kinds_equal_to(value); });
  // Each of these kinds has one value only.
  return Truth::masks(listed, listed & (bit(Kind::null) | json::boolean_kinds));
}

Kinds marked_by(const Keyword& keyword) {
  switch (keyword.op) {
    case Op::contains: return keyword.marks_items ? array_kind : 0;
    case Op::prefix_items:
    case Op::items:
    case Op::unevaluated_items: return array_kind;
    case Op::properties:
    case Op::pattern_properties:
    case Op::additional_properties:
    case Op::unevaluated_properties: return object_kind;
    default: return 0;
  }
}

}  // namespace

Truth Summaries::of_leaf(const Keyword& keyword) const {
  const auto depends_unless_empty = [&](Kinds kinds) {
    const auto is_empty = [&](const Edge& edge) { return nodes_[edge.node].keywords.empty(); };
    return Truth::depends_for(std::all_of(keyword.edges.begin(), keyword.edges.end(), is_empty) ? 0 : kinds);
  };
  switch (keyword.op) {
    case Op::never: return Truth::of(false);
    case Op::type: {
      const Kinds to_check = keyword.integers == json::Integers::not_required ? 0 : bit(Kind::real);
      return Truth::masks(keyword.kinds, keyword.kinds & ~to_check);
    }
    case Op::minimum:
    case Op::exclusive_minimum:
    case Op::maximum:
    case Op::exclusive_maximum:
    case Op::multiple_of: return Truth::depends_for(json::number_kinds);
    case Op::min_length:
    case Op::max_length:
    case Op::pattern:
    case Op::format: return Truth::depends_for(bit(Kind::string));
    case Op::min_items:
    case Op::max_items:
    case Op::unique_items:
    case Op::contains: return Truth::depends_for(array_kind);
    case Op::min_properties:
    case Op::max_properties:
    case Op::required:
    case Op::dependent_required: return Truth::depends_for(object_kind);
    case Op::prefix_items:
    case Op::items:
    case Op::unevaluated_items: return depends_unless_empty(array_kind);
    case Op::properties:
    case Op::pattern_properties:
    case Op::additional_properties:
    case Op::property_names:
    case Op::unevaluated_properties: return depends_unless_empty(object_kind);
    default: return Truth::depends_for(json::all_kinds);
  }
}

Truth Summaries::of_in_place(const Keyword& keyword, Summary& summary) {
  for (const Edge& edge : keyword.edges) {
    if (edge.node == no_node) continue;
    const Summary& inner = of(edge.node);
    summary.constants = summary.constants || inner.constants;
    // Nothing under `not` counts as evaluated, so its `unevaluated*` is its own affair too.
    if (keyword.op == Op::negation) continue;
    summary.marks |= inner.marks;
    summary.reads |= inner.reads;
  }
  return combine(keyword, json::all_kinds, [&](NodeId node) { return of(node).truth; });
}

void Summaries::summarise(NodeId node) {
  Entry& entry = entries_[node];
  if (entry.state == State::open) throw Unplannable{};
  entry.state = State::open;
  budget_.spend();
  Summary& summary = entry.summary;
  const auto own = keywords(node);
  for (const Keyword& keyword : own) {
    if (is_in_place(keyword.op)) {
      summary.truth = summary.truth & of_in_place(keyword, summary);
    } else if (is_constant(keyword.op)) {
      summary.truth = summary.truth & of_constants(keyword);
      summary.constants = true;
    } else {
      summary.truth = summary.truth & of_leaf(keyword);
      summary.marks |= marked_by(keyword);
      if (keyword.op >= Op::unevaluated_items) summary.reads |= marked_by(keyword);
    }
  }
  const bool only_refers =
      own.size() == 1 && (own[0].op == Op::ref || own[0].op == Op::all_of) && own[0].edges.size() == 1;
  entry.target = only_refers ? entries_[own[0].edges[0].node].target : node;
  entry.state = State::done;
}

}  // namespace assay::plan
