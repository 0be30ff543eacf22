#include "schema/reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "schema/shapes.h"
#include "support/text.h"

namespace assay::schema {

Reader::Reader(Compilation& compilation)
    : state_(compilation),
      graph_(compilation.graph),
      keywords_(&compilation.scratch),
      notes_(&compilation.scratch),
      edges_(&compilation.scratch),
      patterns_(&compilation.scratch) {
  constexpr std::size_t usual_height = 16;
  keywords_.reserve(usual_height);
  notes_.reserve(usual_height);
  edges_.reserve(usual_height);
}

void Reader::read_document(Source& source) {
  if (source.node != no_node) return;
  const NodeId node = add_node(source.root, no_node, {});
  source.node = node;
  add_resource(node, source.uri, {&source, {}, {}});
  if (source.fault) return state_.report(source, *source.fault);
  fill(node, 0);
  source.searched = true;
  const Dialect dialect = state_.origins[graph_.nodes[node].resource].grammar.dialect;
  const bool is_entry_point = &source == &state_.registry.entry() && state_.entry_fragment().empty();
  if (is_entry_point && !is_schema(source.root, dialect)) {
    state_.report({node, {}},
                  fmt::format("a schema must be an object{}, not {}",
                              dialect >= Dialect::draft6 ? " or a boolean" : "", excerpt(source.root)));
  }
}

NodeId Reader::read_detached(Value schema, NodeId parent, std::string_view step) {
  const NodeId node = add_node(schema, parent, state_.storage->copy_text(step));
  detached_.insert(node);
  fill(node, 0);
  return node;
}

bool Reader::read_hidden_definitions() {
  const auto hidden = std::exchange(hidden_definitions_, {});
  for (const auto& [parent, definitions] : hidden) {
    for (const Member& member : definitions.members()) {
      if (member.value.type() != Type::object || state_.node_of(member.value) != no_node) continue;
      read_detached(member.value, parent, step_to("definitions", {member.value, std::nullopt, member.name}));
    }
  }
  return !hidden.empty();
}

NodeId Reader::add_node(Value value, NodeId parent, std::string_view step) {
  const std::size_t limit = std::min<std::size_t>(state_.options.limits.subschemas, no_node);
  if (graph_.nodes.size() >= limit) {
    throw LimitReached(fmt::format("the schema has more than {} subschemas", limit), "subschemas");
  }
  const ResourceId resource = parent == no_node ? 0 : graph_.nodes[parent].resource;
  graph_.nodes.push_back({{}, {}, resource, parent, step});
  state_.values.push_back(value);
  return static_cast<NodeId>(graph_.nodes.size() - 1);
}

NodeId Reader::read_subschema(Value schema, NodeId parent, std::string_view step, std::size_t depth) {
  // A pointer may have reached this schema before the one around it was known to be a schema too.
  if (const NodeId known = detached_.empty() ? no_node : state_.node_of(schema); known != no_node) {
    if (detached_.contains(known)) {
      graph_.nodes[known].parent = parent;
      graph_.nodes[known].step = step;
    }
    return known;
  }
  if (const std::size_t limit = state_.options.limits.schema_depth; depth > limit) {
    throw LimitReached(fmt::format("the schema nests deeper than {} levels", limit), "schema_depth");
  }
  const NodeId node = add_node(schema, parent, step);
  fill(node, depth);
  return node;
}

void Reader::fill(NodeId node, std::size_t depth) {
  state_.budget.spend(8);
  const Value value = state_.values[node];
  const Mark start = mark();
  if (value.type() != Type::object) {
    identify(node, {});
    if (value.type() == Type::boolean && !value.boolean())
      keywords_.push_back({.op = Op::never, .value = value});
    return finish_node(node, start);
  }

  Head head;
  for (const Member& member : value.members()) {
    if (member.name == "$schema") head.schema = member.value;
    if (member.name == "$id") head.id = member.value;
    if (member.name == "id") head.old_id = member.value;
    if (member.name == "$ref") head.ref = member.value;
  }
  identify(node, head);

  Frame frame{node, value, state_.origins[graph_.nodes[node].resource].grammar, depth};
  const bool is_root = graph_.nodes[node].parent == no_node;
  const bool only_ref = head.ref && ref_hides_siblings(frame.grammar.dialect);
  for (const Member& member : value.members()) {
    // Draft 3's `required` belongs to the schema above, so a reference does not replace it.
    const bool counts = !only_ref || member.name == "$ref" || (member.name == "$schema" && is_root) ||
                        (member.name == "required" && frame.grammar.dialect == Dialect::draft3);
    if (counts) {
      read_member(frame, member);
    } else if (member.name == "definitions" && member.value.type() == Type::object) {
      hidden_definitions_.emplace_back(node, member.value);
    }
  }
  finish_node(node, start);
}

void Reader::finish_node(NodeId node, Mark start) {
  const auto first = keywords_.begin() + static_cast<std::ptrdiff_t>(start.keywords);
  const auto comes_first = [](const Keyword& keyword) { return keyword.op < Op::unevaluated_items; };
  if (!std::is_partitioned(first, keywords_.end(), comes_first)) {
    std::stable_partition(first, keywords_.end(), comes_first);
  }
  const std::span<Keyword> keywords =
      state_.storage->copy<Keyword>(std::span(keywords_).subspan(start.keywords));
  for (Keyword& keyword : keywords) {
    if (keyword.op == Op::ref || keyword.op == Op::dynamic_ref) state_.links.push_back({node, &keyword});
  }
  graph_.nodes[node].keywords = keywords;
  graph_.nodes[node].notes = state_.storage->copy<Note>(std::span(notes_).subspan(start.notes));
  keywords_.resize(start.keywords);
  notes_.resize(start.notes);
}

void Reader::read_member(Frame& frame, const Member& member) {
  const Site site = state_.site = {frame.node, member.name};
  state_.budget.spend(4);
  const KeywordSpec* spec = find_keyword(member.name, frame.grammar);
  if (!spec || (spec->op == Op::property_dependencies && !state_.options.property_dependencies)) {
    return apply_unknown(frame, member);
  }
  if (state_.options.custom_keywords.contains(member.name)) {
    throw std::invalid_argument(fmt::format("the custom keyword {} is already a keyword of dialect {}",
                                            excerpt(member.name), to_string(frame.grammar.dialect)));
  }
  const auto fault =
      shape_fault(spec->shape, member.value, frame.grammar.dialect, state_.comparer, state_.budget);
  if (fault) state_.report(site, *fault);
  // Even in a faulty keyword, the subschemas' own problems are worth reporting.
  const std::span<Edge> edges =
      spec->shape >= Shape::schema ? read_slots(frame, *spec, member.value) : std::span<Edge>{};
  if (fault) return;

  if (spec->shape == Shape::anchor) declare_anchor(site, member.value.string());
  if (spec->name == "$recursiveAnchor" && member.value.boolean()) declare_anchor(site, recursive_anchor);
  annotate(frame, *spec, member.value);
  if (spec->op) apply(frame, *spec, member.value, edges);
}

std::span<Edge> Reader::read_slots(const Frame& frame, const KeywordSpec& spec, Value value) {
  const Site site{frame.node, spec.name};
  const std::size_t first = edges_.size();
  for_each_slot(spec.shape, value, [&](const Slot& slot) {
    state_.site = site;
    Edge edge{no_node, slot.name.value_or(""), slot.second_name.value_or("")};
    if (spec.op == Op::pattern_properties) edge.pattern = compile_pattern(site, edge.name);
    if (const auto fault = slot_fault(spec, slot, frame.grammar.dialect)) {
      const bool may_be_names = spec.shape == Shape::dependencies || spec.shape == Shape::types_or_schemas;
      if (!may_be_names) state_.report(site, *fault);
      return;
    }
    edge.node = read_subschema(slot.value, frame.node, step_to(spec.name, slot), frame.depth + 1);
    if (spec.op) edges_.push_back(edge);
  });
  return take_edges(first);
}

std::string_view Reader::step_to(std::string_view keyword, const Slot& slot) {
  step_.assign(1, '/').append(keyword);
  if (slot.index) step_.append(1, '/').append(std::to_string(*slot.index));
  if (slot.name) append_pointer_token(step_, *slot.name);
  if (slot.second_name) append_pointer_token(step_, *slot.second_name);
  return state_.storage->copy_text(step_);
}

std::span<Edge> Reader::take_edges(std::size_t first) {
  const std::span<Edge> edges = state_.storage->copy<Edge>(std::span(edges_).subspan(first));
  edges_.resize(first);
  return edges;
}

}  // namespace assay::schema
