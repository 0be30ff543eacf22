// What the two files of the sampler share.
#pragma once

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "assay/json.h"
#include "authoring/sampler.h"

namespace assay::authoring {

// What is asked of one value.
struct Sampler::Task {
  std::vector<NodeId> passing = {};
  std::vector<NodeId> failing = {};
  std::span<const Aim> route = {};  // its first aim is for this value
  Kinds kinds = json::all_kinds;
  std::size_t depth = 0;
  std::size_t spread = 0;          // it must differ from so many others
  std::optional<Type> usual = {};  // the type that the words have for it
};

// Something more that one child must do.
struct Sampler::Wish {
  Child child;
  NodeId failing = no_node;
  std::span<const Aim> route = {};
  std::optional<std::string> name = {};  // of the member, once it is chosen

  void add_to(Task& task) const {
    if (failing != no_node) task.failing.push_back(failing);
    if (!route.empty()) task.route = route;
  }
};

// The decisions of one attempt at a value.
struct Sampler::Draft {
  Constraints constraints;
  std::vector<const Keyword*> broken = {};  // assertions about the value as a whole, and `contains`
  std::vector<std::string_view> absent = {};
  std::vector<Wish> wishes = {};
  std::unordered_set<NodeId> refuted = {};  // of the failing subschemas, those that no longer depend on luck
  std::size_t ways = 0;                     // about how many other decisions there were to take
  bool is_retry = false;
  bool lacks_child = false;
  std::unordered_set<std::string> names = {};  // of the object that is being built
  std::unordered_map<std::string_view, const Tree*> earlier_members = {};  // of the one that it replaces

  bool has(Op op) const { return constraints.has(op); }
  bool breaks(Op op) const {
    return std::ranges::any_of(broken, [op](const Keyword* keyword) { return keyword->op == op; });
  }
};

// The value in the form that the walk reads.
json::Document parse_draft(const Tree& tree, Budget& budget);

}  // namespace assay::authoring
