#include "report/outline.h"

#include <algorithm>
#include <tuple>

#include "json/equality.h"

namespace assay::report {
namespace {

using json::Kind;
using schema::Edge;

// A longer list of a property's values is seldom one branch's own, so reading it for each would be quadratic.
constexpr std::size_t longest_own_list = 256;

// Either list holds all that passes both, so the shorter will do.
void narrow(Values& values, const Values& other) {
  if (other && (!values || other->size() < values->size())) values = other;
}

// What passes both.
void intersect(Outline& outline, Outline other) {
  outline.kinds &= other.kinds;
  outline.closed = outline.closed || other.closed;
  outline.has_patterns = outline.has_patterns || other.has_patterns;
  narrow(outline.values, other.values);
  outline.properties.merge(other.properties);
  for (const auto& [name, property] : other.properties) {
    Outline::Property& both = outline.properties[name];
    both.required = both.required || property.required;
    narrow(both.values, property.values);
  }
}

}  // namespace

Outline Outliner::outline(NodeId node) {
  effort_left_ = 20'000;
  return draw(node, true, 0);
}

Outline Outliner::draw(NodeId node, bool with_properties, std::size_t depth) {
  Outline outline;
  for (const Keyword& keyword : analysis_.keywords(node)) {
    if (depth > 24 || !afford(1 + keyword.edges.size())) break;
    intersect(outline, draw(keyword, with_properties, depth + 1));
  }
  return outline;
}

bool Outliner::afford(std::size_t effort) {
  if (effort > effort_left_) return false;
  effort_left_ -= effort;
  budget_.spend(effort);
  return true;
}

Outline Outliner::draw(const Keyword& keyword, bool with_properties, std::size_t depth) {
  Outline outline;
  const Op op = keyword.op;
  if (op == Op::never) {
    outline.kinds = 0;
  } else if (op == Op::type) {
    outline.kinds = analysis_.truth_of(keyword).sure;
    if (outline.kinds == bit(Kind::null)) outline.values = std::make_shared<std::vector<Value>>(1);
  } else if (is_constant(op)) {
    return draw_constants(keyword);
  } else if (op == Op::ref || op == Op::all_of) {
    for (const Edge& edge : keyword.edges) intersect(outline, draw(edge.node, with_properties, depth));
  } else if (is_union(op)) {
    outline.kinds = 0;
    for (const Edge& edge : keyword.edges) {
      if (!afford(outline.properties.size() / 8)) return {};
      unite(outline, draw(edge.node, with_properties, depth));
    }
  } else if (with_properties) {
    for (const Edge& edge : keyword.edges) {
      if (op == Op::required) outline.properties[edge.name].required = true;
      if (op == Op::properties) outline.properties[edge.name].values = draw(edge.node, false, depth).values;
      if (op == Op::pattern_properties) outline.has_patterns = true;
      if (op == Op::additional_properties || op == Op::unevaluated_properties)
        outline.closed = draw(edge.node, false, depth).kinds == 0;
    }
  }
  return outline;
}

// Each keyword is read once, since many branches may refer to one long `enum`.
const Outline& Outliner::draw_constants(const Keyword& keyword) {
  const auto [entry, is_new] = constants_.try_emplace(&keyword);
  Outline& outline = entry->second;
  if (!is_new) return outline;
  outline = {0, std::make_shared<std::vector<Value>>(), {}};
  each_constant(keyword, [&](Value value) {
    outline.values->push_back(value);
    outline.kinds |= bit(json::kind_of(value));
    if (value.type() == Type::number) outline.kinds |= bit(Kind::integer);
    if (value.type() == Type::boolean) outline.kinds |= json::boolean_kinds;
  });
  return outline;
}

void Outliner::widen(Values& values, const Values& other) {
  const bool is_shared = values.use_count() > 1;
  if (!values || !other || !afford(other->size() + (is_shared ? values->size() : 0))) return values.reset();
  if (is_shared) values = std::make_shared<std::vector<Value>>(*values);
  values->insert(values->end(), other->begin(), other->end());
}

// What passes either.
void Outliner::unite(Outline& outline, Outline other) {
  if (outline.kinds == 0) std::swap(outline, other);
  if (other.kinds == 0) return;
  if ((outline.kinds & bit(Kind::object)) == 0) {
    outline.properties = std::move(other.properties);
    outline.closed = other.closed;
  } else if ((other.kinds & bit(Kind::object)) != 0) {
    outline.closed = outline.closed && other.closed;
    for (auto& [name, property] : outline.properties) {
      const Outline::Property* match = other.find(name);
      property.required = property.required && match != nullptr && match->required;
      widen(property.values, match == nullptr ? nullptr : match->values);
    }
    for (const auto& entry : other.properties) outline.properties.try_emplace(entry.first);
  }
  outline.has_patterns = outline.has_patterns || other.has_patterns;
  outline.kinds |= other.kinds;
  widen(outline.values, other.values);
}

// A tag is a property whose listed values differ between branches, or a constant that not all of them have.
std::vector<std::string_view> find_tags(std::span<const Outline* const> branches, Budget& budget) {
  struct Use {
    std::size_t branches = 0;
    std::size_t constants = 0;  // the branches that allow one value only
    std::uint64_t values = 0;   // a hash of the last branch's
    bool varies = false;
  };
  std::map<std::string_view, Use> uses;
  for (const Outline* branch : branches) {
    budget.spend(branch->properties.size());
    for (const auto& [name, property] : branch->properties) {
      if (!property.values) continue;
      std::uint64_t hash = 0;
      for (const Value value :
           std::span(*property.values).first(std::min(property.values->size(), longest_own_list)))
        hash += json::Comparer::hash(value, budget);
      Use& use = uses[name];
      use = {use.branches + 1, use.constants + (property.values->size() == 1 ? 1 : 0), hash,
             use.varies || (use.branches != 0 && use.values != hash)};
    }
  }
  std::vector<std::string_view> tags;
  for (const auto& [name, use] : uses) {
    if (use.varies || (use.constants != 0 && use.branches < branches.size())) tags.push_back(name);
  }
  std::stable_sort(tags.begin(), tags.end(), [&](std::string_view a, std::string_view b) {
    return std::tie(uses[a].branches, uses[a].constants) > std::tie(uses[b].branches, uses[b].constants);
  });
  tags.resize(std::min<std::size_t>(tags.size(), 4));
  return tags;
}

TagIndex index_tag(std::span<const Outline* const> branches, std::string_view tag, Budget& budget) {
  TagIndex index;
  budget.spend(branches.size());
  for (std::uint32_t branch = 0; branch < branches.size(); ++branch) {
    const Outline::Property* property = branches[branch]->find(tag);
    if (property == nullptr || !property->values || property->values->size() > longest_own_list) {
      index.unlisted.push_back(branch);
      continue;
    }
    for (const Value value : *property->values) {
      Positions& listing = index.listed[json::Comparer::hash(value, budget)];
      if (listing.empty() || listing.back() != branch) listing.push_back(branch);
    }
  }
  return index;
}

std::vector<bool> leading_to(const schema::Graph& graph, std::vector<bool> flags, bool (*follows)(Op)) {
  if (std::find(flags.begin(), flags.end(), true) == flags.end()) return flags;
  // After the nodes comes a place for each dynamic anchor, so that references and anchors need not be paired.
  const std::size_t nodes = graph.nodes.size();
  flags.resize(nodes + graph.anchor_count);
  std::vector<std::vector<std::size_t>> sources(
      flags.size());  // for each place, those that lead straight to it
  for (const schema::Resource& resource : graph.resources) {
    for (const auto offered : resource.dynamic_anchors)
      sources[offered.node].push_back(nodes + offered.anchor);
  }
  std::vector<std::size_t> found;
  for (std::size_t node = 0; node < nodes; ++node) {
    if (flags[node]) found.push_back(node);
    for (const Keyword& keyword : graph.nodes[node].keywords) {
      if (!follows(keyword.op)) continue;
      if (keyword.op == Op::dynamic_ref) sources[nodes + keyword.anchor].push_back(node);
      for (const Edge& edge : keyword.edges) {
        if (edge.node != schema::no_node) sources[edge.node].push_back(node);
      }
    }
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const std::size_t source : sources[found[i]]) {
      if (!flags[source]) found.push_back(source);
      flags[source] = true;
    }
  }
  flags.resize(nodes);
  return flags;
}

}  // namespace assay::report
