#include "json/lines.h"

#include <algorithm>
#include <new>

#include "support/text.h"

namespace assay::json {
namespace {

// A batch ends with the row that reaches this size, so that it and its index stay in the nearest cache.
constexpr std::size_t usual_batch_bytes = 8 << 10;
constexpr std::size_t most_batch_bytes = 64 << 10;

}  // namespace

LineReader::LineReader(std::size_t max_depth) {
  const std::size_t depth = std::min(max_depth, simdjson::DEFAULT_MAX_DEPTH);
  if (simdjson::get_active_implementation()->create_dom_parser_implementation(most_batch_bytes, depth,
                                                                              stages_) != simdjson::SUCCESS ||
      document_.allocate(most_batch_bytes) != simdjson::SUCCESS) {
    throw std::bad_alloc();
  }
  tape_.point_at(document_.tape.get(), document_.string_buf.get());
}

void LineReader::start(std::string_view text, std::uint64_t max_row_bytes) {
  rest_ = without_byte_order_mark(text);
  batch_ = rest_.substr(0, 0);
  line_ = 0;
  longest_row_ = std::min<std::uint64_t>(most_batch_bytes / 2, max_row_bytes);
}

// The batch starts with this row and stops before a "\n". That byte ends any value which the second stage
// has left open, and the text after it serves as simdjson's padding.
void LineReader::start_batch() {
  std::string_view ahead(row_.data(), rest_.data() + rest_.size());
  ahead.remove_suffix(std::min(ahead.size(), simdjson::SIMDJSON_PADDING));
  ahead = ahead.substr(0, most_batch_bytes);
  std::size_t end = ahead.find('\n', usual_batch_bytes);
  if (end == std::string_view::npos) end = ahead.rfind('\n', usual_batch_bytes);
  batch_ = ahead.substr(0, end == std::string_view::npos ? 0 : end);
  // The first stage refuses a line break in a string, so if it succeeds no string spans two rows.
  is_indexed_ =
      !batch_.empty() && stages_->stage1(reinterpret_cast<const std::uint8_t*>(batch_.data()), batch_.size(),
                                         simdjson::stage1_mode::regular) == simdjson::SUCCESS;
}

}  // namespace assay::json
