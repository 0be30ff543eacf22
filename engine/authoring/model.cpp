#include "authoring/model.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "api/compiled.h"
#include "assay/json.h"
#include "authoring/allowance.h"
#include "authoring/twins.h"
#include "json/tape.h"
#include "plan/fuel.h"
#include "plan/specialise.h"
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
  return allowance_for(limits_, budgeted_bytes(text_bytes_, model_discount));
}

schema::Graph Model::join() {
  for (const Schema& schema : schemas_) text_bytes_ += compiled_of(schema).graph.text_bytes;
  budget_.serve(limits_, budgeted_bytes(text_bytes_, model_discount));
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
  const auto work_out = [&] {
    if (!schema::is_in_place(keyword.op)) return analysis_.truth_of(keyword);
    budget_.spend(keyword.edges.size());
    return schema::combine(keyword, json::all_kinds, [this](NodeId node) { return truth(node); });
  };
  if (keyword.edges.size() <= short_list) return work_out();
  if (!truths_.contains(&keyword)) truths_.emplace(&keyword, work_out());
  return truths_.at(&keyword);
}

const report::Outline& Model::outline(NodeId node) {
  const auto known = outlines_.find(node);
  if (known != outlines_.end()) return known->second;
  const report::Outline& made = outlines_.emplace(node, outliner_.outline(node)).first->second;
  budget_.spend(40 * made.properties.size());  // for their memory
  return made;
}

void Model::find_twins() { shapes_ = first_twins(*this); }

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

std::span<const std::string_view> Model::dependents(const Keyword& dependent_required,
                                                    std::string_view name) {
  const auto [index, is_new] = dependents_.try_emplace(&dependent_required);
  if (is_new) {
    for (const Edge& edge : dependent_required.edges) index->second[edge.name].push_back(edge.second_name);
  }
  const auto found = index->second.find(name);
  if (found == index->second.end()) return {};
  return found->second;
}

void NameSet::add(Rule rule) {
  const Keyword& keyword = *rule.keyword;
  if (keyword.op != Op::properties && keyword.op != Op::pattern_properties) return;
  model_->budget().spend(20 * keyword.edges.size());
  for (const Edge& edge : keyword.edges) {
    if (keyword.op == Op::properties) declared_.insert(edge.name);
    if (keyword.op == Op::pattern_properties) patterns_.push_back(edge.pattern);
  }
}

bool NameSet::has(std::string_view name) const {
  Budget& budget = model_->budget();
  budget.spend(8);
  return declared_.contains(name) || std::ranges::any_of(patterns_, [&](const regex::Pattern* pattern) {
           budget.spend(2);
           return pattern->matches(name, budget);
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
