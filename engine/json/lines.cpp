#include "json/lines.h"

#include <algorithm>
#include <new>

#include "support/text.h"

namespace assay::json {
namespace {

// Small enough that a batch and its index stay in the nearest cache.
constexpr std::size_t batch_bytes = 16 << 10;

bool is_blank(std::string_view line) {
  return std::ranges::all_of(line, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
}

}  // namespace

LineReader::LineReader(std::string_view text, const Limits& limits)
    : text_(without_byte_order_mark(text)),
      rest_(text_),
      longest_row_(std::min<std::uint64_t>(batch_bytes / 2, limits.document_size)),
      batch_(text_.substr(0, 0)) {
  const std::size_t capacity = std::min(batch_bytes, text.size() + 1);
  const std::size_t depth = std::min(limits.document_depth, simdjson::DEFAULT_MAX_DEPTH);
  if (simdjson::get_active_implementation()->create_dom_parser_implementation(capacity, depth, stages_) !=
          simdjson::SUCCESS ||
      document_.allocate(capacity) != simdjson::SUCCESS) {
    throw std::bad_alloc();
  }
  tape_.point_at(document_.tape.get(), document_.string_buf.get());
}

bool LineReader::next() {
  while (!rest_.empty()) {
    ++line_;
    row_ = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(row_.size() + 1, rest_.size()));
    if (!is_blank(row_)) return true;
  }
  return false;
}

// The batch starts with this row and stops before a "\n". That byte ends any value which the second stage
// has left open, and the text after it serves as simdjson's padding.
void LineReader::start_batch() {
  const std::string_view ahead = text_.substr(row_.data() - text_.data());
  const std::size_t padded = ahead.size() - std::min(ahead.size(), simdjson::SIMDJSON_PADDING);
  const std::size_t end = ahead.substr(0, std::min(padded, batch_bytes)).rfind('\n');
  batch_ = ahead.substr(0, end == std::string_view::npos ? 0 : end);
  // The first stage refuses a line break in a string, so if it succeeds no string spans two rows.
  is_indexed_ =
      !batch_.empty() && stages_->stage1(reinterpret_cast<const std::uint8_t*>(batch_.data()), batch_.size(),
                                         simdjson::stage1_mode::regular) == simdjson::SUCCESS;
}

std::optional<TapeView> LineReader::parse() {
  if (row_.size() > longest_row_) return std::nullopt;
  if (row_.data() >= batch_.data() + batch_.size()) start_batch();
  if (!is_indexed_) return std::nullopt;

  const std::uint32_t* const offsets = stages_->structural_indexes.get();
  std::uint32_t& token = stages_->next_structural_index;
  const auto start = static_cast<std::size_t>(row_.data() - batch_.data());
  const std::size_t end = start + row_.size();
  while (offsets[token] < start) ++token;
  const std::uint32_t first_token = token;
  const bool is_container = offsets[token] < end && (batch_[offsets[token]] | 0x20) == '{';
  if (is_container && stages_->stage2_next(document_) == simdjson::SUCCESS && offsets[token - 1] < end &&
      offsets[token] >= end) {
    literals_.reset(row_, tape_);
    return TapeView::root(tape_);
  }
  token = first_token;
  return std::nullopt;
}

}  // namespace assay::json
