// Finds the entry point and the target of each reference.
//
//   {"$ref": "pets.json#/components/Cat"}
//
// has the registry find "pets.json" and the reader read it. The pointer then leads into an unknown keyword,
// so the reader is called again for what lies there. Whatever is read brings links of its own, until none is
// left.
#include <fmt/format.h>

#include <optional>
#include <stdexcept>

#include "json/pointer.h"
#include "schema/compilation.h"
#include "schema/keywords.h"
#include "support/uri.h"

namespace assay::schema {
namespace {

NodeId find_anchor(const AnchorMap& anchors, ResourceId resource, std::string_view name) {
  const auto found = anchors.find({resource, name});
  return found == anchors.end() ? no_node : found->second;
}

class Linker {
 public:
  explicit Linker(Compilation& state)
      : state_(state), graph_(state.graph), walker_(state.scratch, state.budget) {}

  void run(bool with_meta_schemas) {
    find_root();
    find_entry();
    link_all();
    for (ResourceId resource = 0; with_meta_schemas && resource < state_.origins.size(); ++resource) {
      Source* source = state_.registry.registered_meta_schema(state_.origins[resource].grammar).source;
      if (source) read_document(state_, *source, state_.registry.default_grammar());
      if (next_link_ < state_.links.size()) link_all();
    }
    number_dynamic_anchors();
    if (state_.links.empty()) return;
    std::vector<Visit> visits(graph_.nodes.size());
    report_cycles(graph_.entry, {}, visits);
  }

 private:
  enum class Visit : std::uint8_t { not_yet, on_path, done };

  // A search that fails returns this, which keeps the reason for `report_missing`.
  std::nullopt_t missing(Problem why) {
    problem_ = std::move(why);
    return std::nullopt;
  }
  std::nullopt_t missing(std::string why) { return missing(Problem{.message = std::move(why)}); }

  void report_missing(Site site, std::string_view what) {
    problem_.message.insert(0, what);
    state_.report(site, problem_);
  }

  Value root_of(ResourceId resource) const { return graph_.nodes[graph_.resources[resource].root].value; }

  void find_root() {
    const Options& options = state_.options;
    if (!options.root.empty()) {
      root_name_ = options.root;
      if (!root().source)
        throw std::invalid_argument("the root " + excerpt_uri(options.root) + " is not in the registry");
    } else if (!state_.origins[0].has_id && options.registry.contains(options.default_root)) {
      root_name_ = options.default_root;
    }
  }

  // Looked up on demand: a schema with no "#/..." reference never parses the default root.
  const Found& root() {
    if (root_.source) return root_;
    const Origin& entry = state_.origins[0];
    root_ = state_.registry.find(normalize_uri(root_name_), root_name_, *entry.source, entry.grammar);
    return root_;
  }

  void find_entry() {
    const std::string_view fragment = state_.entry_fragment();
    if (fragment.empty()) return;
    state_.site = {};
    const std::optional<ResourceId> base = local_base(0, fragment);
    const std::optional<NodeId> target = base ? resolve_in(*base, fragment) : std::nullopt;
    if (!base || !target) return report_missing({0}, "the entry point cannot be found: ");
    graph_.entry = *target;
    state_.entry_base = *base;
  }

  // What one reference reaches may hold an identifier that another needs, so failures are tried again for as
  // long as more gets read.
  void link_all() {
    std::vector<std::size_t> waiting;
    std::size_t known_nodes = 0;
    do {
      known_nodes = graph_.nodes.size();
      std::erase_if(waiting, [&](std::size_t link) { return try_link(link); });
      for (; next_link_ < state_.links.size(); ++next_link_) {
        if (!try_link(next_link_)) waiting.push_back(next_link_);
      }
    } while (!waiting.empty() && graph_.nodes.size() > known_nodes);
    for (const std::size_t link : waiting) {
      if (!try_link(link)) report_missing(site_of(state_.links[link]), "cannot be resolved: ");
    }
  }

  static Site site_of(const Link& link) { return {link.node, link.keyword->name}; }

  bool try_link(std::size_t index) {
    const Link link = state_.links[index];  // a copy, since reading adds links
    Keyword& keyword = *link.keyword;
    state_.site = site_of(link);
    state_.budget.spend(8 + keyword.value.string().size());
    const ResourceId from = graph_.nodes[link.node].resource;
    if (const std::string_view name = bare_dynamic_name(keyword, from); !name.empty()) {
      dynamic_links_.emplace_back(link, name);
      keyword.edges = state_.arena.array(1, Edge{find_anchor(state_.dynamic_anchors, from, name)});
      state_.links[index].base = from;
      return true;
    }
    const auto [document, fragment] = split_fragment(keyword.value.string());
    const auto base = document.empty() ? local_base(from, fragment) : remote_base(from, document);
    const auto target = base ? resolve_in(*base, fragment) : std::nullopt;
    if (!base || !target) return false;
    if (keyword.op == Op::dynamic_ref) settle_dynamic(link, *target, fragment);
    keyword.edges = state_.arena.array(1, Edge{*target});
    state_.links[index].base = *base;
    return true;
  }

  // v1's `$dynamicRef` holds an anchor's name, which its own resource need not have.
  std::string_view bare_dynamic_name(const Keyword& keyword, ResourceId from) const {
    if (keyword.op != Op::dynamic_ref || state_.origins[from].grammar.draft != Dialect::v1) return {};
    std::string_view name = keyword.value.string();
    if (name.starts_with('#')) name.remove_prefix(1);
    return name.find_first_of("#/") == std::string_view::npos ? name : std::string_view{};
  }

  // Before v1, a dynamic reference is a plain one unless its target carries the matching dynamic anchor.
  void settle_dynamic(const Link& link, NodeId target, std::string_view fragment) {
    const bool is_recursive = link.keyword->name == "$recursiveRef";
    const std::string name = is_recursive ? std::string(recursive_anchor) : percent_decode(fragment);
    const auto anchor = state_.dynamic_anchors.find({graph_.nodes[target].resource, name});
    if (anchor != state_.dynamic_anchors.end() && anchor->second == target) {
      dynamic_links_.emplace_back(link, anchor->first.second);
    } else {
      link.keyword->op = Op::ref;
    }
  }

  void number_dynamic_anchors() {
    std::map<std::string_view, AnchorId> ids;
    for (const auto& [link, name] : dynamic_links_) {
      link.keyword->anchor = ids.try_emplace(name, ids.size()).first->second;
    }
    graph_.anchor_count = ids.size();
    std::vector<bool> is_declared(ids.size());
    for (const auto& [key, node] : state_.dynamic_anchors) {
      const auto id = ids.find(key.second);
      if (id == ids.end()) continue;
      graph_.resources[key.first].dynamic_anchors.push_back({id->second, node});
      is_declared[id->second] = true;
    }
    for (const auto& [link, name] : dynamic_links_) {
      if (is_declared[link.keyword->anchor]) continue;
      state_.report(site_of(link), "cannot be resolved: no schema has the dynamic anchor " + excerpt(name));
    }
  }

  // The resource in which a fragment alone is looked for: its own, or `Options::root`.
  std::optional<ResourceId> local_base(ResourceId from, std::string_view fragment) {
    if (from != 0 || root_name_.empty() || !percent_decode(fragment).starts_with('/')) return from;
    const std::optional<Value> own = peek(root_of(0), fragment);
    const std::optional<Value> rooted = peek(root().value, fragment);
    if (own && rooted && !state_.comparer.equal(*own, *rooted, state_.budget)) {
      return missing(fmt::format("{} is ambiguous: the schema and its root {} hold different things there",
                                 excerpt(fmt::format("#{}", fragment)), state_.registry.show(root_name_)));
    }
    return own ? from : enter(root(), from);
  }

  std::optional<Value> peek(Value document, std::string_view fragment) {
    const std::span<const json::Stop> stops = follow(document, fragment);
    return stops.empty() ? std::nullopt : std::optional(stops.back().value);
  }

  // The resource that the part of a reference before its fragment stands for.
  std::optional<ResourceId> remote_base(ResourceId from, std::string_view written) {
    if (const auto known = documents_.find({from, written}); known != documents_.end()) return known->second;
    const std::string uri = resolve_uri(graph_.resources[from].uri, written);
    state_.budget.spend(4 * uri.size());
    const Origin& origin = state_.origins[from];
    const Found found = state_.registry.find(uri, written, *origin.source, origin.grammar);
    const std::optional<ResourceId> base = found.problem ? missing(*found.problem) : enter(found, from);
    if (base) documents_.emplace(std::pair{from, written}, *base);
    return base;
  }

  // A document that names no dialect has its referrer's, so it is read once for each dialect that refers to
  // it.
  Source& reading_for(Source& source, const Origin& referrer) {
    if (source.node == no_node || source.node == 0 || source.problem || &source == referrer.source)
      return source;
    const Origin& origin = state_.origin_of(source.node);
    if (origin.names_dialect || origin.grammar.meta_schema == referrer.grammar.meta_schema) return source;
    if (!source.other_reading) source.other_reading = &state_.registry.add(source.name, source.text);
    return reading_for(*source.other_reading, referrer);
  }

  std::optional<ResourceId> enter(const Found& found, ResourceId from) {
    const Origin referrer = state_.origins[from];  // a copy, since reading adds origins
    const bool is_whole = found.value.address() == found.source->root.address();
    Source& source = is_whole ? reading_for(*found.source, referrer) : *found.source;
    const Site site = state_.site;
    read_document(state_, source, referrer.grammar);
    state_.site = site;
    const NodeId node = is_whole ? source.node : state_.node_of(found.value);
    if (node == no_node) return missing("its target is not a schema of " + state_.registry.show(source.name));
    return graph_.nodes[node].resource;
  }

  std::optional<NodeId> resolve_in(ResourceId base, std::string_view fragment) {
    const NodeId root = graph_.resources[base].root;
    // A document that cannot be read has been reported once; references into it add nothing.
    const Origin& origin = state_.origins[base];
    if (origin.source->problem || origin.grammar.vocabularies == 0) return root;
    if (fragment.empty() && is_schema(root_of(base), origin.grammar.draft)) return root;
    if (fragment.empty()) return not_a_schema(root_of(base));

    if (fragment.starts_with('/') || percent_decode(fragment).starts_with('/')) {
      const std::span<const json::Stop> stops = follow(root_of(base), fragment);
      if (!stops.empty()) return reach(base, stops);
      return missing(
          fmt::format("{} has nothing at {}", describe(base), excerpt(fmt::format("#{}", fragment))));
    }
    const std::string name = percent_decode(fragment);
    NodeId node = find_anchor(state_.anchors, base, name);
    if (node == no_node) node = find_anchor(state_.dynamic_anchors, base, name);
    if (node == no_node) return missing(fmt::format("{} has no anchor {}", describe(base), excerpt(name)));
    return node;
  }

  // Takes the fragment as percent-encoded and, if that leads nowhere, as it stands. Sets `pointer_`.
  std::span<const json::Stop> follow(Value document, std::string_view fragment) {
    if (fragment.find('%') != std::string_view::npos) {
      pointer_ = percent_decode(fragment);
      const std::span<const json::Stop> stops = walker_.follow(document, pointer_);
      if (!stops.empty() || !fragment.starts_with('/')) return stops;
    }
    pointer_ = fragment;
    return walker_.follow(document, pointer_);
  }

  // The node at the end of `pointer_`, which is read now if no keyword leads to it.
  std::optional<NodeId> reach(ResourceId base, std::span<const json::Stop> stops) {
    if (const NodeId node = state_.node_of(stops.back().value); node != no_node) return node;
    NodeId nearest = graph_.resources[base].root;
    std::size_t start = 0;
    for (const json::Stop& stop : stops) {
      NodeId node = state_.node_of(stop.value);
      if (node == no_node) {
        const Dialect dialect = state_.origin_of(nearest).grammar.draft;
        const bool is_last = &stop == &stops.back();
        if (is_last && !is_schema(stop.value, dialect)) return not_a_schema(stop.value);
        // An identifier on the way sets the base of all that lies below it.
        const std::optional<Value> id =
            is_last ? std::nullopt : walker_.child(stop.value, id_keyword(dialect));
        if (!is_last && !(id && id->type() == Type::string)) continue;
        node = read_detached(state_, stop.value, nearest,
                             std::string_view(pointer_).substr(start, stop.end - start));
      }
      nearest = node;
      start = stop.end;
    }
    return nearest;
  }

  std::nullopt_t not_a_schema(Value value) {
    return missing("its target must be a schema, not " + excerpt(value));
  }

  // Follows `$ref` and `allOf`, as every document does. `allOf` only leads downwards, so a cycle has a
  // reference, and the last one is blamed.
  void report_cycles(NodeId node, Site last_reference, std::vector<Visit>& visits) {
    state_.budget.spend();
    if (visits[node] == Visit::on_path)
      state_.report(
          last_reference,
          "must not lead back to itself through references and \"allOf\" alone: that cycle never ends");
    if (visits[node] != Visit::not_yet) return;
    visits[node] = Visit::on_path;
    for (const Keyword& keyword : graph_.nodes[node].keywords) {
      if (keyword.op != Op::ref && keyword.op != Op::all_of) continue;
      const Site site = keyword.op == Op::ref ? Site{node, keyword.name} : last_reference;
      for (const Edge& edge : keyword.edges) report_cycles(edge.node, site, visits);
    }
    visits[node] = Visit::done;
  }

  std::string describe(ResourceId resource) const {
    const std::string& uri = graph_.resources[resource].uri;
    return uri.empty() ? "the schema" : state_.registry.show(uri);
  }

  Compilation& state_;
  Graph& graph_;
  json::PointerWalker walker_;
  std::string pointer_;
  Problem problem_;  // why the last reference that failed did so
  std::string_view root_name_;
  Found root_;
  std::size_t next_link_ = 0;
  std::map<std::pair<ResourceId, std::string_view>, ResourceId> documents_;  // by referrer and reference
  std::vector<std::pair<Link, std::string_view>> dynamic_links_;             // with their anchors' names
};

}  // namespace

void link(Compilation& compilation, bool with_meta_schemas) { Linker(compilation).run(with_meta_schemas); }

}  // namespace assay::schema
