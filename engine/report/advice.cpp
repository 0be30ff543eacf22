// What the advisor knows of a schema, and its hints. The choice of a branch is in branches.cpp.
#include "report/advice.h"

#include <algorithm>
#include <utility>

#include "report/spelling.h"

namespace assay::report {
namespace {

constexpr std::size_t in_place_depth = 24;  // how far a search for declared properties goes

bool says_nullable(const schema::Node& node) { return json::has_true(node.value, "nullable"); }

// Whether a branch takes any value for the union's first tag.
bool is_unlisted(const Union& options, std::size_t branch) {
  const std::vector<std::uint32_t>& unlisted = options.by_first_tag->for_unlisted();
  return std::binary_search(unlisted.begin(), unlisted.end(), branch);
}

// The kinds that a type name takes together with this one.
json::Kinds family_of(json::Kind kind) {
  const json::Kinds bit = json::bit(kind);
  if ((bit & json::number_kinds) != 0) return json::number_kinds;
  return (bit & json::boolean_kinds) != 0 ? json::boolean_kinds : bit;
}

bool is_enum(const std::vector<const Outline*>& branches) {
  return std::all_of(branches.begin(), branches.end(), [](const Outline* branch) { return branch->values; });
}

Narrowed narrow_by_kind(const Keyword& keyword, const std::vector<const Outline*>& branches,
                        json::Kind kind) {
  const auto admits = [&](const Outline* branch) { return (branch->kinds & family_of(kind)) != 0; };
  const auto first = std::find_if(branches.begin(), branches.end(), admits);
  if (first == branches.end()) return {.none_left = true};
  // A union of constants is told as one list, and 1.5 is not meant for a branch of integers.
  const bool is_doubtful = kind == json::Kind::real && ((*first)->kinds & json::bit(kind)) == 0;
  if (is_enum(branches) || is_doubtful || std::any_of(first + 1, branches.end(), admits)) return {};
  return {.sole = keyword.edges[first - branches.begin()].node};
}

}  // namespace

// Where the schema `false` is applied to a child, the fault is to have that child at all.
Fault::Fault(const Frame& frame, walk::Failure found)
    : keyword(frame.keyword), depth(frame.instance.depth), failure(found) {
  if (keyword->op != Op::never || !frame.on_child()) return;
  --depth;
  refused = frame.instance.step;
}

Advisor::Advisor(walk::Walk& walk)
    : walk_(walk), graph_(walk.graph()), budget_(walk.budget()), analysis_(graph_.nodes, budget_) {}

void Advisor::forget() {
  unions_.clear();
  outlines_.clear();
  size_ = 0;
}

const Outline& Advisor::outline_of(NodeId node) {
  if (const auto* known = outlines_.find(node)) return **known;
  const std::uint64_t start = budget_.spent();
  auto outline = std::make_unique<Outline>(is_full() ? Outline() : outliner_.outline(node));
  size_ += budget_.spent() - start;  // it takes a step for each thing that it holds
  return *(outlines_[node] = std::move(outline));
}

const Union& Advisor::union_of(const Keyword& keyword) {
  if (const auto* known = unions_.find(&keyword)) return **known;
  auto made = std::make_unique<Union>();
  for (const schema::Edge& edge : keyword.edges) made->branches.push_back(&outline_of(edge.node));
  made->tags = find_tags(made->branches, budget_);
  if (!made->tags.empty()) made->by_first_tag.emplace(made->branches, made->tags[0], budget_);
  for (const Outline* branch : made->branches) {
    std::vector<std::string_view>& names = made->required.emplace_back();
    for (const auto& [name, property] : branch->properties) {
      if (property.required && names.size() < 8) names.push_back(name);
    }
  }
  for (std::size_t kind = 0; kind < json::kind_count; ++kind) {
    made->by_kind[kind] = narrow_by_kind(keyword, made->branches, static_cast<json::Kind>(kind));
  }
  return *(unions_[&keyword] = std::move(made));
}

Narrowed Advisor::narrow(const Frame& frame) {
  const Union& options = union_of(*frame.keyword);
  const Narrowed by_kind = options.by_kind[static_cast<std::size_t>(frame.instance.kind)];
  if (frame.instance.kind != json::Kind::object || by_kind.none_left || by_kind.sole != schema::no_node)
    return by_kind;
  return narrow_object(frame, options);
}

// A branch is meant if it alone has the object's tag, or else if it alone finds all the names that it needs.
Narrowed Advisor::narrow_object(const Frame& frame, const Union& options) {
  walk::Members& members = walk_.members_of(frame.instance);
  const Member* tag = options.tags.empty() ? nullptr : members.find(options.tags[0], budget_);
  std::vector<std::uint32_t> by_tag;
  if (tag != nullptr) by_tag = options.by_first_tag->for_value(walk_.without_repeats(tag->value), budget_);
  const std::size_t unlisted = tag != nullptr ? options.by_first_tag->for_unlisted().size() : 0;
  const std::size_t open = tag != nullptr ? by_tag.size() : options.branches.size();

  const auto is_present = [&](std::string_view name) { return members.find(name, budget_) != nullptr; };
  std::size_t left = 0;
  std::size_t last = 0;
  for (std::size_t i = 0; i < open && left < 2; ++i) {
    budget_.spend();
    const std::size_t branch = tag != nullptr ? by_tag[i] : i;
    const std::vector<std::string_view>& required = options.required[branch];
    if ((options.branches[branch]->kinds & json::bit(json::Kind::object)) == 0) continue;
    const bool is_tagged = open - unlisted == 1 && tag != nullptr && !is_unlisted(options, branch);
    if (!is_tagged && !std::all_of(required.begin(), required.end(), is_present)) continue;
    ++left;
    last = branch;
  }
  Narrowed narrowed{.none_left = left == 0, .by_tag = open < options.branches.size()};
  if (left != 1) return narrowed;
  const bool is_meant =
      by_tag.size() > unlisted ? !is_unlisted(options, last) : !options.required[last].empty();
  if (is_meant) narrowed.sole = frame.keyword->edges[last].node;
  return narrowed;
}

void Advisor::find_others(const Frame& frame, json::Kinds& kinds, ValueLists& values) {
  const json::Kinds own = family_of(frame.instance.kind);
  const Frame* outermost = &frame;
  std::vector<const Outline*> others;
  // With no `taken` branch the error is the union's own, and lists the branches that allow the value's type.
  const auto add_branches = [&](const Keyword& keyword, NodeId taken) {
    if (!schema::is_union(keyword.op)) return;
    const Union& options = union_of(keyword);
    budget_.spend(options.branches.size());
    if (taken == schema::no_node && is_enum(options.branches)) return;  // and then it lists them all
    for (std::size_t i = 0; i < options.branches.size(); ++i) {
      const bool is_told =
          taken == schema::no_node ? (options.branches[i]->kinds & own) != 0 : keyword.edges[i].node == taken;
      if (!is_told) others.push_back(options.branches[i]);
    }
  };
  add_branches(*frame.keyword, schema::no_node);
  for (std::size_t level = 0; level < 16 && outermost->parent != nullptr && !outermost->on_child(); ++level) {
    add_branches(*outermost->parent->keyword, outermost->node);
    outermost = outermost->parent;
  }
  if (others.empty()) return;

  // A keyword beside the union may rule out what a branch allows.
  const json::Kinds possible = outline_of(outermost->node).kinds;
  for (const Outline* other : others) {
    if (!other->values) kinds |= other->kinds & possible & ~own;
  }
  for (const Outline* other : others) {
    if (!other->values || (other->kinds & possible & ~kinds) == 0) continue;
    if (!is_among(frame.instance.value, *other->values)) values.push_back(other->values.get());
  }
}

bool Advisor::is_among(Value value, const std::vector<Value>& values) {
  budget_.spend(values.size());
  walk_.without_repeats(value);
  return std::any_of(values.begin(), values.end(),
                     [&](const Value& known) { return comparer_.equal(known, value, budget_); });
}

// Visits the names of the properties that an object could have, the nearest first.
class Advisor::Declarations {
 public:
  using Visit = std::function<void(std::string_view name)>;
  Declarations(Advisor& advisor, walk::Members& members, Visit visit)
      : advisor_(advisor), members_(members), visit_(std::move(visit)) {}

  // Looks at a subschema's `properties`, and `depth` levels down at the subschemas that it applies in place.
  void search(NodeId node, std::size_t depth) {
    if (node == schema::no_node || ++searched_ > 200) return;
    for (const Keyword& keyword : advisor_.graph_.nodes[node].keywords) {
      advisor_.budget_.spend();
      const Op op = keyword.op;
      if (op == Op::properties) {
        for (const schema::Edge& edge : keyword.edges) visit_(edge.name);
      }
      if (depth == 0) continue;
      if (schema::is_union(op)) {
        const Union& options = advisor_.union_of(keyword);
        for (std::size_t i = 0; i < keyword.edges.size(); ++i) {
          if (!has_other_tag(options, *options.branches[i])) search(keyword.edges[i].node, depth - 1);
        }
      } else if (op == Op::ref || op == Op::all_of || op == Op::condition || op == Op::dependent_schemas) {
        for (const schema::Edge& edge : keyword.edges) search(edge.node, depth - 1);
      }
    }
  }

 private:
  bool has_other_tag(const Union& options, const Outline& branch) {
    if (options.tags.empty()) return false;
    const Member* tag = members_.find(options.tags[0], advisor_.budget_);
    const Outline::Property* property = branch.find(options.tags[0]);
    if (tag == nullptr || property == nullptr || !property->values) return false;
    return !advisor_.is_among(tag->value, *property->values);
  }

  Advisor& advisor_;
  walk::Members& members_;
  Visit visit_;
  std::size_t searched_ = 0;
};

std::string_view Advisor::suggest_property(const Frame& object, std::string_view name) {
  walk::Members& members = walk_.members_of(object.instance);
  Speller speller(name, budget_);
  Declarations offer(*this, members, [&](std::string_view declared) {
    if (members.find(declared, budget_) == nullptr) speller.consider(declared);
  });
  if (object.keyword->op == Op::additional_properties) offer.search(object.node, 0);
  if (object.keyword->op == Op::unevaluated_properties) offer.search(object.node, in_place_depth);
  return speller.nearest().value_or("");
}

walk::Children Advisor::possibly_declared(const Frame& object) {
  walk::Members& members = walk_.members_of(object.instance);
  walk::Children declared;
  Declarations(*this, members, [&](std::string_view name) {
    if (const Member* member = members.find(name, budget_)) declared.add(members.index_of(*member));
  }).search(object.node, in_place_depth);
  return declared;
}

const Member* Advisor::find_misspelling(const Frame& object, std::string_view missing) {
  walk::Members& members = walk_.members_of(object.instance);
  if (members.all().size() > 1000) return nullptr;
  Speller speller(missing, budget_);
  for (const Member& member : members.all()) speller.consider(member.name);
  const std::optional<std::string_view> nearest = speller.nearest();
  if (!nearest) return nullptr;

  // The schemas around this one may know the name.
  const Frame* frame = &object;
  for (std::size_t level = 0; level < 16; ++level, frame = frame->parent) {
    if (outline_of(frame->node).find(*nearest) != nullptr) return nullptr;
    if (frame->parent == nullptr || frame->on_child()) break;
  }
  return members.find(*nearest, budget_);
}

// It may stand beside the keyword that fails, in one of its branches, or on the way to it.
bool Advisor::ignores_nullable(const Frame& frame) {
  if (frame.instance.kind != json::Kind::null) return false;
  const Frame* around = &frame;
  for (std::size_t level = 0; level < 16; ++level, around = around->parent) {
    if (says_nullable(graph_.nodes[around->node])) return true;
    if (around->parent == nullptr || around->on_child()) break;
  }
  bool found = false;
  if (!schema::is_union(frame.keyword->op)) return found;
  analysis_.search({&frame.node, 1}, [&](const Keyword& keyword, auto follow) {
    budget_.spend(1 + keyword.edges.size());
    if (keyword.op != Op::ref && keyword.op != Op::all_of && !schema::is_union(keyword.op)) return;
    for (const schema::Edge& edge : keyword.edges) {
      found = found || says_nullable(graph_.nodes[edge.node]);
      follow(edge.node);
    }
  });
  return found;
}

}  // namespace assay::report
