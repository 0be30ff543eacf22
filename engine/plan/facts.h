// What can be said of a subschema for an object whose tags are known.
//
// Given {"kind": "cat"}, the branch {"properties": {"kind": {"const": "dog"}}} fails whatever else the object
// holds, and the condition {"properties": {"kind": {"enum": ["cat", "cow"]}}} passes.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "plan/fuel.h"
#include "plan/truth.h"

namespace assay::plan {

// What is known of one member. Its value is described by the `const` and `enum` keywords that it satisfies,
// so that values which no keyword tells apart are one fact.
struct Fact {
  std::string_view name;
  bool present = true;
  Kinds kinds = json::all_kinds;
  bool integral = false;
  std::span<const Keyword* const> considered = {};  // in order of address, as is the next
  std::vector<const Keyword*> satisfied = {};
};

// Something remembered for each node, all of which can be forgotten at once.
template <class T>
class NodeMemo {
 public:
  explicit NodeMemo(std::size_t node_count) : node_count_(node_count) {}

  void forget() { ++generation_; }
  const T* find(NodeId node) const {
    return node < entries_.size() && entries_[node].generation == generation_ ? &entries_[node].value
                                                                              : nullptr;
  }
  // Whether the node was new.
  bool set(NodeId node, T value = {}) {
    if (entries_.empty()) entries_.resize(node_count_);
    entries_[node].value = value;
    return std::exchange(entries_[node].generation, generation_) != generation_;
  }

 private:
  struct Entry {
    std::uint64_t generation = 0;
    T value = {};
  };
  std::size_t node_count_;
  std::uint64_t generation_ = 1;
  std::vector<Entry> entries_;
};

class Judge {
 public:
  Judge(Summaries& summaries, Fuel& fuel)
      : summaries_(summaries),
        fuel_(fuel),
        objects_(summaries.node_count()),
        values_(summaries.node_count()) {}

  // The facts must outlive their use.
  void assume(std::span<const Fact* const> facts) {
    facts_ = facts;
    objects_.forget();
  }
  bool has_facts() const { return !facts_.empty(); }
  const Fact* fact_about(std::string_view name) const;

  // Of one entry of `properties`; the same for every kind.
  Truth of_property(const Edge& property);

  // While there are facts, only the answer for objects counts.
  Truth truth(NodeId node) { return facts_.empty() ? summaries_.of(node).truth : of_object(node); }

 private:
  Truth of_object(NodeId node);
  Truth of_object(const Keyword& keyword);
  Truth of_presence(std::string_view name) const;

  Truth of_value(NodeId node, const Fact& fact);
  Truth of_value(const Keyword& keyword, const Fact& fact);

  Summaries& summaries_;
  Fuel& fuel_;
  std::span<const Fact* const> facts_;
  NodeMemo<Truth> objects_;
  NodeMemo<Truth> values_;
};

}  // namespace assay::plan
