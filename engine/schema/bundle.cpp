// Each document becomes an embedded resource with its own `$schema` and an absolute `$id`, so dialects and
// dynamic scopes stay as they were. Each reference is rewritten to name the resource that it resolved to, so
// the bundle needs no registry, root or loose lookup.
#include "schema/bundle.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "format/formats.h"
#include "schema/compilation.h"
#include "schema/pretty.h"
#include "schema/uri.h"

namespace assay::schema {
namespace {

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

class Bundler {
 public:
  explicit Bundler(Compilation& compilation) : state_(compilation), graph_(compilation.graph) {}

  std::string write() {
    name_resources();
    choose_layout();
    for (const Link& link : state_.links) rewrite(link);
    if (entry_is_host_) {
      write_resource(0);
    } else {
      write_host();
    }
    return out_.take();
  }

 private:
  Value root_of(ResourceId resource) const { return state_.values[graph_.resources[resource].root]; }
  Dialect dialect_of(ResourceId resource) const { return state_.origins[resource].grammar.dialect; }
  bool is_document(ResourceId resource) const {
    return graph_.nodes[graph_.resources[resource].root].parent == no_node;
  }
  bool is_built_in(ResourceId resource) const { return state_.origins[resource].source->built_in; }

  // A resource keeps its URI if that is absolute, unique and no path on this computer.
  void name_resources() {
    UniqueNames names;
    uris_.resize(graph_.resources.size());
    for (ResourceId resource = 0; resource < uris_.size(); ++resource) {
      if (is_built_in(resource)) names.take(uris_[resource] = graph_.resources[resource].uri);
    }
    for (ResourceId resource = 0; resource < uris_.size(); ++resource) {
      const std::string& uri = graph_.resources[resource].uri;
      if (format::is_uri(uri) && !uri.starts_with("file:") && names.take(uri)) uris_[resource] = uri;
    }
    for (ResourceId resource = 0; resource < uris_.size(); ++resource) {
      if (root_of(resource).type() == Type::object) resources_.emplace(root_of(resource).address(), resource);
      if (!uris_[resource].empty()) continue;
      const std::string_view segment = last_segment(graph_.resources[resource].uri);
      const std::string uri = fmt::format("urn:bundle:{}", segment);
      uris_[resource] = names.take_like(!segment.empty() && format::is_uri(uri) ? uri : "urn:bundle:schema");
    }
  }

  // A boolean has no room for an identifier, and up to draft 7 `$ref` would hide it.
  bool can_hold_keywords(ResourceId resource) const {
    const Value root = root_of(resource);
    return root.type() == Type::object && !(root.find("$ref") && ref_hides_siblings(dialect_of(resource)));
  }

  bool is_wrapped(ResourceId resource) const { return wrapped_.contains(resource); }
  bool needs_id(ResourceId resource) const { return resource != 0 || entry_needs_id_; }

  // An array is no schema, though pointers may lead into it.
  std::string_view wrapper_of(ResourceId resource) const {
    return root_of(resource).type() == Type::array ? "x-document" : all_of_keyword(dialect_of(resource));
  }

  // The entry document holds the others where it can. Otherwise a new schema holds them all.
  void choose_layout() {
    for (ResourceId resource = 1; resource < uris_.size(); ++resource) {
      if (is_document(resource) && !is_built_in(resource)) embedded_.push_back(resource);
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
      if (!can_hold_keywords(resource)) wrapped_.insert(resource);
    }
  }

  void rewrite(const Link& link) {
    const Keyword& keyword = *link.keyword;
    const ResourceId from = graph_.nodes[link.node].resource;
    const std::string_view written = keyword.value.string();
    const bool is_anchor_name = keyword.op == Op::dynamic_ref && written.find('#') == std::string_view::npos;
    if (is_anchor_name && dialect_of(from) == Dialect::v1) return;
    const bool is_root = keyword.op == Op::ref && keyword.edges[0].node == graph_.resources[link.base].root;
    const std::string fragment = fragment_in(link.base, is_root ? "" : split_fragment(written).fragment);
    if (link.base == 0 && from != 0) entry_needs_id_ = true;
    references_[keyword.value.address()] = link.base != from  ? uris_[link.base] + fragment
                                           : fragment.empty() ? "#"
                                                              : fragment;
  }

  // With its "#", unless it is empty.
  std::string fragment_in(ResourceId resource, std::string_view fragment) const {
    if (fragment.empty()) return {};
    if (!is_wrapped(resource) || !percent_decode(fragment).starts_with('/'))
      return fmt::format("#{}", fragment);
    return fmt::format("#/{}/0{}", wrapper_of(resource), fragment);
  }

  std::string_view meta_schema_of(ResourceId resource) {
    // A registered meta-schema might switch off the `allOf` that wraps a boolean.
    if (root_of(resource).type() != Type::object) return meta_schema_uri(dialect_of(resource));
    const Origin& origin = state_.origins[resource];
    const NodeId node = origin.meta_schema.source ? state_.node_of(origin.meta_schema.value) : no_node;
    return node == no_node ? origin.grammar.meta_schema : uris_[graph_.nodes[node].resource];
  }

  void write_host() {
    std::string_view fragment = state_.entry_fragment();
    const ResourceId base = state_.entry_base;
    if (graph_.entry == graph_.resources[base].root) fragment = {};
    out_.open('{');
    out_.member("$schema", meta_schema_uri(host_dialect_));
    out_.name(all_of_keyword(host_dialect_));
    out_.open('[');
    out_.open('{');
    out_.member("$ref", uris_[base] + fragment_in(base, fragment));
    out_.close('}');
    out_.close(']');
    write_definitions(std::nullopt);
    out_.close('}');
  }

  // The host's own definitions, then the embedded documents.
  void write_definitions(const std::optional<Value>& own) {
    UniqueNames names;
    out_.name(defs_keyword(host_dialect_));
    out_.open('{');
    if (own) {
      for (const Member& member : own->members()) {
        names.take(std::string(member.name));
        write_member(member);
      }
    }
    for (const ResourceId resource : embedded_) {
      out_.name(names.take_like(uris_[resource]));
      write_resource(resource);
    }
    out_.close('}');
  }

  void write_resource(ResourceId resource) {
    const Value root = root_of(resource);
    if (root.type() != Type::object && !is_wrapped(resource)) return write_value(root);
    out_.open('{');
    if (is_document(resource) || root.find("$schema")) out_.member("$schema", meta_schema_of(resource));
    if (needs_id(resource)) out_.member(id_keyword(dialect_of(resource)), uris_[resource]);
    if (is_wrapped(resource)) {
      write_wrapped(resource);
    } else {
      write_keywords(resource);
    }
    out_.close('}');
  }

  void write_wrapped(ResourceId resource) {
    out_.name(wrapper_of(resource));
    out_.open('[');
    if (root_of(resource).type() == Type::object) {
      out_.open('{');
      write_keywords(resource);
      out_.close('}');
    } else {
      write_value(root_of(resource));
    }
    out_.close(']');
  }

  // All of a resource's keywords but those that `write_resource` has replaced.
  void write_keywords(ResourceId resource) {
    const bool hosts = resource == 0 && entry_is_host_ && !embedded_.empty();
    const std::string_view definitions = defs_keyword(host_dialect_);
    for (const Member& member : root_of(resource).members()) {
      const bool is_id = member.name == id_keyword(dialect_of(resource));
      if (member.name == "$schema" || (is_id && needs_id(resource))) continue;
      if (!hosts || member.name != definitions) write_member(member);
    }
    if (hosts) write_definitions(root_of(resource).find(definitions));
  }

  void write_member(const Member& member) {
    out_.name(member.name);
    write_value(member.value);
  }

  void write_value(Value value) {
    state_.budget.spend(4);
    if (const auto reference = references_.find(value.address()); reference != references_.end()) {
      out_.string(reference->second);
    } else if (const auto resource = resources_.find(value.address()); resource != resources_.end()) {
      write_resource(resource->second);
    } else if (value.type() == Type::object) {
      out_.open('{');
      for (const Member& member : value.members()) write_member(member);
      out_.close('}');
    } else if (value.type() == Type::array) {
      out_.open('[');
      for (const Value item : value.items()) write_value(item);
      out_.close(']');
    } else {
      out_.literal(value.to_json());
    }
  }

  Compilation& state_;
  const Graph& graph_;
  PrettyWriter out_;
  std::vector<std::string> uris_;  // by resource
  std::vector<ResourceId> embedded_;
  std::set<ResourceId> wrapped_;  // those that go inside an `allOf`
  Dialect host_dialect_ = Dialect::draft2020_12;
  bool entry_is_host_ = false;
  bool entry_needs_id_ = false;
  // By the address of a value.
  std::unordered_map<const void*, ResourceId> resources_;
  std::unordered_map<const void*, std::string> references_;
};

}  // namespace

std::string write_bundle(std::string_view text, const Options& options, Budget& budget) {
  Compilation compilation(text, options, budget);
  compilation.run(true);
  return Bundler(compilation).write();
}

}  // namespace assay::schema
