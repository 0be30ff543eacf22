#include "api/workspace.h"

#include <utility>

namespace assay {

void release_memory() noexcept { Workspace::free_idle(); }

void Workspace::free_idle(Workspace** from) noexcept {
  while (*from != nullptr) {
    if ((*from)->ready_for_ == in_use) {
      from = &(*from)->next_;
    } else {
      delete std::exchange(*from, (*from)->next_);
    }
  }
}

// Puts an idle workspace with the schema's limits at the head of the list.
Workspace* Workspace::make_ready(const Compiled& schema) {
  const std::size_t depth = schema.limits.document_depth;
  const auto fits = [depth](const Workspace& space) {
    return space.ready_for_ != in_use && space.depth_ == depth;
  };

  constexpr int most_kept = 4;
  Workspace** link = &latest_;
  for (int kept = 1; *link != nullptr && !fits(**link); link = &(*link)->next_) {
    if (++kept == most_kept) free_idle(&(*link)->next_);
  }
  if (*link == nullptr) {
    static thread_local const struct Owner {
      ~Owner() { free_idle(); }
    } owner;
    *link = new Workspace(depth);
  }
  Workspace* const found = std::exchange(*link, (*link)->next_);
  found->next_ = std::exchange(latest_, found);
  found->budget.serve(schema.limits, schema.graph.text_bytes);
  return found;
}

// The memory of a huge document goes back at once. Fresh memory is slow, though, so from the third in a row
// it is kept until a smaller document comes.
void Workspace::give_back_memory(Workspace& used) noexcept {
  static thread_local unsigned huge_in_a_row = 0;
  const bool was_huge = used.loader.bytes() >= huge_bytes;
  const bool was_kept = huge_in_a_row >= 3;
  huge_in_a_row = was_huge ? huge_in_a_row + 1 : 0;
  used.watched_bytes_ = was_huge ? 0 : huge_bytes;
  if (was_huge ? huge_in_a_row < 3 : was_kept) free_idle();
}

report::Reporter& Workspace::reporter(const Compiled& schema) {
  // A reporter grows with its schema and with the largest document that it has seen. One whose schema is
  // gone is never asked for again, and goes when the rest do.
  constexpr std::uint64_t most_bytes = std::uint64_t{2} << 20;
  constexpr std::uint64_t bytes_when_new = 2048;
  if (reporter_bytes_ > most_bytes && !reporters_.contains(schema.serial)) {
    reporters_.clear();
    reporter_bytes_ = 0;
  }
  Known& known = reporters_[schema.serial];
  if (known.reporter == nullptr) {
    known.reporter = std::make_unique<report::Reporter>(schema.graph, schema.custom_messages, budget);
    reporter_bytes_ += bytes_when_new + schema.graph.text_bytes;
  }
  if (const std::uint64_t document_bytes = loader.bytes(); document_bytes > known.largest_document) {
    reporter_bytes_ += document_bytes - std::exchange(known.largest_document, document_bytes);
  }
  return *known.reporter;
}

}  // namespace assay
