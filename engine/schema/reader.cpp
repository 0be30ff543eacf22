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

void Reader::read_document(Source& source, const MetaSchema& assumed) {
  if (source.node != no_node) return;
  const NodeId node = add_node(source.root, no_node, {});
  source.node = node;
  add_resource(node, source.uri, {&source, assumed.grammar, assumed.registered});
  if (source.fault) return state_.report(source, *source.fault);
  fill(node, assumed.grammar, 0);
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
  fill(node, state_.origins[graph_.nodes[node].resource].grammar, 0);
  return node;
}

// Validation from one entry point needs only what it reaches, and the schemas that a reference could find by
// an identifier. Without an entry point, all are checked.
void Reader::read_schema_objects(const Frame& description) {
  Source& source = *state_.origins[graph_.nodes[description.node].resource].source;
  const bool wants_all = description.node == 0 && state_.entry_fragment().empty();
  const bool is_3_0 = description.grammar.is_openapi_3_0();
  is_whole_description_ |= wants_all;
  if (is_3_0 && !wants_all) return;
  for_each_schema_object(description.object, state_.budget, [&](Value schema, std::string_view pointer) {
    if (!wants_all && !has_identifiers(schema, state_.budget)) return;
    const NodeId node = add_node(schema, description.node, state_.storage->copy_text(pointer));
    if (!is_schema(schema, description.grammar.dialect))
      return state_.report({node, {}}, "a Schema Object must be a schema, not " + excerpt(schema));
    // Here `$schema` counts even without an `$id`.
    const std::optional<Value> uri = is_3_0 || schema.find("$id") ? std::nullopt : schema.find("$schema");
    if (!uri || uri->type() != Type::string) return fill(node, description.grammar, 0);
    const MetaSchema meta = state_.grammars.named(uri->string(), source);
    if (!meta.failure.empty()) state_.report({node, "$schema"}, meta.failure);
    fill(node, meta.grammar, 0);
  });
}

NodeId Reader::add_node(Value value, NodeId parent, std::string_view step) {
  const std::size_t limit = std::min<std::size_t>(state_.options.limits.subschemas, no_node);
  if (graph_.nodes.size() >= limit) {
    throw LimitReached(fmt::format("the schema has more than {} subschemas", limit), "subschemas");
  }
  const ResourceId resource = parent == no_node ? 0 : graph_.nodes[parent].resource;
  graph_.nodes.push_back({{}, {}, resource, parent, step, value});
  state_.values.push_back(value);
  return static_cast<NodeId>(graph_.nodes.size() - 1);
}

NodeId Reader::read_subschema(Value schema, const Frame& parent, std::string_view step) {
  // A pointer may have reached this schema before the one around it was known to be a schema too.
  if (const NodeId known = detached_.empty() ? no_node : state_.node_of(schema); known != no_node) {
    if (detached_.contains(known)) {
      graph_.nodes[known].parent = parent.node;
      graph_.nodes[known].step = step;
    }
    return known;
  }
  if (const std::size_t limit = state_.options.limits.schema_depth; parent.depth >= limit) {
    throw LimitReached(fmt::format("the schema nests deeper than {} levels", limit), "schema_depth");
  }
  const NodeId node = add_node(schema, parent.node, step);
  fill(node, parent.grammar, parent.depth + 1);
  return node;
}

void Reader::fill(NodeId node, Grammar grammar, std::size_t depth) {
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
    if (member.name == "openapi") head.openapi = member.value;
  }
  identify(node, head);

  const ResourceId resource = graph_.nodes[node].resource;
  const bool is_resource = graph_.resources[resource].root == node;
  Frame frame{node, value, is_resource ? state_.origins[resource].grammar : grammar, depth};
  const bool is_root = graph_.nodes[node].parent == no_node;
  const bool only_ref = head.ref && ref_hides_siblings(frame.grammar.dialect);
  for (const Member& member : value.members()) {
    // Draft 3's `required` belongs to the schema above, so a reference does not replace it. Nor does it hide
    // `definitions`, which is where the reference usually leads.
    const bool counts = !only_ref || member.name == "$ref" || member.name == "definitions" ||
                        (member.name == "$schema" && is_root) ||
                        (member.name == "required" && frame.grammar.dialect == Dialect::draft3);
    if (counts) read_member(frame, member);
  }
  if (is_whole_description_ && frame.grammar.is_openapi_3_0() && !only_ref) check_openapi_3_0(frame);
  finish_node(node, start);
  if (is_resource && head.openapi && openapi_dialect(value)) read_schema_objects(frame);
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
  if (fault) report_fault(frame, *spec, *fault);
  // Even in a faulty keyword, the subschemas' own problems are worth reporting.
  const std::span<Edge> edges =
      spec->shape >= Shape::schema ? read_slots(frame, *spec, member.value) : std::span<Edge>{};
  if (fault) return;

  if (spec->shape == Shape::anchor) declare_anchor(site, member.value.string());
  if (spec->name == "$recursiveAnchor" && member.value.boolean()) declare_anchor(site, recursive_anchor);
  annotate(frame, *spec, member.value);
  if (spec->op) apply(frame, *spec, member.value, edges);
}

// Many schemas are written for an older draft and do not say so.
void Reader::report_fault(const Frame& frame, const KeywordSpec& spec, std::string fault) {
  const Value value = frame.object.find(spec.name).value_or(Value{});
  const auto is_right_in = [&](Dialect dialect) {
    const KeywordSpec* other = find_keyword(spec.name, official_grammar(dialect));
    bool is_right = other && !shape_fault(other->shape, value, dialect, state_.comparer, state_.budget);
    if (is_right && other->shape != Shape::dependencies) {
      for_each_slot(other->shape, value,
                    [&](const Slot& slot) { is_right &= !slot_fault(*other, slot, dialect); });
    }
    return is_right;
  };
  const bool is_unnamed = !state_.origins[graph_.nodes[frame.node].resource].names_dialect;
  for (const Dialect older : {Dialect::draft7, Dialect::draft4}) {
    if (!is_unnamed || older >= frame.grammar.dialect || !is_right_in(older)) continue;
    fault += fmt::format("; draft {0} allows this, so name that draft in \"$schema\" (or use --dialect {0})",
                         to_string(older));
    break;
  }
  state_.report({frame.node, spec.name}, fault);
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
      if (!may_be_names) report_fault(frame, spec, *fault);
      return;
    }
    edge.node = read_subschema(slot.value, frame, step_to(spec.name, slot));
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
