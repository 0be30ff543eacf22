// The part of the Reader that finds resources, their dialects and their anchors.
#include <fmt/format.h>

#include <algorithm>

#include "schema/reader.h"
#include "schema/shapes.h"
#include "schema/uri.h"

namespace assay::schema {
namespace {

std::string_view text_or_empty(const std::optional<Value>& value) {
  return value && value->type() == Type::string ? value->string() : std::string_view{};
}

}  // namespace

void Reader::add_resource(NodeId root, std::string uri, Origin origin) {
  graph_.nodes[root].resource = static_cast<ResourceId>(graph_.resources.size());
  graph_.resources.push_back({std::move(uri), root, {}});
  state_.origins.push_back(origin);
}

// By `$schema`, or as an OpenAPI description does. `site` becomes the member that says it.
std::optional<MetaSchema> Reader::declared_dialect(NodeId node, const Head& head, Site& site) {
  Source& source = *state_.origins[graph_.nodes[node].resource].source;
  const Value object = state_.values[node];
  const std::optional<Dialect> openapi = head.openapi ? openapi_dialect(object) : std::nullopt;
  std::optional<Value> uri = head.schema;
  site = {node, "$schema"};
  // A description's own `$schema` is there for editors.
  if (openapi && !official_dialect(text_or_empty(uri))) {
    uri = openapi == Dialect::openapi_3_1 ? object.find("jsonSchemaDialect") : std::nullopt;
    site.keyword = uri ? "jsonSchemaDialect" : "openapi";
    if (!uri) return state_.grammars.named(meta_schema_uri(*openapi), source);
    return state_.grammars.named(text_or_empty(uri), source);
  }
  if (!uri || uri->type() != Type::string || is_versionless(uri->string())) return std::nullopt;
  return state_.grammars.named(uri->string(), source);
}

// Acts on `$schema` and `$id`. Their shapes are checked later, like those of all keywords.
void Reader::identify(NodeId node, const Head& head) {
  const bool is_root = graph_.nodes[node].parent == no_node;
  if (!is_root && !head.id && !head.old_id) return;
  const ResourceId outer = graph_.nodes[node].resource;
  Origin origin = state_.origins[outer];
  const Dialect outer_dialect = origin.grammar.dialect;

  Site declaration;
  std::optional<MetaSchema> meta = declared_dialect(node, head, declaration);
  // OpenAPI 3.0 has no identifiers, but a bundle gives one to each document, beside its `$schema`.
  if (!meta && !is_root && origin.grammar.is_openapi_3_0()) return;
  origin.names_dialect |= meta.has_value();
  if (!meta && is_root) {
    meta = state_.grammars.allowed(node == 0 ? state_.grammars.fallback()
                                             : MetaSchema{origin.grammar, {}, origin.meta_schema});
  }
  if (meta) {
    origin.grammar = meta->grammar;
    origin.meta_schema = meta->registered;
  }
  const Dialect dialect = origin.grammar.dialect;
  const Site site{node, id_keyword(dialect)};
  const UriParts id = split_fragment(text_or_empty(dialect <= Dialect::draft4 ? head.old_id : head.id));
  // An embedded resource is identified even beside `$ref` if the dialect around it says so.
  const bool is_hidden = head.ref && ref_hides_siblings(is_root ? dialect : std::max(dialect, outer_dialect));
  if (is_hidden && !is_root) return;

  origin.has_id = !id.document.empty();
  std::string uri = origin.has_id ? resolve_uri(graph_.resources[outer].uri, id.document) : "";
  state_.budget.spend(4 * uri.size());
  // In drafts 3 and 4 an `id` may repeat the base before its fragment.
  if (!is_root && !id.fragment.empty() && uri == graph_.resources[outer].uri) origin.has_id = false;
  if (origin.has_id) declare_id(site, uri);

  if (is_root) {
    state_.origins[outer] = origin;
    // A hidden `$id` is still the best base for a document that has no URI.
    const bool is_base = origin.has_id && !(is_hidden && has_scheme(origin.source->uri));
    if (is_base) graph_.resources[outer].uri = std::move(uri);
  } else if (origin.has_id) {
    add_resource(node, std::move(uri), origin);
  }
  if (meta && !meta->failure.empty() && (is_root || origin.has_id)) state_.report(declaration, meta->failure);

  // Generators write an `$id` that merely repeats the schema's JSON Pointer.
  if (dialect <= Dialect::draft7 && !is_hidden && !id.fragment.empty() && !id.fragment.starts_with('/')) {
    declare_anchor(site, state_.storage->copy_text(percent_decode(id.fragment)));
  }
}

void Reader::declare_id(Site site, const std::string& uri) {
  const Value value = state_.values[site.node];
  Source* source = state_.origins[graph_.nodes[site.node].resource].source;
  const Value first = state_.registry.declare(uri, {source, value});
  if (first.address() != value.address() && !state_.comparer.equal(first, value, state_.budget)) {
    state_.report(site,
                  fmt::format("must be unique, but {} identifies another schema too", excerpt_uri(uri)));
  }
}

void Reader::declare_anchor(Site site, std::string_view name) {
  const ResourceId resource = graph_.nodes[site.node].resource;
  const Dialect dialect = state_.origins[resource].grammar.dialect;
  const std::pair key{resource, name};
  if (name == recursive_anchor && site.keyword == "$recursiveAnchor") {
    if (graph_.resources[resource].root == site.node) state_.dynamic_anchors.emplace(key, site.node);
    return;
  }
  const bool is_dynamic = site.keyword == "$dynamicAnchor";
  // Before v1, the two kinds of anchor share their names.
  AnchorMap& anchors = is_dynamic && dialect == Dialect::v1 ? state_.dynamic_anchors : state_.anchors;
  const NodeId first = anchors.emplace(key, site.node).first->second;
  if (is_dynamic) state_.dynamic_anchors.emplace(key, site.node);
  if (first == site.node) return;
  const bool is_copy = dialect <= Dialect::draft7 &&
                       state_.comparer.equal(state_.values[first], state_.values[site.node], state_.budget);
  if (!is_copy) {
    state_.report(site, fmt::format("must be unique in its resource, but {} names another subschema too",
                                    excerpt(name)));
  }
}

}  // namespace assay::schema
