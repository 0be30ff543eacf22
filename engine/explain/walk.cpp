// Applying one subschema to one instance.
#include "explain/walk.h"

namespace assay::explain {
namespace {

using json::Kind;
using schema::Op;

bool reads_evaluated(const schema::Node& node, Kind kind) {
  if (node.keywords.empty() || (kind != Kind::array && kind != Kind::object)) return false;
  const Op last = node.keywords.back().op;
  return last == Op::unevaluated_items || last == Op::unevaluated_properties;
}

}  // namespace

Walk::Walk(const schema::Graph& graph)
    : graph_(graph),
      lookup_(graph),
      scopes_(graph),
      memo_(graph),
      advisor_(graph),
      entered_(graph.nodes.size()) {}

bool Walk::run(Value document, Mode mode, Trace& trace, Budget& budget, Guide* guide) {
  budget_ = &budget;
  guide_ = guide;
  trace_ = &trace;
  if (mode != Mode::verdict) trace.start(mode, budget.limits());
  lookup_.forget_document();
  scopes_.clear();
  memo_.clear();
  advisor_.trim();
  applied_.clear();

  const Instance root{document, json::kind_of(document), 0, {}};
  Frame frame{nullptr, graph_.entry, root, Scopes::empty, mode, false};
  return evaluate(frame);
}

bool Walk::evaluate(Frame& frame) {
  const std::uint64_t start = memo_.clock(*budget_);
  budget_->spend(2);
  const schema::Node& node = graph_.nodes[frame.node];
  if (graph_.anchor_count != 0 &&
      (frame.parent == nullptr || graph_.nodes[frame.parent->node].resource != node.resource)) {
    frame.scope = scopes_.enter(frame.scope, node.resource, *budget_);
  }
  frame.tracked = frame.tracked || reads_evaluated(node, frame.instance.kind);
  if (trace_->truncated()) frame.mode = Mode::verdict;

  if (const Memo::Result* known = memo_.find(frame)) {
    frame.evaluated = known->evaluated;
    if (!known->valid) fault_ = known->fault;
    return known->valid;
  }

  const bool valid = evaluate_keywords(frame);

  if (const std::uint64_t steps = memo_.clock(*budget_) - start; Memo::worth_keeping(frame, steps)) {
    memo_.keep(frame, steps, {valid, fault_, frame.evaluated});
  }
  return valid;
}

inline bool Walk::evaluate_keywords(Frame& frame) {
  const bool annotates = frame.annotates();
  if (annotates) record_notes(frame);
  bool valid = true;
  for (const Keyword& keyword : graph_.nodes[frame.node].keywords) {
    budget_->spend();
    frame.keyword = &keyword;
    frame.keyword_unit = no_unit;
    const std::size_t first_applied = annotates ? applied_.size() : 0;
    // What is wrong already, a misspelt tag for one, may be why a condition left members unevaluated.
    if (!valid && frame.mode == Mode::errors && keyword.op == Op::unevaluated_properties &&
        frame.instance.kind == Kind::object) {
      advisor_.excuse_declared(frame, members_of(frame), *budget_);
    }
    const bool passed = evaluate_keyword(frame, keyword);
    if (annotates) record_result(frame, passed, first_applied);
    if (passed) continue;
    if (frame.stops_early()) return false;
    valid = false;
    if (trace_->truncated()) break;
  }
  if (annotates) trace_->set_valid(frame.unit, valid);
  return valid;
}

// A keyword passes any instance that is not of the type it speaks of.
inline bool Walk::evaluate_keyword(Frame& frame, const Keyword& keyword) {
  const Kind kind = frame.instance.kind;
  switch (keyword.op) {
    case Op::never: return refuse(frame);
    case Op::type:
    case Op::constant:
    case Op::enumeration:
    case Op::custom: return check_any(frame, keyword);
    case Op::minimum:
    case Op::exclusive_minimum:
    case Op::maximum:
    case Op::exclusive_maximum:
    case Op::multiple_of:
      return (kind != Kind::integer && kind != Kind::real) || check_number(frame, keyword);
    case Op::min_length:
    case Op::max_length:
    case Op::pattern:
    case Op::format: return kind != Kind::string || check_string(frame, keyword);
    case Op::min_items:
    case Op::max_items:
    case Op::unique_items: return kind != Kind::array || check_array(frame, keyword);
    case Op::min_properties:
    case Op::max_properties: return kind != Kind::object || check_object(frame, keyword);
    case Op::required:
    case Op::dependent_required: return kind != Kind::object || required(frame, keyword);

    case Op::ref:
    case Op::dynamic_ref: return reference(frame, keyword);
    case Op::all_of: return all_of(frame, keyword);
    case Op::any_of:
    case Op::one_of: return any_or_one_of(frame, keyword);
    case Op::negation: return negation(frame, keyword);
    case Op::condition: return condition(frame, keyword);
    case Op::dependent_schemas:
    case Op::property_dependencies: return kind != Kind::object || dependent_schemas(frame, keyword);

    case Op::prefix_items:
    case Op::items:
    case Op::unevaluated_items: return kind != Kind::array || items(frame, keyword);
    case Op::contains: return kind != Kind::array || contains(frame, keyword);
    case Op::properties:
    case Op::pattern_properties:
    case Op::additional_properties:
    case Op::property_names:
    case Op::unevaluated_properties: return kind != Kind::object || properties(frame, keyword);
  }
  return true;
}

// Applies a subschema to the frame's own instance. What it evaluates counts only if it passes, except that
// a failure which is being reported should not come back as "unevaluated".
bool Walk::apply(Frame& frame, NodeId subschema, Mode mode) {
  Frame inner{&frame, subschema, frame.instance, frame.scope, mode, frame.tracked};
  const bool valid = evaluate(inner);
  if (frame.tracked && (valid || mode == Mode::errors)) {
    budget_->spend(inner.evaluated.words());
    frame.evaluated.add(inner.evaluated);
  }
  return valid;
}

// Applies a subschema whose failure is no error.
bool Walk::apply_if_valid(Frame& frame, NodeId subschema) {
  if (frame.mode == Mode::everything) return apply(frame, subschema, frame.mode);
  if (!apply(frame, subschema, Mode::verdict)) return false;
  return frame.mode != Mode::annotations || apply(frame, subschema, frame.mode);
}

}  // namespace assay::explain
