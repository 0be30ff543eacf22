// The keywords come in the order of the specification: references, the applicators that stay on the
// instance, those for its children, and the assertions. The scope, the memo and the indexes are last.
#include "walk/walk.h"

#include <fmt/format.h>

#include <stdexcept>

#include "json/number.h"
#include "json/tape.h"
#include "support/text.h"
#include "support/uri.h"

namespace assay::walk {
namespace {

using json::Kind;
using json::TapeView;
using schema::Edge;
using schema::Keyword;
using schema::no_node;
using schema::NodeId;
using schema::Op;

constexpr std::size_t short_list = 8;       // up to this length, a list is scanned rather than indexed
constexpr std::uint64_t cheap_steps = 128;  // an evaluation that takes no more is not remembered

Extent extent_of(const Frame& frame) {
  return frame.observer == nullptr ? Extent::first_failure : frame.observer->extent;
}
bool stops_early(const Frame& frame) { return extent_of(frame) == Extent::first_failure; }
bool tries_everything(const Frame& frame) { return extent_of(frame) == Extent::everything; }

bool fail(const Frame& frame, Failure failure = {}) {
  if (frame.observer != nullptr) frame.observer->failure(frame, failure);
  return false;
}

bool has_type(const Keyword& type, const Instance& instance, Budget& budget) {
  if ((type.kinds & json::bit(instance.kind)) == 0) return false;
  if (instance.kind != Kind::real || type.integers == json::Integers::not_required) return true;
  return json::is_integer(json::number_of(instance.value), type.integers, &budget);
}

// A guide reads a faulty child again from each level above the fault. That adds up to little only if it is
// not asked about a child that makes up most of a container, which is also the likeliest to hold the fault.
bool is_vouched_for(const Frame& frame, NodeId subschema, TapeView child) {
  Guide* const guide = frame.observer == nullptr ? nullptr : frame.observer->guide;
  if (guide == nullptr) return false;
  const bool is_bulk = (child.kind_bit() & json::container_kinds) != 0 &&
                       2 * child.span() > TapeView(frame.instance.value).span();
  return !is_bulk && guide->surely_passes(subschema, child);
}

}  // namespace

std::string absolute_location(const schema::Graph& graph, NodeId node) {
  const schema::Resource& resource = graph.resources[graph.nodes[node].resource];
  std::string uri = resource.uri + '#';
  append_to_uri(uri, pointer_to(graph, node, resource.root));
  return uri;
}

Walk::Walk(const schema::Graph& graph, Budget& budget)
    : graph_(graph), budget_(budget), marks_(graph.nodes.size()) {}

bool Walk::run(Value document, Observer* observer) {
  ++run_;
  may_repeat_names_ = observer != nullptr && observer->guide != nullptr;
  free_of_repeats_ = nullptr;
  scopes_.clear();
  scope_ids_.clear();
  forget();
  const Instance root{document, TapeView(document).kind(), 0, {}};
  Frame frame{nullptr, graph_.entry, root, 0, Role::required, false};
  return visit(frame, observer);
}

inline bool Walk::visit(Frame& frame, Observer* observer) {
  return observer == nullptr ? evaluate(frame, nullptr) : observer->subschema(frame);
}

// A subschema passes if all its keywords do.
bool Walk::evaluate(Frame& frame, Observer* observer) {
  const std::uint64_t start = budget_.spent() - saved_steps_;
  const schema::Node& node = graph_.nodes[frame.node];
  budget_.spend(2 + node.keywords.size());
  if (node.keywords.empty()) return true;
  frame.observer = observer;
  if (graph_.anchor_count != 0) frame.scope = enter_resource(frame);
  if (schema::is_unevaluated(node.keywords.back().op)) {
    frame.tracked = frame.instance.kind == Kind::array || frame.instance.kind == Kind::object;
  }
  if (recall(frame)) return frame.valid;

  const std::uint64_t watched = observer == nullptr ? 0 : observer->watched;
  for (const Keyword& keyword : node.keywords) {
    frame.keyword = &keyword;
    const bool is_watched = (watched & Observer::bit(keyword.op)) != 0;
    if (is_watched ? observer->keyword(frame) : dispatch(frame)) continue;
    frame.valid = false;
    if (stops_early(frame)) break;
  }
  if (const std::uint64_t steps = budget_.spent() - saved_steps_ - start; steps > cheap_steps)
    remember(frame, steps);
  return frame.valid;
}

bool Walk::evaluate_keyword(Frame& frame) { return dispatch(frame); }

// A keyword passes any instance that is not of the type it speaks of.
[[gnu::always_inline]] inline bool Walk::dispatch(Frame& frame) {
  const bool is_array = frame.instance.kind == Kind::array;
  const bool is_object = frame.instance.kind == Kind::object;
  switch (frame.keyword->op) {
    case Op::ref:
    case Op::dynamic_ref: return reference(frame);
    case Op::all_of: return all_of(frame);
    case Op::any_of:
    case Op::one_of: return any_or_one_of(frame);
    case Op::negation: return negation(frame);
    case Op::condition: return condition(frame);
    case Op::dependent_schemas:
    case Op::property_dependencies: return !is_object || dependent_schemas(frame);
    case Op::prefix_items:
    case Op::items:
    case Op::unevaluated_items: return !is_array || items(frame);
    case Op::contains: return !is_array || contains(frame);
    case Op::properties: return !is_object || properties(frame);
    case Op::pattern_properties:
    case Op::additional_properties:
    case Op::unevaluated_properties:
    case Op::property_names: return !is_object || other_properties(frame);
    case Op::required:
    case Op::dependent_required: return !is_object || required(frame);
    case Op::unique_items: return !is_array || unique_items(frame);
    case Op::type: return has_type(*frame.keyword, frame.instance, budget_) || fail(frame);
    default: return holds(*frame.keyword, frame.instance) || fail(frame);
  }
}

// Applicators that stay on the instance.

// What a subschema evaluates counts only if it passes.
bool Walk::apply_in_place(Frame& frame, NodeId subschema, Role role) {
  Frame inner = frame.in_place(subschema, role);
  const bool valid = visit(inner, frame.observer);
  if (valid && frame.tracked) frame.evaluated.add(inner.evaluated, budget_);
  return valid;
}

bool Walk::reference(Frame& frame) {
  const Keyword& keyword = *frame.keyword;
  const auto broken = [&](std::string_view why) {
    return LimitReached(
        fmt::format("the {} at {} {}", keyword.name, clip(absolute_location(graph_, frame.node), 200), why));
  };
  NodeId target = keyword.op == Op::dynamic_ref ? resolve_anchor(frame.scope, keyword.anchor) : no_node;
  if (target == no_node) target = keyword.edges[0].node;
  if (target == no_node) throw broken("names no anchor in the dynamic scope");

  Entry& innermost = marks_[target].entered;
  const Entry entry{frame.instance.value.address(), frame.scope};
  if (innermost == entry) throw broken("is part of a reference cycle that never ends for this document");
  struct Restore {
    Entry& variable;
    Entry value;
    ~Restore() { variable = value; }
  } const restore{innermost, std::exchange(innermost, entry)};
  return apply_in_place(frame, target, Role::required);
}

bool Walk::all_of(Frame& frame) {
  bool valid = true;
  for (const Edge& edge : frame.keyword->edges) {
    valid = apply_in_place(frame, edge.node, Role::required) && valid;
    if (!valid && stops_early(frame)) break;
  }
  return valid;
}

bool Walk::any_or_one_of(Frame& frame) {
  const bool is_any = frame.keyword->op == Op::any_of;
  // Past this many matches, the other branches can change nothing.
  std::size_t enough = is_any ? 1 : 2;
  if ((is_any && frame.tracked) || tries_everything(frame)) enough = SIZE_MAX;

  std::size_t matches = 0;
  for (const Edge& edge : frame.keyword->edges) {
    if (apply_in_place(frame, edge.node, Role::trial) && ++matches == enough) break;
  }
  return matches == 1 || (is_any && matches > 1) || fail(frame, {matches});
}

bool Walk::negation(Frame& frame) {
  Frame inner = frame.in_place(frame.keyword->edges[0].node, Role::trial);
  inner.tracked = false;  // nothing that it evaluates counts
  return !visit(inner, frame.observer) || fail(frame);
}

bool Walk::condition(Frame& frame) {
  const std::span<const Edge> edges = frame.keyword->edges;  // `if`, `then` and `else`
  const bool asserts = edges[1].node != no_node || edges[2].node != no_node;
  if (!asserts && !frame.tracked && !tries_everything(frame)) return true;
  const NodeId consequence = edges[apply_in_place(frame, edges[0].node, Role::trial) ? 1 : 2].node;
  return consequence == no_node || apply_in_place(frame, consequence, Role::required);
}

// `dependentSchemas` and `propertyDependencies`.
bool Walk::dependent_schemas(Frame& frame) {
  Members& members = members_of(frame.instance);
  bool valid = true;
  for (const Edge& edge : frame.keyword->edges) {
    const Member* member = members.find(edge.name, budget_);
    if (member == nullptr) continue;
    if (frame.keyword->op == Op::property_dependencies) {
      if (member->value.type() != Type::string || member->value.string() != edge.second_name) continue;
    }
    valid = apply_in_place(frame, edge.node, Role::required) && valid;
    if (!valid && stops_early(frame)) break;
  }
  return valid;
}

// Applicators for items, members and names.

// A required child counts as evaluated even if it fails, since the whole frame then fails with it.
[[gnu::always_inline]] inline bool Walk::apply_to_child(Frame& frame, NodeId subschema, TapeView child,
                                                        Step step, Role role) {
  if (step.to != Step::To::name) {
    if (frame.tracked && role == Role::required) frame.evaluated.add(step.index);
    if (is_vouched_for(frame, subschema, child)) return true;
  }
  return visit_child(frame, subschema, child, step, role);
}

// Out of line, so that flattening `properties` stops here and does not take in the whole recursive walk.
[[gnu::noinline]] bool Walk::visit_child(Frame& frame, NodeId subschema, TapeView child, const Step& step,
                                         Role role) {
  const Instance instance{child, child.kind(), frame.instance.depth + 1, step};
  Frame inner{&frame, subschema, instance, frame.scope, role, false};
  return visit(inner, frame.observer);
}

// `prefixItems`, `items` and `unevaluatedItems`.
bool Walk::items(Frame& frame) {
  const Keyword& keyword = *frame.keyword;
  const bool is_prefix = keyword.op == Op::prefix_items;
  bool valid = true;
  std::size_t index = 0;
  for (auto item = TapeView(frame.instance.value).items(); item.more(); item.next(), ++index) {
    budget_.spend();
    if (is_prefix && index == keyword.edges.size()) break;
    if (keyword.op == Op::items && index < keyword.count) continue;
    if (keyword.op == Op::unevaluated_items && frame.evaluated.has(index)) continue;
    const NodeId subschema = keyword.edges[is_prefix ? index : 0].node;
    valid = apply_to_child(frame, subschema, item.value(), {Step::To::item, index}) && valid;
    if (!valid && stops_early(frame)) break;
  }
  return valid;
}

// `contains`, with `minContains` and `maxContains`.
bool Walk::contains(Frame& frame) {
  const Keyword& keyword = *frame.keyword;
  const bool marks = frame.tracked && keyword.marks_items;
  const bool wants_every_match = marks || tries_everything(frame) || keyword.max_count != UINT64_MAX;
  std::size_t matches = 0;
  std::size_t index = 0;
  for (auto item = TapeView(frame.instance.value).items(); item.more(); item.next(), ++index) {
    if (matches >= keyword.count && !wants_every_match) break;
    if (matches > keyword.max_count && stops_early(frame)) break;
    const Step step{Step::To::item, index};
    if (!apply_to_child(frame, keyword.edges[0].node, item.value(), step, Role::trial)) continue;
    ++matches;
    if (marks) frame.evaluated.add(index);
  }
  return (matches >= keyword.count && matches <= keyword.max_count) || fail(frame, {matches});
}

[[gnu::flatten]] bool Walk::properties(Frame& frame) {
  const Keyword& keyword = *frame.keyword;
  Members& members = members_of(frame.instance);
  const std::span<const Member> all = members.all();
  // A few names are sought in a large object, rather than each of its members among those names.
  const bool by_name = keyword.edges.size() * short_list < all.size();
  bool valid = true;
  for (std::size_t i = 0; i < (by_name ? keyword.edges.size() : all.size()); ++i) {
    const Member* member = by_name ? members.find(keyword.edges[i].name, budget_) : &all[i];
    const Edge* edge = by_name ? &keyword.edges[i] : find_property(frame.node, keyword, member->name);
    if (member == nullptr || edge == nullptr) continue;
    ++frame.declared;
    const Step step{Step::To::member, members.index_of(*member), member->name};
    valid = apply_to_child(frame, edge->node, TapeView(member->value), step) && valid;
    if (!valid && stops_early(frame)) break;
  }
  return valid;
}

// `patternProperties`, `additionalProperties`, `unevaluatedProperties` and `propertyNames`.
bool Walk::other_properties(Frame& frame) {
  const Op op = frame.keyword->op;
  const std::span<const Member> members = members_of(frame.instance).all();
  if (op == Op::additional_properties && frame.declared == members.size()) return true;
  bool valid = true;
  for (std::size_t index = 0; index < members.size(); ++index) {
    const auto [name, value] = members[index];
    for (const Edge& edge : frame.keyword->edges) {
      budget_.spend();
      if (op == Op::pattern_properties && !edge.pattern->matches(name, budget_)) continue;
      if (op == Op::additional_properties && !is_additional(frame.node, name)) continue;
      if (op == Op::unevaluated_properties && frame.evaluated.has(index)) continue;
      const bool is_name = op == Op::property_names;
      const TapeView child = is_name ? TapeView::Members::key_before(TapeView(value)) : TapeView(value);
      const Step step{is_name ? Step::To::name : Step::To::member, index, name};
      valid = apply_to_child(frame, edge.node, child, step) && valid;
      if (!valid && stops_early(frame)) return false;
    }
  }
  return valid;
}

bool Walk::is_additional(NodeId node, std::string_view name) {
  for (const Keyword& sibling : graph_.nodes[node].keywords) {
    if (sibling.op == Op::properties && find_property(node, sibling, name) != nullptr) return false;
    if (sibling.op != Op::pattern_properties) continue;
    for (const Edge& edge : sibling.edges) {
      budget_.spend();
      if (edge.pattern->matches(name, budget_)) return false;
    }
  }
  return true;
}

// Assertions.

// `required` and `dependentRequired` fail once for each name that is missing.
bool Walk::required(Frame& frame) {
  const Keyword& keyword = *frame.keyword;
  Members& members = members_of(frame.instance);
  const auto has = [&](std::string_view name) { return members.find(name, budget_) != nullptr; };
  bool valid = true;
  for (std::size_t i = 0; i < keyword.edges.size(); ++i) {
    const Edge& edge = keyword.edges[i];
    if (keyword.op == Op::required ? has(edge.name) : !has(edge.name) || has(edge.second_name)) continue;
    valid = fail(frame, {i});
    if (stops_early(frame)) break;
  }
  return valid;
}

bool Walk::unique_items(Frame& frame) {
  const auto equal = comparer_.find_equal_items(without_repeats(frame.instance.value), budget_);
  return !equal || fail(frame, {equal->first, equal->second});
}

bool Walk::holds(const Keyword& assertion, const Instance& instance) {
  const Value value = instance.value;
  const bool is_number = instance.kind == Kind::integer || instance.kind == Kind::real;
  const bool is_string = instance.kind == Kind::string;
  const auto compared = [&] {
    return json::compare(json::number_of(value), json::number_of(assertion.value), &budget_);
  };
  const auto text = [&] {
    const std::string_view string = TapeView(value).string();
    budget_.spend(string.size() / 16);
    return string;
  };
  switch (assertion.op) {
    case Op::type: return has_type(assertion, instance, budget_);
    case Op::constant: return comparer_.equal(assertion.value, without_repeats(value), budget_);
    case Op::enumeration: return in_enum(assertion, instance);
    case Op::minimum: return !is_number || std::is_gteq(compared());
    case Op::exclusive_minimum: return !is_number || std::is_gt(compared());
    case Op::maximum: return !is_number || std::is_lteq(compared());
    case Op::exclusive_maximum: return !is_number || std::is_lt(compared());
    case Op::multiple_of:
      return !is_number ||
             json::is_multiple_of(json::number_of(value), json::number_of(assertion.value), budget_);
    case Op::min_length: return !is_string || count_code_points(text()) >= assertion.count;
    case Op::max_length: return !is_string || count_code_points(text()) <= assertion.count;
    case Op::pattern: return !is_string || assertion.edges[0].pattern->matches(text(), budget_);
    case Op::format: return !is_string || (*assertion.format)(text());
    case Op::min_items: return instance.kind != Kind::array || value.size() >= assertion.count;
    case Op::max_items: return instance.kind != Kind::array || value.size() <= assertion.count;
    case Op::min_properties:
      return instance.kind != Kind::object || members_of(instance).all().size() >= assertion.count;
    case Op::max_properties:
      return instance.kind != Kind::object || members_of(instance).all().size() <= assertion.count;
    case Op::custom: return (*assertion.custom)(without_repeats(value));
    case Op::never: return false;
    default: throw std::logic_error("the walk does not know the keyword " + std::string(assertion.name));
  }
}

// The dynamic scope: the resources that evaluation has entered on its way to a subschema. Only one that
// brings a new dynamic anchor can change what a reference means, so the others are left out. That keeps
// scopes few, and lets a scope be a small number that the memo can use in its key.

ScopeId Walk::enter_resource(const Frame& frame) {
  const std::uint32_t resource = graph_.nodes[frame.node].resource;
  if (frame.parent != nullptr && graph_.nodes[frame.parent->node].resource == resource) return frame.scope;
  const auto& anchors = graph_.resources[resource].dynamic_anchors;
  if (anchors.empty()) return frame.scope;
  const ScopeLink link{frame.scope, resource};
  if (const ScopeId* known = scope_ids_.find(link)) return *known;

  // A link is kept to the end of the document. Its high price makes the work limit bound that memory too.
  budget_.spend(512);
  const bool brings_anchor = std::any_of(anchors.begin(), anchors.end(), [&](schema::DynamicAnchor offered) {
    return resolve_anchor(frame.scope, offered.anchor) == no_node;
  });
  if (brings_anchor) scopes_.push_back(link);
  return scope_ids_[link] = brings_anchor ? static_cast<ScopeId>(scopes_.size()) : frame.scope;
}

// The outermost subschema in scope that has the anchor, or `no_node`.
NodeId Walk::resolve_anchor(ScopeId scope, schema::AnchorId anchor) {
  NodeId outermost = no_node;
  for (; scope != 0; scope = scopes_[scope - 1].first) {
    const auto& anchors = graph_.resources[scopes_[scope - 1].second].dynamic_anchors;
    budget_.spend(1 + anchors.size() / 4);
    for (const schema::DynamicAnchor offered : anchors) {
      if (offered.anchor == anchor) outermost = offered.node;
    }
  }
  return outermost;
}

// The memo, without which a small schema could make the walk exponential. A result is kept only if finding it
// again would take many steps, not counting those that the results kept below it already save. So a repeated
// evaluation is always cheap, and the entries are far fewer than the steps.

inline bool Walk::recall(Frame& frame) {
  const Remembered* known = marks_[frame.node].was_remembered ? memo_.find(visit_of(frame)) : nullptr;
  if (known == nullptr) return false;
  frame.valid = known->valid;
  frame.evaluated = known->evaluated;
  return true;
}

void Walk::remember(const Frame& frame, std::uint64_t steps) {
  constexpr std::size_t max_bytes = std::size_t{32} << 20;
  const std::size_t set_bytes = 8 * frame.evaluated.words();
  if (steps <= cheap_steps + set_bytes) return;
  if (frame.observer != nullptr && !frame.observer->once_is_enough(frame, steps)) return;
  if (memo_bytes_ > max_bytes) forget();  // which costs time, and never a verdict
  memo_bytes_ += sizeof(Visit) + sizeof(Remembered) + set_bytes;
  memo_[visit_of(frame)] = {frame.valid, frame.evaluated};
  marks_[frame.node].was_remembered = true;
  saved_steps_ += steps;
}

void Walk::forget() {
  memo_.clear();
  memo_bytes_ = 0;
}

// Indexes, so that a long list of members, properties or values is not scanned again and again.

Members& Walk::members_of(const Instance& object) {
  const bool is_read = object.depth < members_.size() && members_[object.depth]->run_ == run_ &&
                       members_[object.depth]->object_ == object.value.address();
  return is_read ? *members_[object.depth] : read_members(object);
}

[[gnu::noinline]] Members& Walk::read_members(const Instance& object) {
  if (may_repeat_names_ && comparer_.find_repeated_name(object.value, budget_)) throw json::RepeatedName{};
  while (object.depth >= members_.size()) members_.push_back(std::make_unique<Members>());
  Members& read = *members_[object.depth];
  read.members_.clear();
  for (auto member = TapeView(object.value).members(); member.more(); member.next()) {
    read.members_.push_back({member.name(), member.value()});
  }
  read.object_ = object.value.address();
  read.run_ = run_;
  read.searches_ = 0;
  read.index_.clear();
  budget_.spend(read.members_.size());
  return read;
}

Value Walk::without_repeats(Value value) {
  // Each branch of a wide union may ask about the same value.
  if (!may_repeat_names_ || value.address() == free_of_repeats_) return value;
  if (comparer_.find_repeated_name_within(value, budget_)) throw json::RepeatedName{};
  free_of_repeats_ = value.address();
  return value;
}

// The member or the edge with the name. Without an index the list is scanned; an empty one is filled first.
template <class Named>
static const Named* find_named(std::span<const Named> list, std::string_view name, NameIndex* index) {
  if (index == nullptr) {
    for (const Named& named : list) {
      if (same_text(named.name, name)) return &named;
    }
    return nullptr;
  }
  if (index->empty()) {
    for (std::size_t i = 0; i < list.size(); ++i) (*index)[list[i].name] = i;
  }
  const std::size_t* position = index->find(name);
  return position == nullptr ? nullptr : &list[*position];
}

const Member* Members::find(std::string_view name, Budget& budget) {
  budget.spend(1 + name.size() / 32);
  // An index pays only once there have been several searches.
  const bool index_pays = members_.size() > 2 * short_list && ++searches_ > short_list;
  return find_named(all(), name, index_pays ? &index_ : nullptr);
}

const Edge* Walk::find_property(NodeId node, const Keyword& properties, std::string_view name) {
  budget_.spend(2 + name.size() / 32);
  if (properties.edges.size() <= short_list) return find_named(properties.edges, name, nullptr);
  std::unique_ptr<NameIndex>& index = marks_[node].properties;
  if (index == nullptr) index = std::make_unique<NameIndex>();
  return find_named(properties.edges, name, index.get());
}

bool Walk::in_enum(const Keyword& enumeration, const Instance& instance) {
  if (enums_.find(&enumeration) == nullptr) {
    EnumValues values;  // apart, because a limit may interrupt it
    for (const Value value : enumeration.value.items()) {
      values.by_hash[json::Comparer::hash(value, budget_)].push_back(value);
      values.has_containers = values.has_containers || value.type() >= Type::array;
    }
    enums_[&enumeration] = std::move(values);
  }
  const EnumValues& values = *enums_.find(&enumeration);
  if (instance.kind >= Kind::array && !values.has_containers)
    return false;  // to hash it would read all of it
  const std::vector<Value>* alike =
      values.by_hash.find(json::Comparer::hash(without_repeats(instance.value), budget_));
  return alike != nullptr && std::any_of(alike->begin(), alike->end(), [&](Value value) {
           return comparer_.equal(value, instance.value, budget_);
         });
}

}  // namespace assay::walk
