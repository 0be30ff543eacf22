// `Schema::check_lines`, which splits JSON Lines into rows, and parses many short rows for less than each
// would cost alone.
//
// simdjson first indexes a text and then builds a tape from the index. Starting the first stage is much of
// the cost of a small document, so here it runs once for a batch of rows, and the second stage once for each.
// A row that does not come out as exactly one array or object is left to the usual parser, so a bad row
// changes nothing for its neighbours.
#include <simdjson.h>

#include <algorithm>
#include <new>

#include "api/call.h"
#include "support/text.h"

namespace assay {
namespace {

using json::TapeView;

// A batch ends with the row that reaches this size, so that it and its index stay in the nearest cache.
constexpr std::size_t usual_batch_bytes = 8 << 10;
constexpr std::size_t most_batch_bytes = 64 << 10;

// It keeps its memory from one text to the next.
class LineReader {
 public:
  explicit LineReader(std::size_t max_depth) {
    const std::size_t depth = std::min(max_depth, simdjson::DEFAULT_MAX_DEPTH);
    if (simdjson::get_active_implementation()->create_dom_parser_implementation(
            most_batch_bytes, depth, stages_) != simdjson::SUCCESS ||
        document_.allocate(most_batch_bytes) != simdjson::SUCCESS) {
      throw std::bad_alloc();
    }
    tape_.point_at(document_.tape.get(), document_.string_buf.get());
  }

  LineReader(const LineReader&) = delete;

  // The text needs no padding, and must last while it is read.
  void start(std::string_view text, std::uint64_t max_row_bytes) {
    rest_ = without_byte_order_mark(text);
    batch_ = rest_.substr(0, 0);
    line_ = 0;
    longest_row_ = std::min<std::uint64_t>(most_batch_bytes / 2, max_row_bytes);
  }

  // Moves to the next line that is not blank.
  bool next() {
    while (!rest_.empty()) {
      ++line_;
      row_ = take_until(rest_, '\n');
      if (!row_.empty() && (row_[0] > ' ' || row_.find_first_not_of(" \t\r") != row_.npos)) return true;
    }
    return false;
  }

  std::size_t line() const { return line_; }     // from 1
  std::string_view row() const { return row_; }  // without its "\n"

  // The row's value, if the batch gave it.
  std::optional<TapeView> parse() {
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

 private:
  // The batch starts with this row and stops before a "\n". That byte ends any value which the second stage
  // has left open, and the text after it serves as simdjson's padding.
  void start_batch() {
    std::string_view ahead(row_.data(), rest_.data() + rest_.size());
    ahead.remove_suffix(std::min(ahead.size(), simdjson::SIMDJSON_PADDING));
    ahead = ahead.substr(0, most_batch_bytes);
    std::size_t end = ahead.find('\n', usual_batch_bytes);
    if (end == std::string_view::npos) end = ahead.rfind('\n', usual_batch_bytes);
    batch_ = ahead.substr(0, end == std::string_view::npos ? 0 : end);
    // The first stage refuses a line break in a string, so if it succeeds no string spans two rows.
    is_indexed_ = !batch_.empty() &&
                  stages_->stage1(reinterpret_cast<const std::uint8_t*>(batch_.data()), batch_.size(),
                                  simdjson::stage1_mode::regular) == simdjson::SUCCESS;
  }

  std::string_view rest_;
  std::string_view row_;
  std::size_t line_ = 0;
  std::size_t longest_row_ = 0;  // that a batch takes

  std::string_view batch_;
  bool is_indexed_ = false;
  std::unique_ptr<simdjson::internal::dom_parser_implementation> stages_;
  simdjson::dom::document document_;
  json::Literals literals_;
  json::Tape tape_{nullptr, 0, &literals_};
};

}  // namespace

std::vector<Row> Schema::check_lines(std::string_view json_lines) const {
  Call call(*compiled_);
  Budget& budget = call.space.budget;
  std::vector<Row> rows;
  rows.reserve(json_lines.size() / 256);  // a guess, which spares most of the growing
  auto& reader = call.space.kept.get<LineReader>(call.schema.limits.document_depth);
  for (reader.start(json_lines, call.schema.limits.document_size); reader.next();) {
    const std::optional<TapeView> root = reader.parse();
    const auto accepts = [&](TapeView value) { return call.accepts(value); };
    const Outcome outcome = Call::outcome_of(nullptr, [&] {
      if (!root) return call.with_document(reader.row(), accepts);
      budget.set_written_bytes(SIZE_MAX);
      return budget.run(reader.row().size(), [accepts, root = *root] { return accepts(root); });
    });
    Row& row = rows.emplace_back();
    row.line = reader.line();
    row.text = reader.row();
    row.outcome = outcome;
  }
  return rows;
}

}  // namespace assay
