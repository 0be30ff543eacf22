// What the walk writes to the trace. Nothing here bears on a verdict.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "explain/messages.h"
#include "explain/walk.h"
#include "support/text.h"

namespace assay::explain {
namespace {

using schema::Op;

// The annotation of an applicator that has been applied to these children, as JSON.
std::string applicator_annotation(const Frame& frame, std::span<const Step> applied) {
  const Op op = frame.keyword->op;
  if (op == Op::items || op == Op::unevaluated_items) return "true";
  if (op == Op::prefix_items) {
    return applied.size() == frame.instance.value.size() ? "true" : std::to_string(applied.back().index);
  }
  std::string list;
  std::size_t last = not_found;
  for (const Step& step : applied) {
    if (std::exchange(last, step.index) == step.index) continue;  // several patterns matched one name
    list += list.empty() ? '[' : ',';
    if (op == Op::contains) {
      list += std::to_string(step.index);
    } else {
      append_quoted(list, step.name);
    }
  }
  return list + ']';
}

// Whether `nullable: true` stands beside a `type` without null, in a subschema or in its branches.
bool ignores_nullable(const schema::Graph& graph, schema::NodeId id, int& effort) {
  const schema::Node& node = graph.nodes[id];
  const bool nullable = std::any_of(node.notes.begin(), node.notes.end(), [](const schema::Note& note) {
    return note.name == "nullable" && note.value.type() == Type::boolean && note.value.boolean();
  });
  for (const schema::Keyword& keyword : node.keywords) {
    const Op op = keyword.op;
    if (op == Op::type && (keyword.kinds & json::bit(json::Kind::null)) == 0) return nullable;
  }
  for (const schema::Keyword& keyword : node.keywords) {
    const Op op = keyword.op;
    if (op != Op::ref && op != Op::all_of && op != Op::any_of && op != Op::one_of) continue;
    for (const schema::Edge& edge : keyword.edges) {
      if (++effort > 100) return false;
      if (ignores_nullable(graph, edge.node, effort)) return true;
    }
  }
  return false;
}

std::string_view hint_at_nullable(const schema::Graph& graph, const Frame& frame, Budget& budget) {
  if (frame.instance.kind != json::Kind::null) return "";
  int effort = 0;
  const bool ignored = ignores_nullable(graph, frame.node, effort);
  budget.spend(effort);
  return ignored ? R"(; "nullable" is ignored outside OpenAPI 3.0, so add "null" to the schema's "type")"
                 : "";
}

}  // namespace

// The schema `false`. Where it is applied to a child, the fault is to have that child at all.
bool Walk::refuse(Frame& frame) {
  fault_ = {frame.keyword, frame.instance.depth};
  if (frame.on_child()) {
    --fault_.depth;
    fault_.refused = frame.instance.step;
  }
  if (!frame.stops_early()) record_fault(frame);
  return false;
}

void Walk::record_fault(Frame& frame) {
  if (trace_->truncated()) return;
  budget_->spend(32);
  // Hints are for people, who do not read on for ever.
  const Hints hints = trace_->error_count() < 100 ? Hints::wanted : Hints::none;
  Complaint complaint = describe(fault_, frame.instance.value, hints, *budget_);
  if (hints == Hints::wanted) complaint.message += hint_at_property(frame);
  if (fault_.keyword->op == Op::type) complaint.message += hint_at_nullable(graph_, frame, *budget_);
  trace_->add_error(frame, complaint);
}

// A "did you mean" for an unexpected or a missing property.
std::string Walk::hint_at_property(Frame& frame) {
  if (fault_.refused.to == Step::To::member) {
    const Frame& object = *frame.parent;
    return advisor_.suggest_property(object, fault_.refused.name, members_of(object), *budget_);
  }
  if (fault_.keyword->op != Op::required) return "";
  Members& members = members_of(frame);
  const std::string_view missing = fault_.keyword->edges[fault_.first].name;
  const Member* slip = advisor_.find_misspelling(frame, missing, members, *budget_);
  if (slip == nullptr) return "";
  // It is one mistake, so the member is not called unevaluated too.
  if (frame.mode == Mode::errors) frame.evaluated.add(slip - members.all().data());
  return fmt::format("; did you mean {} instead of {}?", show_name(missing), show_name(slip->name));
}

void Walk::record_no_match(Frame& frame, const Keyword& keyword) {
  fault_ = {&keyword, frame.instance.depth};
  if (frame.mode != Mode::errors) {
    record_fault(frame);
    if (frame.mode != Mode::all_errors) return;
    for (const schema::Edge& edge : keyword.edges) apply(frame, edge.node, frame.mode);
    return;
  }
  if (trace_->truncated()) return;

  const auto first_fault = [&](NodeId branch) {
    apply(frame, branch, Mode::verdict);
    return fault_;
  };
  Members* members = frame.instance.kind == json::Kind::object ? &members_of(frame) : nullptr;
  Advice advice = advisor_.choose_branch(frame, members, first_fault, *budget_);
  if (advice.branch != schema::no_node) {
    apply(frame, advice.branch, frame.mode);
    return;
  }
  // With no branch to go by, there is no telling which members are out of place.
  frame.evaluated.add_all();
  advice.complaint.message += hint_at_nullable(graph_, frame, *budget_);
  trace_->add_error(frame, advice.complaint);
}

void Walk::record_several_matches(Frame& frame, const Keyword& keyword) {
  fault_ = {&keyword, frame.instance.depth};
  if (trace_->truncated()) return;
  std::vector<std::size_t> matches;
  for (std::size_t i = 0; i < keyword.edges.size(); ++i) {
    try {
      if (apply(frame, keyword.edges[i].node, Mode::verdict)) matches.push_back(i);
    } catch (const LimitReached&) {
      if (matches.size() < 2) throw;
      break;  // two matches have settled it
    }
  }
  trace_->add_error(frame, describe_several_matches(graph_, keyword, matches));
}

void Walk::record_notes(Frame& frame) {
  if (frame.mode == Mode::everything) trace_->add_subschema(frame);
  // An annotation of a name would be taken for one of the member's value.
  if (frame.instance.step.to == Step::To::name) return;
  budget_->spend(graph_.nodes[frame.node].notes.size());
  trace_->add_notes(frame);
}

void Walk::record_result(Frame& frame, bool valid, std::size_t first_applied) {
  const std::span<const Step> applied = std::span{applied_}.subspan(first_applied);
  if (valid && !applied.empty()) {
    trace_->add_annotation(frame, frame.keyword->name, applicator_annotation(frame, applied));
  }
  applied_.resize(first_applied);
  if (frame.mode == Mode::everything) trace_->add_result(frame, valid);
}

}  // namespace assay::explain
