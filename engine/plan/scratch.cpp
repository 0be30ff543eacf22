#include "plan/scratch.h"

#include "support/hash.h"

namespace assay::plan {

// The vectors keep their capacity.
void Memo::clear() {
  entries_.clear();
  marks_.clear();
  count_ = 0;
}

std::size_t Memo::slot_of(const void* rule, const void* value) const {
  const std::size_t mask = entries_.size() - 1;
  std::size_t slot =
      mix(reinterpret_cast<std::uintptr_t>(rule), reinterpret_cast<std::uintptr_t>(value)) & mask;
  while (entries_[slot].rule != nullptr && (entries_[slot].rule != rule || entries_[slot].value != value)) {
    slot = (slot + 1) & mask;
  }
  return slot;
}

const Memo::Entry* Memo::find(const void* rule, const void* value) const {
  if (count_ == 0) return nullptr;
  const Entry& entry = entries_[slot_of(rule, value)];
  return entry.rule == nullptr ? nullptr : &entry;
}

void Memo::add(const void* rule, const void* value, bool passed, const std::uint64_t* marks,
               std::size_t words) {
  if (2 * ++count_ > entries_.size()) {
    previous_ = entries_;
    entries_.assign(std::max<std::size_t>(64, 2 * previous_.size()), {});
    for (const Entry& entry : previous_) {
      if (entry.rule != nullptr) entries_[slot_of(entry.rule, entry.value)] = entry;
    }
  }
  entries_[slot_of(rule, value)] = {rule, value, marks_.size(), passed};
  marks_.insert(marks_.end(), marks, marks + words);
}

}  // namespace assay::plan
