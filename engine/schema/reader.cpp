// Reads a document into nodes, one for each subschema, and checks each keyword on the way.
//
//   {"$id": "urn:a", "items": {"$ref": "#"}}
//
// gives the resource "urn:a", a node with the keyword `items`, a child node with the step "/items", and a
// link for the linker to resolve. This file finds the subschemas and their identifiers, and meaning.cpp
// translates the keywords.
#include "schema/compilation.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "openapi/openapi.h"
#include "schema/keywords.h"
#include "support/uri.h"

namespace assay::schema {
namespace {

void read(Subschema schema);

void add_resource(Compilation& state, NodeId root, std::string uri, const Origin& origin) {
  state.graph.nodes[root].resource = static_cast<ResourceId>(state.graph.resources.size());
  state.graph.resources.push_back({std::move(uri), root, {}, origin.source->name});
  state.origins.push_back(origin);
}

void declare_anchor(const Subschema& schema, std::string_view keyword, std::string_view name) {
  Compilation& state = schema.state;
  const std::pair key{state.graph.nodes[schema.node].resource, name};
  const Dialect draft = schema.grammar.draft;
  const bool is_dynamic = keyword == "$dynamicAnchor";
  // Before v1, the two kinds of anchor share their names.
  AnchorMap& anchors = is_dynamic && draft == Dialect::v1 ? state.dynamic_anchors : state.anchors;
  const NodeId first = anchors.emplace(key, schema.node).first->second;
  if (is_dynamic) state.dynamic_anchors.emplace(key, schema.node);
  if (first == schema.node) return;
  if (draft <= Dialect::draft7 &&
      state.comparer.equal(state.graph.nodes[first].value, schema.value, state.budget))
    return;
  schema.report(keyword, fmt::format("must be unique in its resource, but {} names another subschema too",
                                     excerpt(name)));
}

// Acts on `$schema` and `$id`, and says whether a resource starts here. Their values are checked later, like
// those of all keywords.
bool identify(Subschema& schema, const Head& head) {
  Compilation& state = schema.state;
  const bool is_root = state.graph.nodes[schema.node].parent == no_node;
  if (!is_root && head.id.empty() && head.old_id.empty()) return false;
  const ResourceId outer = state.graph.nodes[schema.node].resource;
  Origin origin = state.origins[outer];
  MetaSchema meta{schema.grammar};
  if (head.meta_schema || schema.node == 0)
    meta = state.registry.meta_schema(head.meta_schema, *origin.source);
  Identifier id = head.identifier(schema.grammar, meta.grammar, state.graph.resources[outer].uri, is_root);
  state.budget.spend(4 * id.uri.size());
  const std::string_view id_name = id_keyword(meta.grammar.draft);
  origin = {origin.source, meta.grammar, !id.uri.empty(), origin.names_dialect || head.meta_schema};

  const Value first =
      origin.has_id ? state.registry.declare(id.uri, *origin.source, schema.value) : schema.value;
  if (first.address() != schema.value.address() && !state.comparer.equal(first, schema.value, state.budget)) {
    schema.report(id_name, fmt::format("must be unique, but {} identifies another schema too",
                                       state.registry.show(id.uri)));
  }
  if (is_root) {
    state.origins[outer] = origin;
    // A hidden `$id` is still the best base for a document that has no URI.
    if (origin.has_id && !(id.is_hidden && has_scheme(origin.source->uri)))
      state.graph.resources[outer].uri = std::move(id.uri);
  } else if (origin.has_id) {
    add_resource(state, schema.node, std::move(id.uri), origin);
  }
  const bool is_resource = is_root || origin.has_id;
  if (is_resource) schema.grammar = meta.grammar;
  if (is_resource && meta.problem) state.report({schema.node, head.declarer}, *meta.problem);
  if (!id.anchor.empty()) declare_anchor(schema, id_name, state.arena.copy_text(percent_decode(id.anchor)));
  return is_resource;
}

// Many schemas are written for an older draft and do not say so, which the problem then suggests.
void report_malformed(const Subschema& schema, const Member& member, const std::string& message) {
  Compilation& state = schema.state;
  Problem problem{.message = message};
  for (const Dialect older : {Dialect::draft7, Dialect::draft4}) {
    if (state.origin_of(schema.node).names_dialect || older >= schema.grammar.draft) continue;
    if (!Preflight{older, state.comparer, state.budget}.allows(member.name, member.value)) continue;
    problem.suggested_dialect = older;
    problem.message +=
        fmt::format("; draft {} allows this, so name that draft in \"$schema\"", to_string(older));
    break;
  }
  state.report({schema.node, member.name}, problem);
}

NodeId read_child(const Subschema& parent, std::string_view keyword, const Slot& slot) {
  Compilation& state = parent.state;
  std::string& step = state.step.assign(1, '/').append(keyword);
  if (slot.index) step.append(1, '/').append(std::to_string(*slot.index));
  if (slot.name) append_pointer_token(step, *slot.name);
  if (slot.second_name) append_pointer_token(step, *slot.second_name);

  // A pointer may have reached this schema before the one around it was known to be a schema too.
  if (const NodeId known = state.detached.empty() ? no_node : state.node_of(slot.value); known != no_node) {
    if (state.detached.contains(known)) {
      state.graph.nodes[known].parent = parent.node;
      state.graph.nodes[known].step = state.arena.copy_text(step);
    }
    return known;
  }
  if (const std::size_t limit = state.options.limits.schema_depth; parent.depth >= limit)
    throw LimitReached(fmt::format("the schema nests deeper than {} levels", limit), "schema_depth");
  const NodeId node = state.add_node(slot.value, parent.node, step);
  read({state, node, slot.value, parent.grammar, parent.depth + 1});
  return node;
}

void read_keyword(Subschema& schema, const Member& member) {
  Compilation& state = schema.state;
  const Site site = state.site = {schema.node, member.name};
  state.budget.spend(4);
  const KeywordSpec* spec = find_keyword(member.name, schema.grammar);
  if (!spec || (spec->op == Op::property_dependencies && !state.options.property_dependencies))
    return translate_unknown(schema, member);
  if (state.options.custom_keywords.contains(member.name)) {
    throw std::invalid_argument(fmt::format("the custom keyword {} is already a keyword of dialect {}",
                                            excerpt(member.name), to_string(schema.grammar.dialect())));
  }
  const Preflight preflight{schema.grammar.draft, state.comparer, state.budget};
  const Objection objection = preflight.check(spec->takes, member.value);
  if (objection) report_malformed(schema, member, *objection);

  // Even in a malformed keyword, the subschemas' own problems are worth reporting.
  for_each_slot(spec->takes, member.value, [&](const Slot& slot) {
    state.site = site;
    Edge edge{no_node, slot.name.value_or(""), slot.second_name.value_or("")};
    if (spec->op == Op::pattern_properties) edge.pattern = compile_pattern(schema, spec->name, edge.name);
    if (const Objection no_schema = preflight.check(*spec, slot)) {
      if (!objection) report_malformed(schema, member, *no_schema);
      return;
    }
    edge.node = read_child(schema, spec->name, slot);
    if (spec->op) state.edges.push_back(edge);
  });
  const std::span<Edge> edges = schema.take_edges();
  if (objection) return;

  if (spec->takes == Takes::anchor) declare_anchor(schema, spec->name, member.value.string());
  if (spec->name == "$recursiveAnchor" && member.value.boolean()) {
    const ResourceId resource = state.graph.nodes[schema.node].resource;
    if (state.graph.resources[resource].root == schema.node)
      state.dynamic_anchors.emplace(std::pair{resource, recursive_anchor}, schema.node);
  }
  translate(schema, *spec, member.value, edges);
}

// Validation from one entry point needs only what it reaches, and the schemas that a reference could find by
// an identifier. Without an entry point, all of an OpenAPI description's schemas are checked.
void read_description(const Subschema& description) {
  Compilation& state = description.state;
  const bool wants_all = description.node == 0 && state.entry_fragment().empty();
  const bool is_3_0 = description.grammar.is_openapi_3_0();
  state.is_whole_description |= wants_all;
  if (is_3_0 && !wants_all) return;
  openapi::for_each_schema_object(
      description.value, state.budget, [&](Value value, std::string_view pointer) {
        if (!wants_all && !openapi::has_identifiers(value, state.budget)) return;
        const NodeId node = state.add_node(value, description.node, pointer);
        if (!is_schema(value, description.grammar.draft))
          return state.report({node}, "a Schema Object must be a schema, not " + excerpt(value));
        // Here `$schema` counts even without an `$id`.
        const Head head(value);
        MetaSchema meta{description.grammar};
        if (head.meta_schema && head.id.empty() && !is_3_0)
          meta = state.registry.meta_schema(head.meta_schema, *state.origin_of(node).source);
        if (meta.problem) state.report({node, head.declarer}, *meta.problem);
        read({state, node, value, meta.grammar});
      });
}

// `schema.grammar` is that of the schema around it.
void read(Subschema schema) {
  Compilation& state = schema.state;
  state.budget.spend(8);
  const Head head(schema.value);
  const bool is_resource = identify(schema, head);
  const std::size_t first_keyword = state.keywords.size();
  const std::size_t first_note = state.notes.size();
  if (schema.value.type() == Type::object) {
    for (const Member& member : schema.value.members()) {
      if (!head.hides(member.name, schema.grammar, is_resource)) read_keyword(schema, member);
    }
  } else if (schema.value.type() == Type::boolean && !schema.value.boolean()) {
    state.keywords.push_back({.op = Op::never, .value = schema.value});
  }
  if (state.is_whole_description && schema.grammar.is_openapi_3_0() && !head.has_ref)
    openapi::check_3_0(schema.value, std::bind_front(&Subschema::report, &schema));

  const std::span<Keyword> keywords = state.take(state.keywords, first_keyword);
  const auto comes_first = [](const Keyword& keyword) { return !is_unevaluated(keyword.op); };
  if (!std::ranges::is_partitioned(keywords, comes_first))
    std::stable_partition(keywords.begin(), keywords.end(), comes_first);
  for (Keyword& keyword : keywords) {
    if (keyword.op == Op::ref || keyword.op == Op::dynamic_ref)
      state.links.push_back({schema.node, &keyword});
  }
  state.graph.nodes[schema.node].keywords = keywords;
  state.graph.nodes[schema.node].notes = state.take(state.notes, first_note);
  if (is_resource && head.is_description) read_description(schema);
}

}  // namespace

void read_document(Compilation& state, Source& source, const Grammar& assumed) {
  if (source.node != no_node) return;
  const NodeId node = source.node = state.add_node(source.root, no_node, {});
  add_resource(state, node, source.uri, {&source, assumed});
  if (source.problem) return state.report(source, *source.problem);
  read({state, node, source.root, assumed});
  source.searched = true;
  const Dialect draft = state.origin_of(node).grammar.draft;
  if (node == 0 && state.entry_fragment().empty() && !is_schema(source.root, draft)) {
    state.report({node}, fmt::format("a schema must be an object{}, not {}",
                                     draft >= Dialect::draft6 ? " or a boolean" : "", excerpt(source.root)));
  }
}

NodeId read_detached(Compilation& state, Value schema, NodeId parent, std::string_view step) {
  const NodeId node = state.add_node(schema, parent, step);
  state.detached.insert(node);
  read({state, node, schema, state.origin_of(node).grammar});
  return node;
}

}  // namespace assay::schema
