#include "schema/openapi.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "assay/json.h"
#include "schema/preflight.h"

namespace assay::schema {
namespace {

// The fields that lead to schemas. A name means the same in every OpenAPI object that has it.
struct Field {
  std::string_view name;
  int containers = 0;  // the maps or lists between the field and what it holds
  bool holds_schemas = false;
};
// clang-format off
constexpr Field fields[] = {
    {"schema", 0, true}, {"itemSchema", 0, true}, {"schemas", 1, true},
    {"components"}, {"requestBody"}, {"itemEncoding"},
    {"get"}, {"put"}, {"post"}, {"delete"}, {"options"}, {"head"}, {"patch"}, {"trace"}, {"query"},
    {"paths", 1}, {"webhooks", 1}, {"pathItems", 1}, {"additionalOperations", 1}, {"callbacks", 2},
    {"parameters", 1}, {"requestBodies", 1}, {"responses", 1}, {"headers", 1},
    {"content", 1}, {"mediaTypes", 1}, {"encoding", 1}, {"prefixEncoding", 1}};
// clang-format on

void visit_field(Value value, Field field, std::string& pointer, Budget& budget, const SchemaVisitor& visit) {
  budget.spend(8);
  if (field.containers == 0 && field.holds_schemas) return visit(value, pointer);
  const auto descend = [&, length = pointer.size()](std::string_view token, Value child, Field next) {
    append_pointer_token(pointer, token);
    visit_field(child, next, pointer, budget, visit);
    pointer.resize(length);
  };
  const Field inner{field.name, field.containers - 1, field.holds_schemas};
  if (value.type() == Type::array && field.containers > 0) {
    std::size_t index = 0;
    for (const Value item : value.items()) descend(std::to_string(index++), item, inner);
  }
  if (value.type() != Type::object) return;
  const bool has_extensions = field.name == "paths" || field.name == "responses";
  for (const Member& member : value.members()) {
    if (field.containers > 0) {
      if (!has_extensions || !member.name.starts_with("x-")) descend(member.name, member.value, inner);
    } else if (const Field* known = std::ranges::find(fields, member.name, &Field::name);
               known != std::end(fields)) {
      descend(member.name, member.value, *known);
    }
  }
}

bool has_type(Value schema, std::string_view name) {
  const Value type = schema.find("type").value_or(Value{});
  return type.type() == Type::string && type.string() == name;
}

// In a request, this schema
//
//   {"required": ["id", "name"], "properties": {"id": {"readOnly": true}}}
//
// becomes {"required": ["name"], "properties": {"id": false}}. The two keywords may lie in different parts of
// an `allOf`. A part may serve other schemas too, so it is copied rather than changed.
class Director {
 public:
  Director(Compilation& compilation, Direction direction)
      : state_(compilation),
        nodes_(compilation.graph.nodes),
        mark_(direction == Direction::request ? "readOnly" : "writeOnly") {}

  void run() {
    const auto count = static_cast<NodeId>(nodes_.size());
    for (NodeId node = 0; node < count; ++node) {
      rewrite(node, [&](Keyword& keyword) { return keyword.op == Op::properties && refuse_marked(keyword); });
    }
    first_refusal_ = count;
    last_refusal_ = static_cast<NodeId>(nodes_.size());
    for (NodeId node = 0; node < count; ++node) {
      find_refused_names(node);
      spared_ = {{node, node}};
      if (!refused_.empty()) rewrite(node, [&](Keyword& keyword) { return spare(keyword); });
    }
  }

 private:
  // The node and all that `$ref` and `allOf` apply with it.
  std::vector<NodeId> parts_of(NodeId node) {
    std::vector<NodeId> parts{node};
    std::set<NodeId> seen{node};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      for (const Keyword& keyword : nodes_[parts[i]].keywords) {
        state_.budget.spend(1 + keyword.edges.size());
        if (keyword.op != Op::ref && keyword.op != Op::all_of) continue;
        for (const Edge& edge : keyword.edges) {
          if (seen.insert(edge.node).second) parts.push_back(edge.node);
        }
      }
    }
    return parts;
  }

  bool is_marked(NodeId node) {
    const auto is_mark = [&](const Note& note) {
      return note.name == mark_ && note.value.type() == Type::boolean && note.value.boolean();
    };
    return std::ranges::any_of(parts_of(node),
                               [&](NodeId part) { return std::ranges::any_of(nodes_[part].notes, is_mark); });
  }

  // `change` returns whether it changed the keyword.
  template <class Change>
  bool rewrite(NodeId node, Change change) {
    std::vector<Keyword> keywords(nodes_[node].keywords.begin(), nodes_[node].keywords.end());
    bool changed = false;
    for (Keyword& keyword : keywords) changed |= change(keyword);
    std::erase_if(keywords, [](const Keyword& k) { return k.op == Op::required && k.edges.empty(); });
    if (changed) nodes_[node].keywords = state_.arena.copy(keywords);
    return changed;
  }

  bool set_edges(Keyword& keyword, const std::vector<Edge>& edges) {
    if (std::ranges::equal(keyword.edges, edges, {}, &Edge::node, &Edge::node)) return false;
    keyword.edges = state_.arena.copy(edges);
    return true;
  }

  // The copy has the original's location.
  NodeId copy_of(NodeId original) {
    Node copy = nodes_[original];
    if (state_.graph.resources[copy.resource].root == original) {
      copy.parent = original;
      copy.step = {};
    }
    nodes_.push_back(copy);
    return static_cast<NodeId>(nodes_.size() - 1);
  }

  bool refuse_marked(Keyword& properties) {
    std::vector<Edge> edges(properties.edges.begin(), properties.edges.end());
    for (Edge& edge : edges) {
      if (!is_marked(edge.node)) continue;
      const Keyword never{.op = Op::never, .name = mark_, .value = nodes_[edge.node].value};
      edge.node = copy_of(edge.node);
      nodes_[edge.node].keywords = state_.arena.array(1, never);
    }
    return set_edges(properties, edges);
  }

  void find_refused_names(NodeId node) {
    refused_.clear();
    for (const NodeId part : parts_of(node)) {
      for (const Keyword& keyword : nodes_[part].keywords) {
        if (keyword.op != Op::properties) continue;
        for (const Edge& edge : keyword.edges) {
          if (first_refusal_ <= edge.node && edge.node < last_refusal_) refused_.insert(edge.name);
        }
      }
    }
  }

  // Takes the refused names out of `required`. In `if`, `not` or a union it tests for them, and stays.
  bool spare(Keyword& keyword) {
    state_.budget.spend(1 + keyword.edges.size());
    std::vector<Edge> edges(keyword.edges.begin(), keyword.edges.end());
    if (keyword.op == Op::required) {
      std::erase_if(edges, [&](const Edge& edge) { return refused_.contains(edge.name); });
    } else if (keyword.op == Op::ref || keyword.op == Op::all_of || keyword.op == Op::condition) {
      for (Edge& edge : std::span(edges).subspan(keyword.op == Op::condition ? 1 : 0)) {
        if (edge.node != no_node) edge.node = spared(edge.node);
      }
    }
    return set_edges(keyword, edges);
  }

  // The node, or a copy of it that requires no refused name.
  NodeId spared(NodeId node) {
    const auto [known, is_new] = spared_.try_emplace(node, node);
    if (!is_new) return known->second;
    const NodeId copy = copy_of(node);
    if (rewrite(copy, [&](Keyword& keyword) { return spare(keyword); })) return known->second = copy;
    nodes_.pop_back();
    return node;
  }

  Compilation& state_;
  std::vector<Node>& nodes_;
  std::string_view mark_;
  NodeId first_refusal_ = 0;  // the nodes that `refuse_marked` made, up to `last_refusal_`
  NodeId last_refusal_ = 0;
  std::set<std::string_view> refused_;  // by the node in hand
  std::map<NodeId, NodeId> spared_;
};

}  // namespace

void for_each_schema_object(Value description, Budget& budget, const SchemaVisitor& visit) {
  std::string pointer;
  visit_field(description, {}, pointer, budget, visit);
}

bool has_identifiers(Value value, Budget& budget) {
  budget.spend();
  if (value.type() == Type::array) {
    for (const Value item : value.items()) {
      if (has_identifiers(item, budget)) return true;
    }
  } else if (value.type() == Type::object) {
    for (const auto& [name, child] : value.members()) {
      if (name == "$id" || name == "$anchor" || name == "$dynamicAnchor" || name == "$schema") return true;
      if (has_identifiers(child, budget)) return true;
    }
  }
  return false;
}

std::span<const Keyword> bounds_of_format(std::string_view format, Value schema) {
  // A minimum, a maximum and perhaps a multiple. Those of float and double are rounded up, so that each way
  // of printing the largest one fits.
  static const json::Document ranges(R"({
    "int32": [-2147483648, 2147483647, 1], "int64": [-9223372036854775808, 9223372036854775807, 1],
    "float": [-3.4028235e38, 3.4028235e38], "double": [-1.7976931348623158e308, 1.7976931348623158e308]})");
  static const auto bounds = [] {
    constexpr Op ops[] = {Op::minimum, Op::maximum, Op::multiple_of};
    std::map<std::string_view, std::vector<Keyword>> made;
    for (const auto& [name, range] : ranges.root().members()) {
      std::vector<Keyword>& keywords = made[name];
      for (const Value value : range.items())
        keywords.push_back({.op = ops[keywords.size()], .name = "format", .value = value});
    }
    return made;
  }();
  const auto found = bounds.find(format);
  if (found == bounds.end()) return {};
  return std::span(found->second).first(has_type(schema, "integer") ? 2 : found->second.size());
}

void check_openapi_3_0(Compilation& state, NodeId node) {
  const Value schema = state.graph.nodes[node].value;
  if (has_type(schema, "array") && !schema.find("items"))
    state.report({node, "type"}, R"(must have "items" beside it where it is "array", in OpenAPI 3.0)");
  if (has_true(schema, "readOnly") && has_true(schema, "writeOnly"))
    state.report({node, "writeOnly"}, R"(must not be true where "readOnly" is, in OpenAPI 3.0)");
}

void apply_direction(Compilation& compilation, Direction direction) {
  Director(compilation, direction).run();
}

}  // namespace assay::schema
