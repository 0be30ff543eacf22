// The keywords that apply subschemas to items, members and names.
#include "explain/walk.h"

namespace assay::explain {

using schema::Op;

// A guide reads a faulty value once for each level at which it is asked.
constexpr std::uint32_t guided_depth = 32;

inline Instance Walk::child_of(const Frame& frame, const Value& value, Step::To to, std::size_t index,
                               std::string_view name) {
  return {value, read_kind(value), frame.instance.depth + 1, {to, index, name}};
}

// A child that fails is marked too: the frame fails with it, and need not call it unevaluated as well.
inline bool Walk::apply_to_child(Frame& frame, NodeId subschema, const Instance& child) {
  if (child.step.to != Step::To::name) {
    if (frame.tracked) frame.evaluated.add(child.step.index);
    if (frame.annotates()) applied_.push_back(child.step);
    if (guide_ != nullptr && child.depth <= guided_depth && guide_->surely_passes(subschema, child.value))
      return true;
  }
  return test(frame, subschema, child, frame.mode);
}

// `prefixItems`, `items` and `unevaluatedItems`.
bool Walk::items(Frame& frame, const Keyword& keyword) {
  const bool prefix = keyword.op == Op::prefix_items;
  bool valid = true;
  std::size_t count = 0;
  for (const Value& item : frame.instance.value.items()) {
    budget_->spend();
    const std::size_t index = count++;
    if (prefix && index == keyword.edges.size()) break;
    if (keyword.op == Op::items && index < keyword.count) continue;
    if (keyword.op == Op::unevaluated_items && frame.evaluated.has(index)) continue;
    const NodeId subschema = keyword.edges[prefix ? index : 0].node;
    valid = apply_to_child(frame, subschema, child_of(frame, item, Step::To::item, index)) && valid;
    if (!valid && (frame.stops_early() || trace_->truncated())) break;
  }
  return valid;
}

bool Walk::contains(Frame& frame, const Keyword& keyword) {
  const NodeId subschema = keyword.edges[0].node;
  const bool marks = frame.tracked && keyword.marks_items;
  const bool wants_every_match = marks || frame.annotates() || keyword.max_count != UINT64_MAX;
  std::size_t matches = 0;
  std::size_t count = 0;
  for (const Value& value : frame.instance.value.items()) {
    if (matches >= keyword.count && !wants_every_match) break;
    if (matches > keyword.max_count && frame.stops_early()) break;
    const Instance item = child_of(frame, value, Step::To::item, count++);
    if (!test(frame, subschema, item, frame.mode == Mode::everything ? frame.mode : Mode::verdict)) continue;
    ++matches;
    if (marks) frame.evaluated.add(item.step.index);
    if (frame.annotates() && keyword.marks_items) applied_.push_back(item.step);
    if (frame.mode == Mode::annotations) test(frame, subschema, item, frame.mode);
  }
  if (matches >= keyword.count && matches <= keyword.max_count) return true;
  // An item that was meant to match is not also unevaluated.
  if (frame.mode == Mode::errors && marks) frame.evaluated.add_all();
  return fail(frame, matches);
}

// `properties`, `patternProperties`, `additionalProperties`, `unevaluatedProperties` and `propertyNames`.
bool Walk::properties(Frame& frame, const Keyword& keyword) {
  Members& members = members_of(frame);
  const std::span<const Member> all = members.all();
  // A few names are sought in a large object, rather than each of its members among those names.
  const bool by_name = keyword.op == Op::properties && keyword.edges.size() * short_list < all.size();
  bool valid = true;
  for (std::size_t i = 0; i < (by_name ? keyword.edges.size() : all.size()); ++i) {
    budget_->spend();
    const Member* member = by_name ? members.find(keyword.edges[i].name, *budget_) : &all[i];
    if (member == nullptr) continue;
    valid = apply_to_member(frame, keyword, *member, member - all.data()) && valid;
    if (!valid && (frame.stops_early() || trace_->truncated())) break;
  }
  return valid;
}

inline bool Walk::apply_to_member(Frame& frame, const Keyword& keyword, const Member& member,
                                  std::size_t index) {
  const auto passes = [&](const schema::Edge& edge) {
    return apply_to_child(frame, edge.node,
                          child_of(frame, member.value, Step::To::member, index, member.name));
  };
  switch (keyword.op) {
    case Op::properties: {
      const schema::Edge* edge = lookup_.find_property(frame.node, keyword, member.name, *budget_);
      return edge == nullptr || passes(*edge);
    }
    case Op::pattern_properties: {
      bool valid = true;
      for (const schema::Edge& edge : keyword.edges) {
        budget_->spend();
        if (edge.pattern->matches(member.name, *budget_)) valid = passes(edge) && valid;
        if (!valid && frame.stops_early()) break;
      }
      return valid;
    }
    case Op::additional_properties: return !is_additional(frame, member.name) || passes(keyword.edges[0]);
    case Op::unevaluated_properties: return frame.evaluated.has(index) || passes(keyword.edges[0]);
    default: {
      const Value name = json::TapeView::Members::key_before(json::TapeView(member.value));
      return apply_to_child(frame, keyword.edges[0].node,
                            child_of(frame, name, Step::To::name, index, member.name));
    }
  }
}

bool Walk::is_additional(const Frame& frame, std::string_view name) {
  for (const Keyword& sibling : graph_.nodes[frame.node].keywords) {
    if (sibling.op == Op::properties &&
        lookup_.find_property(frame.node, sibling, name, *budget_) != nullptr) {
      return false;
    }
    if (sibling.op != Op::pattern_properties) continue;
    for (const schema::Edge& edge : sibling.edges) {
      budget_->spend();
      if (edge.pattern->matches(name, *budget_)) return false;
    }
  }
  return true;
}

}  // namespace assay::explain
