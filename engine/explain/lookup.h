// Finding a member, a declared property or an enum value without scanning a long list.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "explain/frame.h"
#include "json/equality.h"
#include "support/budget.h"

namespace assay::explain {

inline constexpr std::size_t not_found = SIZE_MAX;

// Lists up to this long are scanned.
inline constexpr std::size_t short_list = 12;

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

// The members of an object, read once for all the subschemas that apply to it.
class Members {
 public:
  std::span<const Member> all() const { return members_; }
  const Member* find(std::string_view name, Budget& budget);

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
  Members& members(const Instance& object, Budget& budget);

  // The edge of a `properties` keyword that has this name, or null.
  const schema::Edge* find_property(schema::NodeId node, const schema::Keyword& properties,
                                    std::string_view name, Budget& budget);

  bool in_enum(schema::NodeId node, const schema::Keyword& enumeration, Value value, Budget& budget);

 private:
  // Built the first time that its keyword is evaluated.
  struct Table {
    HashIndex index;
    std::vector<Value> values;
  };
  Table& table(schema::NodeId node, const schema::Keyword& keyword);

  const schema::Graph& graph_;
  std::vector<std::vector<Table>> tables_;  // by node, then by keyword
  std::deque<Members> by_depth_;
  json::Comparer comparer_;
};

}  // namespace assay::explain
