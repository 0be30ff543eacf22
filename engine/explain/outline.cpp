#include "explain/outline.h"

#include <utility>

#include "explain/messages.h"

namespace assay::explain {
namespace {

using json::Kind;
using schema::Keyword;
using schema::NodeId;
using schema::Op;

bool admits_objects(const Outline& outline) { return (outline.kinds & json::bit(Kind::object)) != 0; }

// Either list holds all that passes both, so the shorter will do.
void narrow(Values& values, Values other) {
  if (other && (!values || other->size() < values->size())) values = std::move(other);
}

void widen(Values& values, const Values& other) {
  if (values && other) {
    values->insert(values->end(), other->begin(), other->end());
  } else {
    values.reset();
  }
}

void intersect(Outline& outline, Outline other) {
  outline.kinds &= other.kinds;
  outline.closed = outline.closed || other.closed;
  outline.has_patterns = outline.has_patterns || other.has_patterns;
  narrow(outline.values, std::move(other.values));
  outline.properties.merge(other.properties);
  for (auto& [name, property] : other.properties) {
    Outline::Property& both = outline.properties[name];
    both.required = both.required || property.required;
    narrow(both.values, std::move(property.values));
  }
}

void unite_properties(Outline& outline, const Outline& other) {
  outline.closed = outline.closed && other.closed;
  for (auto& [name, property] : outline.properties) {
    const Outline::Property* match = other.find(name);
    property.required = property.required && match != nullptr && match->required;
    widen(property.values, match == nullptr ? Values{} : match->values);
  }
  for (const auto& entry : other.properties) outline.properties.try_emplace(entry.first);
}

void unite(Outline& outline, Outline other) {
  if (other.kinds == 0) return;
  if (outline.kinds == 0) {
    outline = std::move(other);
    return;
  }
  if (!admits_objects(outline)) {
    outline.properties = std::move(other.properties);
    outline.closed = other.closed;
  } else if (admits_objects(other)) {
    unite_properties(outline, other);
  }
  outline.has_patterns = outline.has_patterns || other.has_patterns;
  outline.kinds |= other.kinds;
  widen(outline.values, other.values);
}

// Draws one outline. Whatever lies beyond its bounds on depth and effort is taken to admit anything.
class Sketch {
 public:
  Sketch(const schema::Graph& graph, Budget& budget) : graph_(graph), budget_(budget) {}

  std::size_t effort() const { return effort_; }

  Outline draw(NodeId node, bool with_properties, std::size_t depth = 0) {
    Outline outline;
    for (const Keyword& keyword : graph_.nodes[node].keywords) {
      if (depth > 24 || !afford(1 + keyword.edges.size())) break;
      intersect(outline, draw(keyword, with_properties, depth + 1));
    }
    return outline;
  }

 private:
  bool afford(std::size_t effort) {
    if (effort_ + effort > 20'000) return false;
    effort_ += effort;
    budget_.spend(effort);
    return true;
  }

  Outline draw(const Keyword& keyword, bool with_properties, std::size_t depth) {
    Outline outline;
    switch (keyword.op) {
      case Op::never: outline.kinds = 0; break;
      case Op::type:
        if (keyword.kinds == json::bit(Kind::null)) return draw_values({Value{}});
        outline.kinds = named_kinds(keyword);
        break;
      case Op::constant: return draw_values({keyword.value});
      case Op::enumeration: return draw_enum(keyword);
      case Op::ref:
      case Op::all_of:
        for (const auto& edge : keyword.edges) intersect(outline, draw(edge.node, with_properties, depth));
        break;
      case Op::any_of:
      case Op::one_of:
        outline.kinds = 0;
        for (const auto& edge : keyword.edges) {
          if (!afford(outline.properties.size() / 8)) return {};
          unite(outline, draw(edge.node, with_properties, depth));
        }
        break;
      default:
        if (with_properties) return draw_properties(keyword, depth);
    }
    return outline;
  }

  Outline draw_properties(const Keyword& keyword, std::size_t depth) {
    Outline outline;
    for (const schema::Edge& edge : keyword.edges) {
      if (keyword.op == Op::required) outline.properties[edge.name].required = true;
      if (keyword.op == Op::properties)
        outline.properties[edge.name].values = draw(edge.node, false, depth).values;
      if (keyword.op == Op::pattern_properties) outline.has_patterns = true;
      if (keyword.op == Op::additional_properties || keyword.op == Op::unevaluated_properties) {
        outline.closed = draw(edge.node, false, depth).kinds == 0;
      }
    }
    return outline;
  }

  Outline draw_enum(const Keyword& keyword) {
    if (!afford(keyword.value.size())) return {};
    std::vector<Value> values;
    for (const Value value : keyword.value.items()) values.push_back(value);
    return draw_values(std::move(values));
  }

  static Outline draw_values(std::vector<Value> values) {
    Outline outline;
    outline.kinds = 0;
    for (const Value value : values) {
      outline.kinds |= json::bit(json::kind_of(value));
      if (value.type() == Type::number) outline.kinds |= json::bit(Kind::integer);
      if (value.type() == Type::boolean) outline.kinds |= json::boolean_kinds;
    }
    outline.values = std::move(values);
    return outline;
  }

  const schema::Graph& graph_;
  Budget& budget_;
  std::size_t effort_ = 0;
};

}  // namespace

const Outline::Property* Outline::find(std::string_view name) const {
  const auto found = properties.find(name);
  return found == properties.end() ? nullptr : &found->second;
}

const Outline& Outlines::of(NodeId node, Budget& budget) {
  if (const auto found = known_.find(node); found != known_.end()) return found->second;
  Outline outline;
  if (!full()) {
    Sketch sketch{graph_, budget};
    outline = sketch.draw(node, true);
    size_ += sketch.effort();
  }
  return known_[node] = std::move(outline);
}

void Outlines::clear() {
  known_.clear();
  size_ = 0;
}

}  // namespace assay::explain
