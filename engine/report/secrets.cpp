#include "report/secrets.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "report/outline.h"
#include "report/spelling.h"
#include "support/text.h"

namespace assay::report {
namespace {

using json::Kind;
using json::TapeView;
using walk::Step;

// It reads the subschemas as they were written, since what a dialect ignores was still meant.
std::vector<bool> secret_nodes(const schema::Graph& graph) {
  std::vector<bool> flags(graph.nodes.size());
  for (std::size_t node = 0; node < flags.size(); ++node) {
    const Value subschema = graph.nodes[node].value;
    const Value format = subschema.find("format").value_or(Value());
    flags[node] = json::has_true(subschema, "writeOnly") ||
                  (format.type() == Type::string && format.string() == "password");
  }
  return leading_to(graph, std::move(flags), schema::is_in_place);
}

// Where the name ends in the text, in any case of its letters; or npos.
std::size_t end_of_name(std::string_view text, std::string_view name, Budget& budget) {
  budget.spend((1 + text.size() / 16) * (1 + name.size() / 16));
  const auto is_same = [](char a, char b) { return to_lower(a) == to_lower(b); };
  const auto found = std::search(text.begin(), text.end(), name.begin(), name.end(), is_same);
  return found == text.end() || name.empty() ? std::string_view::npos : found - text.begin() + name.size();
}

}  // namespace

bool has_secrets(const schema::Graph& graph) {
  return leading_to(graph, secret_nodes(graph), any_keyword)[graph.entry];
}

Secrets::Secrets(walk::Walk& walk)
    : walk_(walk),
      graph_(walk.graph()),
      is_secret_(secret_nodes(graph_)),
      leads_to_secret_(leading_to(graph_, is_secret_, any_keyword)),
      in_schema_(leads_to_secret_[graph_.entry]) {
  if (!in_schema_) return;
  for (const schema::Node& node : graph_.nodes) {
    for (const Keyword& keyword : node.keywords) {
      if (keyword.op != Op::properties) continue;
      for (const schema::Edge& edge : keyword.edges) {
        bool& is_plain = is_plain_somewhere_[edge.name];
        // `"password": true` beside an `allOf` only repeats the name.
        is_plain = is_plain || (!is_secret_[edge.node] && !graph_.nodes[edge.node].keywords.empty());
        if (is_secret_[edge.node]) secret_names_.push_back(edge.name);
      }
    }
  }
  std::sort(secret_names_.begin(), secret_names_.end());
  secret_names_.erase(std::unique(secret_names_.begin(), secret_names_.end()), secret_names_.end());
}

void Secrets::find(Value document, bool hide_all) {
  found_.clear();
  stand_ins_.clear();
  hides_all_ = hide_all;
  const TapeView root(document);
  if (in_schema_) search(root, {graph_.entry});
  if (hide_all) {
    found_ = {{root.address(), root.past_end()}};
  } else if (!found_.empty()) {
    add_copies(root);
  }
}

// A YAML alias, or a field that confirms a password, holds the same string or number in another place.
void Secrets::add_copies(TapeView root) {
  const auto each_scalar = [&](TapeView within, auto visit) {
    within.all_within([&](TapeView value) {
      walk_.budget().spend();
      const bool can_tell = value.kind() == Kind::string ? !value.string().empty()
                                                         : (value.kind_bit() & json::number_kinds) != 0;
      if (can_tell) visit(value, json::Comparer::hash(value, walk_.budget()));
      return true;
    });
  };
  Table<std::uint64_t, bool> hashes;
  for (const auto& secret : found_) {
    each_scalar(root.at(secret.first), [&](TapeView, std::uint64_t hash) { hashes[hash] = true; });
  }
  Spans copies;
  each_scalar(root, [&](TapeView value, std::uint64_t hash) {
    if (hashes.find(hash) != nullptr && !touch(value)) copies.emplace_back(value.address(), value.past_end());
  });
  found_.insert(found_.end(), copies.begin(), copies.end());
  std::sort(found_.begin(), found_.end());
}

bool Secrets::touch(Value value) const {
  const std::less<const void*> before;
  const auto next = std::partition_point(found_.begin(), found_.end(), [&](const auto& secret) {
    return !before(value.address(), secret.second);
  });
  return next != found_.end() && before(next->first, TapeView(value).past_end());
}

// The nodes are those that could apply to the value and that lead to a secret.
void Secrets::search(TapeView value, const Nodes& nodes) {
  walk_.budget().spend(2);
  const bool is_packed = !nodes.empty() && value.kind() == Kind::string && mentions_secret(value.string());
  if (is_packed || std::any_of(nodes.begin(), nodes.end(), [&](NodeId node) { return is_secret_[node]; })) {
    found_.emplace_back(value.address(), value.past_end());
    return;
  }
  if (value.kind() != Kind::array && value.kind() != Kind::object) return;
  const std::vector<Applicator> applicators = applicators_of(nodes);
  std::size_t index = 0;
  if (value.kind() == Kind::array) {
    for (auto item = value.items(); item.more(); item.next()) {
      search(item.value(), for_child(applicators, {Step::To::item, index++}));
    }
    return;
  }
  bool follows_secret = false;
  for (auto member = value.members(); member.more(); member.next()) {
    const std::optional<std::string> stand_in = stand_in_for(member.name(), member.value(), follows_secret);
    if (stand_in) stand_ins_[member.name()] = *stand_in;
    if (stand_in || is_secret_name(member.name())) {
      found_.emplace_back(member.value().address(), member.value().past_end());
    } else {
      search(member.value(), for_child(applicators, {Step::To::member, index++, member.name()}));
    }
    follows_secret = !found_.empty() && found_.back().first == member.value().address();
  }
}

// The keywords that apply subschemas to children, in these nodes and in all that they could apply in place.
std::vector<Secrets::Applicator> Secrets::applicators_of(const Nodes& nodes) {
  std::vector<Applicator> applicators;
  Nodes open = nodes;
  seen_.forget();
  for (std::size_t i = 0; i < open.size(); ++i) {
    const NodeId node = open[i];
    if (node == schema::no_node || !leads_to_secret_[node] || !seen_.set(node)) continue;
    for (const Keyword& keyword : graph_.nodes[node].keywords) {
      walk_.budget().spend();
      if (!schema::is_in_place(keyword.op)) {
        if (!keyword.edges.empty() && keyword.edges[0].node != schema::no_node)
          applicators.emplace_back(node, &keyword);
        continue;
      }
      walk_.budget().spend(keyword.edges.size());
      for (const schema::Edge& edge : keyword.edges) open.push_back(edge.node);
      if (keyword.op != Op::dynamic_ref) continue;
      walk_.budget().spend(graph_.resources.size());
      for (const schema::Resource& resource : graph_.resources) {
        for (const schema::DynamicAnchor offered : resource.dynamic_anchors) {
          if (offered.anchor == keyword.anchor) open.push_back(offered.node);
        }
      }
    }
  }
  return applicators;
}

Secrets::Nodes Secrets::for_child(const std::vector<Applicator>& applicators, const Step& step) {
  Nodes nodes;
  const auto add = [&](NodeId node) {
    if (leads_to_secret_[node]) nodes.push_back(node);
  };
  for (const auto& [node, keyword] : applicators) {
    walk_.budget().spend();
    const Op op = keyword->op;
    const std::span<const schema::Edge> edges = keyword->edges;
    if (step.to == Step::To::item) {
      if (op == Op::prefix_items && step.index < edges.size()) add(edges[step.index].node);
      if (op == Op::items && step.index >= keyword->count) add(edges[0].node);
      if (op == Op::contains || op == Op::unevaluated_items) add(edges[0].node);
    } else if (op == Op::properties) {
      if (const schema::Edge* edge = walk_.find_property(node, *keyword, step.name)) add(edge->node);
    } else if (op == Op::pattern_properties) {
      for (const schema::Edge& edge : edges) {
        if (leads_to_secret_[edge.node] && edge.pattern->matches(step.name, walk_.budget())) add(edge.node);
      }
    } else if (op == Op::additional_properties || op == Op::unevaluated_properties) {
      if (leads_to_secret_[edges[0].node] && walk_.is_additional(node, step.name)) add(edges[0].node);
    }
  }
  return nodes;
}

// For a string that stands where secrets belong, as when an object was turned into JSON text twice.
bool Secrets::mentions_secret(std::string_view text) {
  return std::any_of(secret_names_.begin(), secret_names_.end(), [&](std::string_view name) {
    return end_of_name(text, name, walk_.budget()) != std::string_view::npos;
  });
}

// For a name that the schema does not declare, and that runs on from a secret's name or is the rest of a
// secret that a comma has split.
std::optional<std::string> Secrets::stand_in_for(std::string_view name, TapeView value, bool follows_secret) {
  if (is_plain_somewhere_.find(name) != nullptr) return std::nullopt;
  for (const std::string_view secret : secret_names_) {
    const std::size_t end = end_of_name(name, secret, walk_.budget());
    if (end < name.size() && std::string_view(":=; \t").find(name[end]) != std::string_view::npos)
      return std::string(name.substr(0, end + 1)) + "(hidden)";
  }
  if ((follows_secret || hides_all_) && value.kind() == Kind::null) return "(hidden)";
  return std::nullopt;
}

std::string_view Secrets::shown(std::string_view name) const {
  const std::string* stand_in = stand_ins_.find(name);
  return stand_in != nullptr ? *stand_in : name;
}

// A name that is secret in one place and plain in another is judged by its place alone.
bool Secrets::is_secret_name(std::string_view name) {
  if (const bool* is_plain = is_plain_somewhere_.find(name)) {
    return !*is_plain && std::binary_search(secret_names_.begin(), secret_names_.end(), name);
  }
  Speller speller(name, walk_.budget());
  for (const std::string_view secret : secret_names_) speller.consider(secret);
  return speller.nearest().has_value();
}

}  // namespace assay::report
