#include "explain/lookup.h"

#include <bit>
#include <utility>

namespace assay::explain {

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

void Lookup::forget_document() {
  for (const auto& members : by_depth_) members->object_ = nullptr;
}

Members& Lookup::read_members(const Instance& object, Budget& budget) {
  while (object.depth >= by_depth_.size()) by_depth_.push_back(std::make_unique<Members>());
  Members& members = *by_depth_[object.depth];
  members.index_.clear();
  members.members_.clear();
  for (auto member = json::TapeView(object.value).members(); member.more(); member.next()) {
    Member& read = members.members_.emplace_back();
    read.name = member.name();
    read.value = member.value();
  }
  members.object_ = object.value.address();
  budget.spend(members.members_.size());
  return members;
}

bool Lookup::in_enum(schema::NodeId node, const schema::Keyword& enumeration, const Instance& instance,
                     Budget& budget) {
  const auto find = [&](const Table& in, const Value& wanted, std::uint64_t hash) {
    return in.index.find(hash, budget,
                         [&](std::size_t i) { return same_value(in.values[i], wanted, comparer_, budget); });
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
      built.has_containers = built.has_containers || item.type() >= Type::array;
    }
    known = std::move(built);
  }
  // Hashing a container reads all of it.
  if (!known.has_containers && instance.kind >= json::Kind::array) return false;
  return find(known, instance.value, json::Comparer::hash(instance.value, budget)) != not_found;
}

}  // namespace assay::explain
