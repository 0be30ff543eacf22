// Finding a member, a declared property or an enum value without scanning a long list.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "explain/frame.h"
#include "explain/reading.h"
#include "json/equality.h"
#include "support/budget.h"
#include "support/hash.h"

namespace assay::explain {

inline constexpr std::size_t not_found = SIZE_MAX;

// Lists up to this long are scanned.
inline constexpr std::size_t short_list = 8;

// Positions in a list, by the hashes of its entries.
class HashIndex {
 public:
  bool empty() const { return slots_.empty(); }
  void clear() { slots_.clear(); }
  void reserve(std::size_t entries);
  void insert(std::uint64_t hash, std::size_t position, Budget& budget);

  template <class Matches>
  std::size_t find(std::uint64_t hash, Budget& budget, Matches matches) const {
    for (std::size_t at = hash;; ++at) {
      budget.spend();
      const Slot slot = slots_[at & (slots_.size() - 1)];
      if (slot.entry == 0) return not_found;
      if (slot.check == hash >> 32 && matches(slot.entry - 1)) return slot.entry - 1;
    }
  }

 private:
  struct Slot {
    std::uint32_t check = 0;
    std::uint32_t entry = 0;  // from 1
  };
  std::vector<Slot> slots_;
};

// The entry of a short list of members or edges that has a name.
template <class Entry>
const Entry* scan_for(std::string_view name, std::span<const Entry> list) {
  for (const Entry& entry : list) {
    if (same_text(entry.name, name)) return &entry;
  }
  return nullptr;
}

// The same for a long list, whose index is filled when it is first needed.
template <class Entry>
const Entry* look_up(std::string_view name, std::span<const Entry> list, HashIndex& index, Budget& budget) {
  if (index.empty()) {
    HashIndex built;  // apart, because a limit may interrupt it
    built.reserve(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) built.insert(hash_text(list[i].name), i, budget);
    index = std::move(built);
  }
  const std::size_t at =
      index.find(hash_text(name), budget, [&](std::size_t i) { return same_text(list[i].name, name); });
  return at == not_found ? nullptr : &list[at];
}

// The members of an object, read once for all the subschemas that apply to it.
class Members {
 public:
  std::span<const Member> all() const { return members_; }
  const Member* find(std::string_view name, Budget& budget) {
    budget.spend(1 + name.size() / 32);
    return members_.size() <= short_list ? scan_for(name, all()) : look_up(name, all(), index_, budget);
  }

 private:
  friend class Lookup;
  const void* object_ = nullptr;
  std::vector<Member> members_;
  HashIndex index_;
};

class Lookup {
 public:
  explicit Lookup(const schema::Graph& graph) : graph_(graph), tables_(graph.nodes.size()) {}

  void forget_document();

  // Valid until another object of the same depth is asked for.
  Members& members(const Instance& object, Budget& budget) {
    const bool known =
        object.depth < by_depth_.size() && by_depth_[object.depth]->object_ == object.value.address();
    return known ? *by_depth_[object.depth] : read_members(object, budget);
  }

  // The edge of a `properties` keyword that has this name, or null.
  const schema::Edge* find_property(schema::NodeId node, const schema::Keyword& properties,
                                    std::string_view name, Budget& budget) {
    budget.spend(1 + name.size() / 32);
    if (properties.edges.size() <= short_list) return scan_for(name, properties.edges);
    return look_up(name, properties.edges, table(node, properties).index, budget);
  }

  bool in_enum(schema::NodeId node, const schema::Keyword& enumeration, const Instance& instance,
               Budget& budget);

 private:
  // Built the first time that its keyword is evaluated.
  struct Table {
    HashIndex index;
    std::vector<Value> values;
    bool has_containers = false;
  };
  Table& table(schema::NodeId node, const schema::Keyword& keyword) {
    const std::span<const schema::Keyword> keywords = graph_.nodes[node].keywords;
    if (tables_[node].empty()) tables_[node].resize(keywords.size());
    return tables_[node][&keyword - keywords.data()];
  }
  Members& read_members(const Instance& object, Budget& budget);

  const schema::Graph& graph_;
  std::vector<std::vector<Table>> tables_;  // by node, then by keyword
  std::vector<std::unique_ptr<Members>> by_depth_;
  json::Comparer comparer_;
};

}  // namespace assay::explain
