// Writes a schema and all it refers to as one document.
//
// Each document becomes an embedded resource with its own `$schema` and an absolute `$id`, so dialects and
// dynamic scopes stay as they were. The identifiers are chosen so that references resolve as written; one
// that still would not is rewritten, so the bundle needs no registry, root or loose lookup.
//
// With `local_refs` the documents lose their identifiers instead, and each reference becomes a JSON Pointer.
//
// The bundle is written twice: once to learn where each target ends up, then with the references that follow.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "assay/assay.h"
#include "extras/placing_writer.h"
#include "extras/with_compilation.h"
#include "format/formats.h"
#include "schema/compilation.h"
#include "schema/keywords.h"
#include "support/text.h"
#include "support/uri.h"

namespace assay::schema {
namespace {

// The base of documents that have no URI, or only a path on this computer. No such host can exist (RFC 2606).
constexpr std::string_view made_up_base = "https://bundle.invalid/";

// Hands out names that differ from all before.
class UniqueNames {
 public:
  bool take(const std::string& name) { return taken_.insert(name).second; }

  std::string take_like(const std::string& name) {
    std::string unique = name;
    while (!take(unique)) unique = fmt::format("{}-{}", name, ++repeats_[name] + 1);
    return unique;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> repeats_;
};

std::string_view all_of_keyword(Dialect dialect) { return dialect == Dialect::draft3 ? "extends" : "allOf"; }
std::string_view defs_keyword(Dialect dialect) {
  return dialect <= Dialect::draft7 ? "definitions" : "$defs";
}

// With its "#".
std::string pointer_fragment(std::string_view pointer) {
  std::string fragment = "#";
  append_to_uri(fragment, pointer);
  return fragment;
}

class Bundler {
 public:
  Bundler(Compilation& compilation, bool local_refs)
      : state_(compilation), graph_(compilation.graph), local_refs_(local_refs) {}

  std::string write() {
    name_resources();
    choose_layout();
    if (local_refs_) require_one_dialect();
    for (const Link& link : state_.links) note(link);
    write_once();
    for (const Link& link : state_.links) {
      if (is_left_out(resource_of(link.node))) continue;
      local_refs_ ? make_local(link) : keep_or_rewrite(link);
    }
    return write_once();
  }

 private:
  ResourceId resource_of(NodeId node) const { return graph_.nodes[node].resource; }
  Value root_of(ResourceId resource) const { return graph_.nodes[graph_.resources[resource].root].value; }
  const Grammar& grammar_of(ResourceId resource) const { return state_.origins[resource].grammar; }
  Dialect dialect_of(ResourceId resource) const { return grammar_of(resource).draft; }
  NodeId parent_of(ResourceId resource) const { return graph_.nodes[graph_.resources[resource].root].parent; }

  // An official meta-schema stays a reference, unless it can simply join a bundle of local references.
  bool is_left_out(ResourceId resource) const {
    const bool joins = local_refs_ && dialect_of(resource) <= Dialect::draft7 &&
                       grammar_of(resource).meta_schema == grammar_of(0).meta_schema;
    return state_.origins[resource].source->built_in && !joins;
  }

  [[noreturn]] void refuse_local(Site site, std::string_view why) {
    state_.report(site, fmt::format("{}, so the references cannot all be made local", why));
    state_.fail();
  }

  // ---- Names and layout

  // A resource keeps its URI if that is absolute, unique and no path on this computer. Any other gets the
  // URI by which it is first asked for.
  void name_resources() {
    UniqueNames names;
    const auto try_name = [&](ResourceId resource, const std::string& uri) {
      const bool is_free = uris_[resource].empty() && format::is_uri(uri) && !uri.starts_with("file:");
      if (is_free && names.take(uri)) uris_[resource] = uri;
    };
    uris_.resize(graph_.resources.size());
    for (const bool built_in : {true, false}) {
      for (ResourceId resource = 0; resource < uris_.size(); ++resource) {
        if (state_.origins[resource].source->built_in != built_in) continue;
        try_name(resource, graph_.resources[resource].uri);
      }
    }
    std::vector<std::vector<const Link*>> links_to(uris_.size());
    for (const Link& link : state_.links) links_to[link.base].push_back(&link);
    for (ResourceId resource = 0; resource < uris_.size(); ++resource) {
      for (const Link* link : links_to[resource]) {
        const std::string& base = uris_[resource_of(link->node)];
        if (!uris_[resource].empty() || base.empty()) continue;
        state_.budget.spend(4 * base.size());
        try_name(resource, resolve_uri(base, link->keyword->value.string()));
      }
      if (uris_[resource].empty()) {
        uris_[resource] = names.take_like(fmt::format("{}{}", made_up_base, short_name(resource)));
      }
      if (root_of(resource).type() == Type::object) resources_.emplace(root_of(resource).address(), resource);
    }
  }

  std::string short_name(ResourceId resource) const {
    const std::string_view segment =
        last_segment(parent_of(resource) == no_node ? state_.origins[resource].source->uri
                                                    : graph_.resources[resource].uri);
    const bool fits = !segment.empty() && format::is_uri(fmt::format("{}{}", made_up_base, segment));
    return std::string(fits ? segment : "schema");
  }

  // A boolean has no room for an identifier, and up to draft 7 `$ref` would hide it.
  bool can_hold_keywords(ResourceId resource) const {
    const Value root = root_of(resource);
    return root.type() == Type::object && !(root.find("$ref") && ref_hides_siblings(dialect_of(resource)));
  }

  // The entry document holds the others where it can. Otherwise a new schema holds them all.
  void choose_layout() {
    for (ResourceId resource = 1; resource < uris_.size(); ++resource) {
      if (parent_of(resource) == no_node && !is_left_out(resource)) embedded_.push_back(resource);
    }
    host_dialect_ = dialect_of(0);
    const bool is_mixed = std::any_of(embedded_.begin(), embedded_.end(), [&](ResourceId resource) {
      return dialect_of(resource) != host_dialect_;
    });
    // Embedded resources may differ in dialect only from 2019-09 on.
    if (is_mixed && host_dialect_ <= Dialect::draft7) host_dialect_ = Dialect::draft2020_12;
    entry_is_host_ =
        graph_.entry == 0 && host_dialect_ == dialect_of(0) && (embedded_.empty() || can_hold_keywords(0));
    if (!entry_is_host_) embedded_.insert(embedded_.begin(), 0);
    entry_needs_id_ = !entry_is_host_ || state_.origins[0].has_id;
    for (const ResourceId resource : embedded_) {
      const bool wraps =
          local_refs_ ? root_of(resource).type() != Type::object : !can_hold_keywords(resource);
      if (wraps) wrapped_.insert(resource);
    }
  }

  // Without identifiers, no part of the bundle can have a `$schema` of its own.
  void require_one_dialect() {
    for (ResourceId resource = 0; resource < uris_.size(); ++resource) {
      const Site site{graph_.resources[resource].root, {}};
      if (is_left_out(resource)) continue;
      if (state_.registry.registered_meta_schema(grammar_of(resource)).source != nullptr) {
        refuse_local(site, "this schema has a meta-schema of its own, which needs an identifier");
      }
      if (grammar_of(resource).meta_schema != grammar_of(0).meta_schema) {
        refuse_local(site, fmt::format("this schema's dialect is {} and the first one's is {}",
                                       excerpt_uri(grammar_of(resource).meta_schema),
                                       excerpt_uri(grammar_of(0).meta_schema)));
      }
    }
  }

  // ---- References

  // Has the first writing find the link's target.
  void note(const Link& link) {
    references_[link.keyword->value.address()] = {link.keyword->name, {}};
    const NodeId target = local_refs_ ? fixed_target(link) : link.keyword->edges[0].node;
    if (target != no_node) places_[graph_.nodes[target].value.address()];
    places_[root_of(link.base).address()];
  }

  // The target that a link has whichever way leads to it. The outermost dynamic anchor of a name wins, so
  // that is the entry point's, or the only one.
  NodeId fixed_target(const Link& link) {
    const Keyword& keyword = *link.keyword;
    if (keyword.op == Op::ref) return keyword.edges[0].node;
    std::vector<NodeId> targets;
    for (const Resource& resource : graph_.resources) {
      state_.budget.spend(1 + resource.dynamic_anchors.size());
      for (const DynamicAnchor& anchor : resource.dynamic_anchors) {
        if (anchor.anchor == keyword.anchor) targets.push_back(anchor.node);
      }
    }
    const auto stays_outside = [&](NodeId node) { return is_left_out(resource_of(node)); };
    if (stays_outside(link.node)) {
      const auto own = std::find_if_not(targets.begin(), targets.end(), stays_outside);
      if (own != targets.end()) refuse_local({*own, {}}, "this schema extends an official meta-schema");
      return no_node;
    }
    for (const NodeId target : targets) {
      if (targets.size() == 1 || resource_of(target) == resource_of(graph_.entry)) return target;
    }
    refuse_local({link.node, keyword.name}, "has a target that depends on the way to it");
  }

  const std::string& place_of(Value value) const { return places_.at(value.address()); }

  void make_local(const Link& link) {
    const NodeId target = fixed_target(link);
    Rewritten& reference = references_[link.keyword->value.address()];
    if (is_left_out(resource_of(target))) {
      const std::string_view fragment = split_fragment(link.keyword->value.string()).fragment;
      return rewrite(link, fmt::format("{}#{}", uris_[resource_of(target)], fragment));
    }
    if (!graph_.nodes[link.node].value.find("$ref")) reference.name = "$ref";
    rewrite(link, pointer_fragment(place_of(graph_.nodes[target].value)));
  }

  // Core 9.3.1 has a bundle leave its references unchanged, so only one that would go astray is rewritten.
  void keep_or_rewrite(const Link& link) {
    const ResourceId from = resource_of(link.node);
    const std::string_view written = link.keyword->value.string();
    const auto [document, fragment] = split_fragment(written);
    const bool is_anchor_name = link.keyword->op == Op::dynamic_ref && document == written;
    if (is_anchor_name && dialect_of(from) == Dialect::v1) return;

    state_.budget.spend(4 * (uris_[from].size() + written.size()));
    const bool uses_entry_id = !document.empty() && (link.base == 0 || (from == 0 && !has_scheme(document)));
    const bool entry_id_is_hidden = entry_is_host_ && !can_hold_keywords(0);
    const bool finds_document =
        resolve_uri(uris_[from], document) == uris_[link.base] && !(uses_entry_id && entry_id_is_hidden);
    const std::optional<std::string> moved = moved_fragment(link.base, fragment, link.keyword->edges[0].node);
    if ((finds_document && uses_entry_id) || (link.base == 0 && from != 0)) entry_needs_id_ = true;
    if (finds_document && !moved) return;

    std::string reference(finds_document ? document : link.base == from ? "" : uris_[link.base]);
    reference += moved.value_or(fmt::format("#{}", fragment));
    if (reference.size() > 1 && reference.ends_with('#')) reference.pop_back();
    rewrite(link, std::move(reference));
  }

  // The fragment, with its "#", that leads to the target now, if the written one no longer does.
  std::optional<std::string> moved_fragment(ResourceId base, std::string_view fragment, NodeId target) const {
    if (fragment.empty() || is_left_out(base)) return std::nullopt;
    const std::string decoded = percent_decode(fragment);
    if (!decoded.starts_with('/')) {
      // Up to draft 7, a root's anchor is part of the identifier that the bundle replaces.
      const bool is_lost = target == graph_.resources[base].root && dialect_of(base) <= Dialect::draft7;
      return is_lost ? std::optional("#") : std::nullopt;
    }
    const std::string pointer = place_of(graph_.nodes[target].value).substr(place_of(root_of(base)).size());
    if (pointer == decoded || pointer == fragment) return std::nullopt;
    return pointer_fragment(pointer);
  }

  void rewrite(const Link& link, std::string reference) {
    grow(reference.size());
    references_[link.keyword->value.address()].value = std::move(reference);
  }

  // One long name can be repeated for each of many references, which would make a small schema a huge bundle.
  void grow(std::size_t bytes) {
    const std::size_t limit = state_.options.limits.report_size;
    if ((growth_ += bytes) <= limit) return;
    throw LimitReached(fmt::format("bundling would add more than {} bytes to the schema", limit),
                       "report_size");
  }

  // ---- Writing

  std::string write_once() {
    // Deep nesting makes indentation quadratic, so it gets a share in proportion to the documents.
    out_ = PlacingWriter((std::size_t{1} << 20) + 4 * graph_.text_bytes);
    entry_is_host_ ? write_value(root_of(0)) : write_host();
    return out_.take();
  }

  void write_host() {
    const ResourceId base = state_.entry_base;
    const Value entry = graph_.nodes[graph_.entry].value;
    places_[entry.address()];
    places_[root_of(base).address()];
    out_.open('{');
    out_.member("$schema", local_refs_ ? grammar_of(0).meta_schema : meta_schema_uri(host_dialect_));
    out_.name(all_of_keyword(host_dialect_));
    out_.open('[');
    out_.open('{');
    out_.member("$ref", local_refs_ ? pointer_fragment(place_of(entry)) : entry_reference());
    out_.close('}');
    out_.close(']');
    write_definitions(std::nullopt);
    out_.close('}');
  }

  std::string entry_reference() const {
    const ResourceId base = state_.entry_base;
    const std::string_view fragment = state_.entry_fragment();
    if (graph_.entry == graph_.resources[base].root) return uris_[base];
    return uris_[base] + moved_fragment(base, fragment, graph_.entry).value_or(fmt::format("#{}", fragment));
  }

  // The host's own definitions, then the embedded documents.
  void write_definitions(const std::optional<Value>& own) {
    UniqueNames names;
    out_.name(defs_keyword(host_dialect_));
    out_.open('{');
    if (own) {
      for (const Member& member : own->members()) {
        names.take(std::string(member.name));
        out_.name(member.name);
        write_value(member.value);
      }
    }
    for (const ResourceId resource : embedded_) {
      out_.name(names.take_like(local_refs_ ? short_name(resource) : uris_[resource]));
      note_place(root_of(resource));
      write_resource(resource);
    }
    out_.close('}');
  }

  std::string_view meta_schema_of(ResourceId resource) {
    // A registered meta-schema might switch off the `allOf` that wraps a boolean.
    if (root_of(resource).type() != Type::object) return meta_schema_uri(dialect_of(resource));
    const Found registered = state_.registry.registered_meta_schema(grammar_of(resource));
    const NodeId node = registered.source ? state_.node_of(registered.value) : no_node;
    return node == no_node ? grammar_of(resource).meta_schema : uris_[resource_of(node)];
  }

  void write_resource(ResourceId resource) {
    const Value root = root_of(resource);
    const bool is_host = resource == 0 && entry_is_host_;
    out_.open('{');
    if (is_host || !local_refs_) {
      const bool is_document = parent_of(resource) == no_node;
      if (is_document || root.find("$schema")) out_.member("$schema", meta_schema_of(resource));
      if (!is_host || entry_needs_id_) {
        grow(uris_[resource].size());
        out_.member(id_keyword(dialect_of(resource)), uris_[resource]);
      }
    }
    wrapped_.contains(resource) ? write_wrapped(resource) : write_keywords(resource);
    out_.close('}');
  }

  // Definitions stay outside the wrapper, so that the pointers to them hold.
  void write_wrapped(ResourceId resource) {
    const Value root = root_of(resource);
    // An array is no schema, though pointers may lead into it.
    out_.name(root.type() == Type::array ? "x-document" : all_of_keyword(dialect_of(resource)));
    out_.open('[');
    if (root.type() == Type::object) {
      out_.open('{');
      write_keywords(resource);
      out_.close('}');
    } else {
      write_content(root);
    }
    out_.close(']');
    if (has_definitions_outside(resource)) {
      out_.name("definitions");
      write_value(*root.find("definitions"));
    }
  }

  // Beside `$ref` they may be unread, and need not be usable then.
  bool has_definitions_outside(ResourceId resource) {
    const std::optional<Value> definitions = root_of(resource).find("definitions");
    if (!wrapped_.contains(resource) || !definitions || definitions->type() != Type::object) return false;
    for (const Member& member : definitions->members()) {
      if (state_.node_of(member.value) == no_node) return false;
    }
    return true;
  }

  // All of a resource's keywords but those that are written elsewhere.
  void write_keywords(ResourceId resource) {
    const Value root = root_of(resource);
    const bool is_host = resource == 0 && entry_is_host_;
    const bool holds_documents = is_host && !embedded_.empty();
    const std::string_view definitions = holds_documents ? defs_keyword(host_dialect_) : "definitions";
    const bool moves_definitions = holds_documents || has_definitions_outside(resource);
    for (const Member& member : root.members()) {
      const bool is_id = member.name == id_keyword(dialect_of(resource));
      if (member.name == "$schema" || (is_id && (!is_host || entry_needs_id_))) continue;
      if (!moves_definitions || member.name != definitions) write_member(root, member);
    }
    if (holds_documents) write_definitions(root.find(definitions));
  }

  void write_member(Value object, const Member& member) {
    const NodeId node = state_.node_of(object);
    if (node != no_node && local_refs_ && is_identifier(node, member)) return;
    const auto reference = references_.find(member.value.address());
    if (reference != references_.end()) {
      const auto& [name, value] = reference->second;
      return out_.member(name, value.empty() ? member.value.string() : value);
    }
    out_.name(member.name);
    if (node != no_node && holds_data(member.name) && would_change(member.value)) {
      // A reference leads into data, such as a `const`. The data must stay as it is, so a copy is the schema.
      write_data(member.value);
      std::string name = fmt::format("x-{}", member.name);
      while (object.find(name)) name += "-copy";
      out_.name(name);
    }
    write_value(member.value);
  }

  bool is_identifier(NodeId node, const Member& member) const {
    const KeywordSpec* spec = find_keyword(member.name, grammar_of(resource_of(node)));
    if (spec == nullptr || member.value.type() == Type::object) return false;
    return spec->takes == Takes::identifier || spec->takes == Takes::anchor || member.name == "id" ||
           member.name == "$schema" || member.name == "$recursiveAnchor";
  }

  bool holds_data(std::string_view keyword) const {
    return keyword == "const" || keyword == "enum" || keyword == "default" || keyword == "examples" ||
           state_.options.custom_keywords.contains(keyword);
  }

  bool would_change(Value value) {
    state_.budget.spend(4);
    if (references_.contains(value.address()) || resources_.contains(value.address())) return true;
    if (value.type() == Type::object) {
      const NodeId node = state_.node_of(value);
      for (const Member& member : value.members()) {
        if (node != no_node && local_refs_ && is_identifier(node, member)) return true;
        if (would_change(member.value)) return true;
      }
    } else if (value.type() == Type::array) {
      for (const Value item : value.items()) {
        if (would_change(item)) return true;
      }
    }
    return false;
  }

  void write_data(Value value) {
    const std::string text = value.to_json();
    grow(text.size());
    out_.literal(text);
  }

  void note_place(Value value) {
    const auto place = places_.find(value.address());
    if (place == places_.end()) return;
    place->second = out_.next_pointer();
    grow(place->second.size());
  }

  void write_value(Value value) {
    state_.budget.spend(4);
    note_place(value);
    const auto resource = resources_.find(value.address());
    resource != resources_.end() ? write_resource(resource->second) : write_content(value);
  }

  void write_content(Value value) {
    if (value.type() == Type::object) {
      out_.open('{');
      for (const Member& member : value.members()) write_member(value, member);
      out_.close('}');
    } else if (value.type() == Type::array) {
      out_.open('[');
      for (const Value item : value.items()) write_value(item);
      out_.close(']');
    } else {
      out_.literal(value.to_json());
    }
  }

  struct Rewritten {
    std::string_view name;
    std::string value;  // empty if it stays as written
  };

  Compilation& state_;
  const Graph& graph_;
  bool local_refs_;
  PlacingWriter out_;
  std::size_t growth_ = 0;
  std::vector<std::string> uris_;  // by resource
  std::vector<ResourceId> embedded_;
  std::set<ResourceId> wrapped_;  // those that go inside an `allOf`
  Dialect host_dialect_ = Dialect::draft2020_12;
  bool entry_is_host_ = false;
  bool entry_needs_id_ = false;
  // By the address of a value.
  std::unordered_map<const void*, ResourceId> resources_;
  std::unordered_map<const void*, Rewritten> references_;
  std::unordered_map<const void*, std::string> places_;  // the JSON Pointers of targets in the bundle
};

}  // namespace
}  // namespace assay::schema

std::string assay::bundle(std::string_view schema_text, const Options& options, const BundleOptions& how) {
  return schema::with_compilation(
      schema_text, options, !how.local_refs,
      [&](schema::Compilation& compilation) { return schema::Bundler(compilation, how.local_refs).write(); });
}
