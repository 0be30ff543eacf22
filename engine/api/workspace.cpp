#include "api/workspace.h"

#include <utility>

namespace assay {

void Workspace::free_from(Workspace*& link) noexcept {
  while (link != nullptr) delete std::exchange(link, link->next_);
}

// Puts a workspace for that depth at the head of the list.
Workspace* Workspace::bring_forward(std::size_t depth) {
  static thread_local const struct Owner {
    ~Owner() { free_from(idle_); }
  } owner;

  constexpr int most_kept = 4;
  Workspace** link = &idle_;
  for (int kept = 1; *link != nullptr && (*link)->depth_ != depth; link = &(*link)->next_) {
    if (++kept == most_kept) free_from((*link)->next_);
  }
  Workspace* const found = *link == nullptr ? new Workspace(depth) : std::exchange(*link, (*link)->next_);
  found->next_ = idle_;
  return idle_ = found;
}

// The memory of a huge document goes back at once. Fresh memory is slow, though, so from the third in a row
// it is kept until a smaller document comes.
void Workspace::give_back_memory() noexcept {
  const bool was_huge = idle_->loader.bytes() > huge_bytes;
  const bool was_kept = huge_in_a_row_ >= 3;
  huge_in_a_row_ = was_huge ? huge_in_a_row_ + 1 : 0;
  if (was_huge ? huge_in_a_row_ < 3 : was_kept) free_from(idle_);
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
