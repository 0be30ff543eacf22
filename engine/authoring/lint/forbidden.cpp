// The rule for a property that one subschema requires and another forbids, where a value must pass both.
//
//   {"additionalProperties": false, "anyOf": [{"required": ["a"]}, {"$ref": "#/$defs/b"}]}
//
// The scope holds a subschema with all that it brings through `$ref` and `allOf`. Each branch joins the scope
// in turn and leaves it again, so what lies around many branches is read once.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "authoring/lint/linter.h"
#include "schema/keywords.h"
#include "walk/walk.h"

namespace assay::linting {
namespace {

using schema::excerpt;

// What a subschema does, as bits.
enum Role : std::uint8_t { requires_names = 1, forbids_names = 2, both_roles = 3 };

bool has_alternatives(Op op) { return schema::is_union(op) || op == Op::condition; }

class ForbiddenNames : public RuleGroup {
 public:
  explicit ForbiddenNames(Linter& linter)
      : linter_(linter),
        is_brought_(linter.graph.nodes.size()),
        is_visited_(linter.graph.nodes.size()),
        is_in_scope_(linter.graph.nodes.size()) {
    find_contested_names();
    find_brought_nodes();
  }

  void check(NodeId node) override {
    if (is_visited_[node] || !is_meeting_place(node) || roles_within(node) != both_roles) return;
    // The subschema that brings this one has all of it in scope, but for its branches.
    if (!is_brought_[node] || has_branches(node)) visit(node);
  }

 private:
  // A subschema in scope that has `required`.
  struct Holder {
    NodeId node;
    const Keyword* required;
    Spot way_in;  // the last keyword on the way to it that a finding may be about
  };

  const Keyword* find(NodeId node, Op op) const { return linter_.analysis.find_keyword(node, op); }
  bool is_false(const Edge& edge) const { return find(edge.node, Op::never) != nullptr; }

  // A lone reference brings nothing together.
  bool is_meeting_place(NodeId node) const {
    const std::span<const Keyword> own = linter_.at(node).keywords;
    return linter_.wants(Rule::forbidden_required, node) && (own.size() != 1 || own[0].op != Op::ref);
  }

  // Whether every value that comes to the node comes to its parent too. A reference could bring others.
  bool is_branch(NodeId node) const {
    if (node == no_node) return false;
    const std::string_view step = linter_.at(node).step;
    const bool stays = step.starts_with("/allOf/") || step.starts_with("/anyOf/") ||
                       step.starts_with("/oneOf/") || step == "/then" || step == "/else";
    return stays && !linter_.is_target(linter_.at(node).value);
  }

  bool has_branches(NodeId node) const {
    linter_.budget.spend(4);
    return std::ranges::any_of(linter_.at(node).keywords, [&](const Keyword& keyword) {
      const auto leads_to_some = [&](const Edge& edge) {
        return is_branch(edge.node) && has_branches(edge.node);
      };
      return has_alternatives(keyword.op) ||
             (keyword.op == Op::all_of && std::ranges::any_of(keyword.edges, leads_to_some));
    });
  }

  // What is worked out once

  void find_contested_names() {
    std::unordered_set<std::string_view> banned;
    for (NodeId node = 0; node < linter_.graph.nodes.size(); ++node) {
      const Keyword* properties = find(node, Op::properties);
      if (properties == nullptr) continue;
      for (const Edge& edge : properties->edges) {
        if (is_false(edge)) banned.insert(edge.name);
      }
    }
    for (NodeId node = 0; node < linter_.graph.nodes.size() && !banned.empty(); ++node) {
      const Keyword* required = find(node, Op::required);
      if (required == nullptr) continue;
      for (const Edge& edge : required->edges) {
        if (!banned.contains(edge.name)) continue;
        contested_names_.insert(edge.name);
        contested_edges_[node].push_back(&edge);
      }
    }
  }

  void find_brought_nodes() {
    std::vector<NodeId> roots;
    for (const NodeId node : linter_.subjects()) {
      if (is_meeting_place(node)) roots.push_back(node);
    }
    linter_.analysis.search(roots, [&](const Keyword& keyword, const auto& follow) {
      if (!is_conjunction(keyword.op)) return;
      for (const Edge& edge : keyword.edges) {
        is_brought_[edge.node] = true;
        follow(edge.node);
      }
    });
  }

  const Keyword* find_closing(NodeId node) const {
    const Keyword* additional = find(node, Op::additional_properties);
    return additional != nullptr && is_false(additional->edges[0]) ? additional : nullptr;
  }

  bool may_forbid(NodeId node) {
    if (const bool* known = may_forbid_.find(node)) return *known;
    const auto is_banned = [&](const Edge& edge) {
      return is_false(edge) && contested_names_.contains(edge.name);
    };
    const Keyword* properties = find(node, Op::properties);
    const bool may = find_closing(node) != nullptr ||
                     (properties != nullptr && std::ranges::any_of(properties->edges, is_banned));
    may_forbid_.set(node, may);
    return may;
  }

  // Of the node, its branches and all that they bring.
  unsigned roles_within(NodeId node) {
    linter_.budget.spend(4);
    if (const unsigned* known = roles_.find(node)) return *known;
    roles_.set(node, both_roles);  // which is what a cycle finds
    unsigned roles = may_forbid(node) ? forbids_names : 0;
    for (const Keyword& keyword : linter_.at(node).keywords) {
      if (keyword.op == Op::required) roles |= requires_names;
      if (!is_conjunction(keyword.op) && !has_alternatives(keyword.op)) continue;
      for (const Edge& edge : keyword.edges) {
        if (is_conjunction(keyword.op) || is_branch(edge.node)) roles |= roles_within(edge.node);
      }
    }
    roles_.set(node, roles);
    return roles;
  }

  // The scope

  void visit(NodeId node) {
    is_visited_[node] = true;
    const std::size_t old_scope = scope_.size();
    const std::size_t old_holders = holders_.size();
    const std::size_t old_forbidders = forbidders_.size();
    enter(node, {});
    // The pairs that were in scope before have been compared.
    for (std::size_t i = forbidders_.size() > old_forbidders ? 0 : old_holders; i < holders_.size(); ++i) {
      for (std::size_t j = i < old_holders ? old_forbidders : 0; j < forbidders_.size(); ++j)
        compare(holders_[i], forbidders_[j]);
    }
    for (const Keyword& keyword : linter_.at(node).keywords) {
      if (keyword.op != Op::all_of && !has_alternatives(keyword.op)) continue;
      for (const Edge& edge : keyword.edges) {
        if (is_branch(edge.node) && linter_.wants(Rule::forbidden_required, edge.node)) visit(edge.node);
      }
    }
    for (; scope_.size() > old_scope; scope_.pop_back()) is_in_scope_[scope_.back()] = false;
    holders_.resize(old_holders);
    forbidders_.resize(old_forbidders);
  }

  void enter(NodeId node, const Spot& way_in) {
    if (roles_within(node) == 0 || is_in_scope_[node]) return;
    linter_.budget.spend(16);
    is_in_scope_[node] = true;
    scope_.push_back(node);
    if (may_forbid(node)) forbidders_.push_back(node);
    for (const Keyword& keyword : linter_.at(node).keywords) {
      if (keyword.op == Op::required) holders_.push_back({node, &keyword, way_in});
      if (!is_conjunction(keyword.op)) continue;
      const Spot onward = linter_.is_subject(node) ? Spot{node, keyword.name} : way_in;
      for (const Edge& edge : keyword.edges) enter(edge.node, onward);
    }
  }

  // Comparing

  void compare(const Holder& holder, NodeId forbidder) {
    constexpr std::size_t few = 8;
    linter_.budget.spend(12);
    const NodeId blamed = linter_.is_subject(holder.node) ? holder.node : holder.way_in.node;
    if (!linter_.wants(Rule::forbidden_required, blamed)) return;
    // Many subschemas may bring the same long list to the same forbidder.
    if (holder.required->edges.size() > few) {
      linter_.budget.spend(100);  // for its memory
      if (!compared_.emplace(holder.node, forbidder).second) return;
    }
    if (find_closing(forbidder) != nullptr) {
      for (const Edge& name : holder.required->edges) compare_name(holder, name, forbidder);
    } else if (const auto names = contested_edges_.find(holder.node); names != contested_edges_.end()) {
      for (const Edge* name : names->second) compare_name(holder, *name, forbidder);
    }
  }

  void compare_name(const Holder& holder, const Edge& name, NodeId forbidder) {
    const Keyword* forbidding = find_forbidding(forbidder, name.name);
    if (forbidding == nullptr) return;
    const Keyword& required = *holder.required;
    const bool is_listed = required.value.type() == Type::array;  // as it is not in draft 3
    const Spot spot =
        is_listed ? Spot{holder.node, required.name, fmt::format("/{}", &name - required.edges.data())}
                  : Spot{holder.node, "properties", pointer_step(name.name)};
    const std::string where = forbidder == holder.node ? "" : " in " + linter_.show(forbidder);
    linter_.report(Rule::forbidden_required, linter_.is_subject(holder.node) ? spot : holder.way_in,
                   fmt::format("{} is required, but {}{} forbids it", excerpt(name.name),
                               excerpt(forbidding->name), where));
  }

  // The keyword of the node that lets no object have this member, if there is one.
  const Keyword* find_forbidding(NodeId node, std::string_view name) {
    linter_.budget.spend(4 + linter_.at(node).keywords.size());
    const Keyword* properties = find(node, Op::properties);
    const Edge* declared = properties == nullptr ? nullptr : walk_.find_property(node, *properties, name);
    if (declared != nullptr) return is_false(*declared) ? properties : nullptr;
    const Keyword* closing = find_closing(node);
    return closing != nullptr && walk_.is_additional(node, name) ? closing : nullptr;
  }

  Linter& linter_;
  walk::Walk walk_{linter_.graph, linter_.budget};  // for its index of properties

  // The names that some `required` lists and some `properties` makes `false`, and where they are listed.
  std::unordered_set<std::string_view> contested_names_;
  std::unordered_map<NodeId, std::vector<const Edge*>> contested_edges_;
  std::vector<bool> is_brought_;  // by a meeting place, through `$ref` and `allOf`
  schema::NodeMemo<bool> may_forbid_;
  schema::NodeMemo<unsigned> roles_;

  std::vector<bool> is_visited_, is_in_scope_;
  std::vector<NodeId> scope_;
  std::vector<Holder> holders_;
  std::vector<NodeId> forbidders_;
  std::set<std::pair<NodeId, NodeId>> compared_;
};

}  // namespace

std::unique_ptr<RuleGroup> forbidden_names(Linter& linter) {
  return std::make_unique<ForbiddenNames>(linter);
}

}  // namespace assay::linting
