#include "explain/memo.h"

#include <utility>

namespace assay::explain {

Memo::Key::Key(const Frame& frame)
    : instance(frame.instance.value.address()),
      node(frame.node),
      scope(frame.scope),
      mode(frame.mode),
      tracked(frame.tracked) {}

std::size_t Memo::Hash::operator()(const Key& key) const {
  const std::uint64_t subschema = std::uint64_t{key.scope} << 32 | key.node;
  return reinterpret_cast<std::uintptr_t>(key.instance) + subschema * 0x9E3779B97F4A7C15;
}

void Memo::clear() {
  // Swapped, because `clear` would wipe a large document's buckets again for each small one after it.
  if (!results_.empty()) decltype(results_){}.swap(results_);
  ++generation_;
  bytes_ = 0;
}

const Memo::Result* Memo::look_up(const Frame& frame) const {
  const auto found = results_.find(Key{frame});
  return found == results_.end() ? nullptr : &found->second;
}

void Memo::keep(const Frame& frame, std::uint64_t steps, Result result) {
  // Forgetting costs time and never a verdict.
  constexpr std::size_t max_bytes = std::size_t{64} << 20;
  if (bytes_ > max_bytes) clear();

  bytes_ += sizeof(Key) + sizeof(Result) + 8 * result.evaluated.words();
  results_.insert_or_assign(Key{frame}, std::move(result));
  last_kept_[frame.node] = generation_;
  saved_ += steps;
}

}  // namespace assay::explain
