#include "authoring/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "api/compiled.h"
#include "assay/json.h"
#include "json/tape.h"
#include "plan/fuel.h"
#include "plan/specialise.h"
#include "support/hash.h"
#include "support/uri.h"

namespace assay::authoring {
namespace {

// Starts the walk at any subschema, and lets one keyword pass.
class Asking : public walk::Observer {
 public:
  Asking(walk::Walk& walk, NodeId node, const Keyword* waived)
      : Observer(walk, walk::Extent::first_failure), node_(node), waived_(waived) {
    watched = waived == nullptr ? 0 : bit(waived->op);
  }

  bool subschema(walk::Frame& frame) override {
    if (frame.parent == nullptr) frame.node = node_;
    return walk_.evaluate(frame, waived_ == nullptr ? nullptr : this);
  }
  bool keyword(walk::Frame& frame) override {
    return frame.keyword == waived_ || walk_.evaluate_keyword(frame);
  }

 private:
  NodeId node_;
  const Keyword* waived_;
};

// Sorts subschemas into shapes as one minimises an automaton. At first all have one shape. Each round then
// parts those that differ in their keywords or in the shapes of their subschemas, until a round parts none.
// Annotations, the order of keywords, members and branches, and references on the way make no difference.
class Twins {
 public:
  explicit Twins(Model& model) : model_(model), parts_(model.graph().nodes.size()) {
    for (NodeId node = 0; node < parts_.size(); ++node) {
      if (model.shape(node) == node) describe(node);
    }
  }

  std::vector<NodeId> find() {
    std::vector<NodeId> shapes(parts_.size(), 0);
    while (refine(shapes)) {
    }
    for (NodeId node = 0; node < shapes.size(); ++node) shapes[node] = shapes[model_.shape(node)];
    return shapes;
  }

 private:
  // A keyword, or one of its edges: a number for all that it says, and its subschema.
  using Part = std::pair<std::uint32_t, NodeId>;

  std::uint32_t label(std::string text) {
    model_.budget().spend(16 + text.size() / 8);
    return labels_.try_emplace(std::move(text), labels_.size()).first->second;
  }

  std::string argument_of(const Keyword& keyword) {
    if (keyword.op == Op::format) {
      auto known = std::ranges::find_if(formats_, [&](const Keyword* f) { return same_format(*f, keyword); });
      if (known == formats_.end()) known = formats_.insert(known, &keyword);
      return std::to_string(known - formats_.begin());
    }
    // The rest are told apart by their edges and fields, however they were written.
    if (!is_simple_assertion(keyword.op) || keyword.op == Op::never || keyword.op == Op::type) return {};
    if (keyword.op != Op::enumeration) return keyword.value.to_json();
    std::vector<std::string> values;
    for (const Value value : keyword.value.items()) values.push_back(value.to_json());
    std::ranges::sort(values);
    std::string all;
    for (const std::string& value : values) all.append(value).append(",");
    return all;
  }

  void describe(NodeId node) {
    const std::span<const Keyword> keywords = model_.keywords(node);
    for (const Keyword& keyword : keywords) {
      // Two unions in one subschema must not be taken for one.
      const auto repeat = std::count_if(keywords.data(), &keyword,
                                        [&](const Keyword& earlier) { return earlier.op == keyword.op; });
      const std::uint32_t own =
          label(fmt::format("{} {} {} {} {} {} {} {}", static_cast<int>(keyword.op), repeat, keyword.kinds,
                            static_cast<int>(keyword.integers), keyword.marks_items, keyword.count,
                            keyword.max_count, argument_of(keyword)));
      parts_[node].emplace_back(own, no_node);
      const bool is_ordered = keyword.op == Op::prefix_items || keyword.op == Op::condition;
      for (const Edge& edge : keyword.edges) {
        const std::string_view name = edge.pattern != nullptr ? edge.pattern->source() : edge.name;
        const auto position = is_ordered ? &edge - keyword.edges.data() : 0;
        parts_[node].emplace_back(
            label(fmt::format("edge {} {} {} {}{}", own, position, name.size(), name, edge.second_name)),
            edge.node == no_node ? no_node : model_.shape(edge.node));
      }
    }
  }

  // A shape is named by its first subschema. Says whether any has changed.
  bool refine(std::vector<NodeId>& shapes) {
    std::vector<NodeId> refined = shapes;
    std::unordered_map<std::string_view, NodeId, KeyHash> first_with(parts_.size());
    Arena arena;
    for (NodeId node = 0; node < parts_.size(); ++node) {
      if (model_.shape(node) != node) continue;
      model_.budget().spend(16 + 2 * parts_[node].size());
      const std::span<std::uint64_t> signature = arena.array<std::uint64_t>(parts_[node].size());
      std::ranges::transform(parts_[node], signature.begin(), [&](Part part) {
        return std::uint64_t{part.first} << 32 | (part.second == no_node ? no_node : shapes[part.second]);
      });
      std::ranges::sort(signature);
      const std::string_view bytes(reinterpret_cast<const char*>(signature.data()), signature.size_bytes());
      refined[node] = first_with.try_emplace(bytes, node).first->second;
    }
    return std::exchange(shapes, refined) != refined;
  }

  Model& model_;
  std::vector<std::vector<Part>> parts_;  // by node
  std::unordered_map<std::string, std::uint32_t, KeyHash> labels_;
  std::vector<const Keyword*> formats_;  // one for each check
};

}  // namespace

Model::Model(std::initializer_list<Schema> schemas)
    : schemas_(schemas),
      limits_(compiled_of(schemas_[0]).limits),
      graph_(join()),
      analysis_(graph_.nodes, budget_),
      walk_(graph_, budget_) {
  run([this] {
    survey();
    return true;
  });
}

std::uint64_t Model::allowance() const {
  return std::min<std::uint64_t>(limits_.work, UINT32_MAX) * (text_bytes_ + 10'000);
}

schema::Graph Model::join() {
  for (const Schema& schema : schemas_) text_bytes_ += compiled_of(schema).graph.text_bytes;
  budget_.serve(limits_, text_bytes_);
  return run([this] {
    schema::Graph joined;
    joined.resources.emplace_back();
    for (const Schema& schema : schemas_) {
      first_size_ = joined.nodes.size();
      append(joined, compiled_of(schema).graph);
      if (compiled_of(schema).has_custom_checks) obscure_ = {entries_.back()};
    }
    joined.entry = entries_[0];
    return joined;
  });
}

void Model::append(schema::Graph& joined, const schema::Graph& graph) {
  const auto offset = static_cast<NodeId>(joined.nodes.size());
  std::vector<schema::Node> nodes = graph.nodes;
  entries_.push_back(offset + graph.entry);
  try {
    if (graph.anchor_count != 0) {
      nodes = plan::Specialiser(graph, arena_, budget_).run().nodes;
      entries_.back() = offset;
    }
  } catch (const plan::Unplannable&) {
    obscure_ = {entries_.back()};
  }
  for (schema::Node& node : nodes) {
    origins_.push_back({&graph, std::exchange(node.parent, no_node), std::exchange(node.resource, 0)});
    const std::span<Keyword> keywords = arena_.copy(node.keywords);
    for (Keyword& keyword : keywords) {
      const std::span<Edge> edges = arena_.copy(keyword.edges);
      for (Edge& edge : edges) edge.node = edge.node == no_node ? no_node : edge.node + offset;
      keyword.edges = edges;
      if (keyword.op != Op::dynamic_ref) continue;
      // Its usual target is still a good guess for making documents.
      keyword.op = Op::all_of;
      if (edges[0].node == no_node) keyword.edges = {};
    }
    node.keywords = keywords;
    joined.nodes.push_back(node);
  }
}

void Model::survey() {
  shapes_.resize(graph_.nodes.size());
  for (NodeId node = 0; node < shapes_.size(); ++node) shapes_[node] = analysis_.summary(node).target;
  analysis_.search(entries_, [&](const Keyword& keyword, const auto& follow) {
    minds_spelling_ = minds_spelling_ || keyword.integers == json::Integers::by_spelling;
    for (const Edge& edge : keyword.edges) {
      if (edge.node != no_node && analysis_.summary(edge.node).is_opaque) obscure_ = {edge.node};
      follow(edge.node);
    }
  });
}

SchemaPlace Model::place_of(Rule rule) const {
  const Origin& origin = origins_[rule.node];
  SchemaPlace place{origin.graph->resources[origin.resource].document,
                    pointer_to(*origin.graph, origin.parent).append(graph_.nodes[rule.node].step)};
  if (rule.keyword != nullptr && rule.keyword->op != Op::never)
    append_pointer_token(place.pointer, rule.keyword->name);
  return place;
}

SchemaPlace Model::place_of(std::size_t schema, std::string_view uri) const {
  const schema::Graph& graph = compiled_of(schemas_[schema]).graph;
  const UriParts parts = split_fragment(uri);
  const auto resource = std::ranges::find(graph.resources, parts.document, &schema::Resource::uri);
  if (resource == graph.resources.end()) return place_of({entries_[schema]});
  return {resource->document, pointer_to(graph, resource->root) + percent_decode(parts.fragment)};
}

schema::Truth Model::truth(const Keyword& keyword) {
  if (!schema::is_in_place(keyword.op)) return analysis_.truth_of(keyword);
  budget_.spend(keyword.edges.size());
  return schema::combine(keyword, json::all_kinds, [this](NodeId node) { return truth(node); });
}

const report::Outline& Model::outline(NodeId node) {
  const auto known = outlines_.find(node);
  if (known != outlines_.end()) return known->second;
  const report::Outline& made = outlines_.emplace(node, outliner_.outline(node)).first->second;
  budget_.spend(40 * made.properties.size());  // for their memory
  return made;
}

void Model::find_twins() { shapes_ = Twins(*this).find(); }

bool Model::passes(NodeId node, Value value, const Keyword* waived) {
  budget_.spend(8);
  Asking asking(walk_, node, waived);
  return walk_.run(value, &asking);
}

bool Model::holds(const Keyword& assertion, Value value) {
  budget_.spend(4);
  return walk_.holds(assertion, {value, json::kind_of(value), 0, {}});
}

NodeId Model::property(Rule properties, std::string_view name) {
  const Edge* edge = walk_.find_property(properties.node, *properties.keyword, name);
  return edge == nullptr ? no_node : edge->node;
}

bool Model::names(NodeId node, std::string_view name) {
  return std::ranges::any_of(keywords(node), [&](const Keyword& keyword) {
    if (keyword.op == Op::properties) return property({node, &keyword}, name) != no_node;
    return keyword.op == Op::pattern_properties && std::ranges::any_of(keyword.edges, [&](const Edge& edge) {
             budget_.spend(2);
             return edge.pattern->matches(name, budget_);
           });
  });
}

bool same_format(const Keyword& a, const Keyword& b) {
  using Function = bool (*)(std::string_view);
  const auto* first = a.format->target<Function>();
  const auto* second = b.format->target<Function>();
  if (first != nullptr && second != nullptr) return *first == *second;
  // The one check that is no plain function.
  return first == second && a.value.string() == "regex" && b.value.string() == "regex";
}

std::vector<std::string> spellings(const Model& model, Value value) {
  const auto has_no_whole_number = [](json::TapeView part) {
    return (part.kind_bit() & json::number_kinds) == 0 || !json::is_integer(part.number());
  };
  if (!model.minds_spelling() || json::TapeView(value).all_within(has_no_whole_number))
    return {value.to_json()};
  constexpr double exact_range = 9e15;
  if (value.type() != Type::number || std::abs(value.number()) > exact_range) return {};
  const std::string whole = std::to_string(static_cast<std::int64_t>(value.number()));
  return {whole, whole + ".0"};
}

}  // namespace assay::authoring
