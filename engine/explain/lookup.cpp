#include "explain/lookup.h"

#include <bit>
#include <functional>
#include <utility>

namespace assay::explain {
namespace {

// The entry of a list of members or edges that has a name. `index` is filled when it is first needed.
template <class Entry>
const Entry* find_named(std::span<const Entry> list, std::string_view name, HashIndex& index,
                        Budget& budget) {
  budget.spend(1 + name.size() / 32);
  if (list.size() <= short_list) {
    for (const Entry& entry : list) {
      if (entry.name == name) return &entry;
    }
    return nullptr;
  }
  const std::hash<std::string_view> hash;
  if (index.empty()) {
    HashIndex built;  // apart, because a limit may interrupt it
    built.reserve(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) built.insert(hash(list[i].name), i, budget);
    index = std::move(built);
  }
  const std::size_t at = index.find(hash(name), budget, [&](std::size_t i) { return list[i].name == name; });
  return at == not_found ? nullptr : &list[at];
}

}  // namespace

void HashIndex::reserve(std::size_t entries) { slots_.assign(std::bit_ceil(2 * entries + 1), {}); }

void HashIndex::insert(std::uint64_t hash, std::size_t position, Budget& budget) {
  for (std::size_t at = hash;; ++at) {
    budget.spend();
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.entry != 0) continue;
    slot = {static_cast<std::uint32_t>(hash >> 32), static_cast<std::uint32_t>(position + 1)};
    return;
  }
}

const Member* Members::find(std::string_view name, Budget& budget) {
  return find_named(all(), name, index_, budget);
}

void Lookup::forget_document() {
  for (Members& members : by_depth_) members.object_ = nullptr;
}

Members& Lookup::members(const Instance& object, Budget& budget) {
  if (object.depth >= by_depth_.size()) by_depth_.resize(object.depth + 1);
  Members& members = by_depth_[object.depth];
  if (members.object_ != object.value.address()) {
    members.index_.clear();
    members.members_.clear();
    for (const Member& member : object.value.members()) members.members_.push_back(member);
    members.object_ = object.value.address();
    budget.spend(members.members_.size());
  }
  return members;
}

Lookup::Table& Lookup::table(schema::NodeId node, const schema::Keyword& keyword) {
  const std::span<const schema::Keyword> keywords = graph_.nodes[node].keywords;
  if (tables_[node].empty()) tables_[node].resize(keywords.size());
  return tables_[node][&keyword - keywords.data()];
}

const schema::Edge* Lookup::find_property(schema::NodeId node, const schema::Keyword& properties,
                                          std::string_view name, Budget& budget) {
  return find_named(properties.edges, name, table(node, properties).index, budget);
}

bool Lookup::in_enum(schema::NodeId node, const schema::Keyword& enumeration, Value value, Budget& budget) {
  const auto find = [&](const Table& in, Value wanted, std::uint64_t hash) {
    return in.index.find(hash, budget,
                         [&](std::size_t i) { return comparer_.equal(in.values[i], wanted, budget); });
  };
  Table& known = table(node, enumeration);
  if (known.index.empty()) {
    Table built;
    built.index.reserve(enumeration.value.size());
    for (const Value item : enumeration.value.items()) {
      const std::uint64_t hash = json::Comparer::hash(item, budget);
      if (find(built, item, hash) != not_found) continue;
      built.index.insert(hash, built.values.size(), budget);
      built.values.push_back(item);
    }
    known = std::move(built);
  }
  return find(known, value, json::Comparer::hash(value, budget)) != not_found;
}

}  // namespace assay::explain
