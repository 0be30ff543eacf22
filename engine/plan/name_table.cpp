#include "plan/name_table.h"

namespace assay::plan {

NameTable::NameTable(std::span<const std::string_view> texts, Arena& arena) {
  if (texts.empty()) return;
  // Sparse enough that most strings are found, or found missing, at the first slot.
  const std::size_t slot_count = std::bit_ceil(6 * texts.size());
  const auto slots = arena.array<std::uint32_t>(slot_count, missing);
  const auto names = arena.array<Name>(texts.size() + 1);
  slots_ = slots.data();
  names_ = names.data();
  mask_ = static_cast<std::uint32_t>(slot_count - 1);
  shift_ = 64 - std::countr_zero(slot_count);
  if (fill(texts, slots, names)) return;

  std::fill(slots.begin(), slots.end(), missing);
  for (const std::string_view text : texts) hash_up_to_ = std::max<std::uint32_t>(hash_up_to_, text.size());
  fill(texts, slots, names);
}

std::size_t NameTable::slot_by_all_bytes(std::string_view text) const {
  return hash_text(text.substr(0, hash_up_to_)) & mask_;
}

// Gives up if the short hash piles the strings together.
bool NameTable::fill(std::span<const std::string_view> texts, std::span<std::uint32_t> slots,
                     std::span<Name> names) {
  size_ = 0;
  std::size_t collisions = 0;
  for (const std::string_view text : texts) {
    const Name name = Name::of<false>(text);
    std::size_t slot = first_slot(name);
    for (; slots[slot] != missing && !(names[slots[slot]] == name); slot = (slot + 1) & mask_) ++collisions;
    if (hash_up_to_ == 0 && collisions > 8 + texts.size()) return false;
    if (slots[slot] != missing) continue;
    slots[slot] = ++size_;
    names[size_] = name;
  }
  return true;
}

}  // namespace assay::plan
