// The keywords that apply subschemas to the instance itself.
#include <fmt/format.h>

#include <utility>

#include "explain/locations.h"
#include "explain/walk.h"
#include "support/text.h"

namespace assay::explain {
namespace {

using schema::Op;

// Sets a variable until the end of a block, however that ends.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), before_(std::exchange(variable, value)) {}
  ~Override() { variable_ = before_; }

 private:
  T& variable_;
  T before_;
};

[[noreturn]] void throw_broken_reference(const schema::Graph& graph, const Frame& frame, const char* why) {
  const std::string where = absolute_location(graph, frame.node);
  throw LimitReached(fmt::format("the {} at {} {}", frame.keyword->name, clip(where, 200), why));
}

}  // namespace

bool Walk::reference(Frame& frame, const Keyword& keyword) {
  NodeId target = schema::no_node;
  if (keyword.op == Op::dynamic_ref) target = scopes_.resolve(frame.scope, keyword.anchor, *budget_);
  if (target == schema::no_node) target = keyword.edges[0].node;
  if (target == schema::no_node)
    throw_broken_reference(graph_, frame, "names no anchor in the dynamic scope");

  Entry& last = entered_[target];
  const Entry entry{frame.instance.value.address(), frame.scope};
  if (last.instance == entry.instance && last.scope == entry.scope) {
    throw_broken_reference(graph_, frame, "is part of a reference cycle that never ends for this document");
  }
  const Override entering{last, entry};
  return apply(frame, target, frame.mode);
}

bool Walk::all_of(Frame& frame, const Keyword& keyword) {
  bool valid = true;
  for (const schema::Edge& edge : keyword.edges) {
    valid = apply(frame, edge.node, frame.mode) && valid;
    if (!valid && (frame.stops_early() || trace_->truncated())) break;
  }
  return valid;
}

bool Walk::any_or_one_of(Frame& frame, const Keyword& keyword) {
  // Past this many matches, the other branches can change nothing.
  std::size_t enough = 2;
  if (keyword.op == Op::any_of) enough = frame.tracked ? SIZE_MAX : 1;
  if (frame.annotates()) enough = SIZE_MAX;

  std::size_t matches = 0;
  std::uint32_t deepest = frame.instance.depth;
  for (const schema::Edge& edge : keyword.edges) {
    if (!apply_if_valid(frame, edge.node)) {
      deepest = std::max(deepest, fault_.depth);
    } else if (++matches == enough) {
      break;
    }
  }
  if (matches == 1 || (matches > 1 && keyword.op == Op::any_of)) return true;

  if (!frame.stops_early() && matches == 0) record_no_match(frame, keyword);
  if (!frame.stops_early() && matches > 1) record_several_matches(frame, keyword);
  fault_ = {&keyword, matches == 0 ? deepest : frame.instance.depth, matches};
  return false;
}

bool Walk::negation(Frame& frame, const Keyword& keyword) {
  const Mode mode = frame.mode == Mode::everything ? frame.mode : Mode::verdict;
  return !test(frame, keyword.edges[0].node, frame.instance, mode) || fail(frame);
}

bool Walk::condition(Frame& frame, const Keyword& keyword) {
  const NodeId then = keyword.edges[1].node;
  const NodeId otherwise = keyword.edges[2].node;
  const bool asserts = then != schema::no_node || otherwise != schema::no_node;
  if (!asserts && !frame.tracked && !frame.annotates()) return true;

  const NodeId consequence = apply_if_valid(frame, keyword.edges[0].node) ? then : otherwise;
  return consequence == schema::no_node || apply(frame, consequence, frame.mode);
}

// `dependentSchemas` and `propertyDependencies`.
bool Walk::dependent_schemas(Frame& frame, const Keyword& keyword) {
  Members& members = members_of(frame);
  bool valid = true;
  for (const schema::Edge& edge : keyword.edges) {
    const Member* member = members.find(edge.name, *budget_);
    if (member == nullptr) continue;
    if (keyword.op == Op::property_dependencies) {
      if (member->value.type() != Type::string || member->value.string() != edge.second_name) continue;
    }
    valid = apply(frame, edge.node, frame.mode) && valid;
    if (!valid && (frame.stops_early() || trace_->truncated())) break;
  }
  return valid;
}

}  // namespace assay::explain
