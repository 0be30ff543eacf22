#include "cli/inputs/batches.h"

#include <algorithm>
#include <utility>

namespace assay::cli {
namespace {

// Small enough to be still in the core's cache when its rows are parsed.
constexpr std::size_t block_bytes = std::size_t{256} << 10;

// Runs under the lock, so it counts in bytes, which vectorises several times as well as `std::count`.
std::size_t count_newlines(std::string_view text) {
  constexpr std::size_t run = 128;
  std::size_t count = 0;
  for (; text.size() >= run; text.remove_prefix(run)) {
    std::uint8_t in_run = 0;
    for (std::size_t i = 0; i < run; ++i) in_run += text[i] == '\n' ? 1 : 0;
    count += in_run;
  }
  return count + std::count(text.begin(), text.end(), '\n');
}

}  // namespace

Batches::Batches(std::vector<ListedFile> files, std::optional<InputFormat> format,
                 std::uint64_t max_row_bytes)
    : files_(std::move(files)), format_(format), max_row_bytes_(max_row_bytes) {}

bool Batches::next(Batch& batch) {
  const std::lock_guard lock(mutex_);
  if (current_ == files_.size()) return false;
  batch.number = count_++;
  batch.path = &files_[current_].path;
  batch.format = format_ ? format_ : format_of(*batch.path);
  batch.refusal = files_[current_].refusal;
  if (batch.format == InputFormat::jsonl && !batch.refusal) {
    try {
      read_rows(batch);
    } catch (const Refusal& refusal) {
      batch.refusal = refusal;
      stream_.reset();
    }
  }
  if (!stream_) ++current_;
  batch.more = current_ < files_.size();
  return true;
}

// Reads until a row ends, and no further: the rows of a slow pipe are checked as they come.
void Batches::read_rows(Batch& batch) {
  if (!stream_) {
    stream_.emplace(*batch.path);
    partial_row_.clear();
    next_row_ = 1;
    has_rows_ = false;
  }
  std::string& buffer = batch.buffer;
  buffer.replace(0, partial_row_.size(), partial_row_);
  std::size_t size = partial_row_.size();
  std::size_t end = 0;  // of the last whole row
  while (end == 0 && stream_) {
    // Of a row that is too large, only enough is kept to show that.
    size = std::min<std::uint64_t>(size, max_row_bytes_ + 1);
    buffer.resize(std::max(buffer.size(), size + block_bytes + text_padding));
    const std::size_t count = stream_->read(&buffer[size], block_bytes);
    const std::size_t newline = std::string_view(&buffer[size], count).rfind('\n');
    if (newline != std::string_view::npos) end = size + newline + 1;
    size += count;
    if (count == 0) {
      end = size;
      stream_.reset();
    }
  }
  partial_row_.assign(buffer, end, size - end);
  batch.rows = std::string_view(buffer).substr(0, end);
  batch.first_row = next_row_;
  if (next_row_ == 1) refuse_utf16(batch.rows);
  next_row_ += count_newlines(batch.rows);
  has_rows_ = has_rows_ || batch.rows.find_first_not_of(" \t\r\n\xEF\xBB\xBF") != std::string_view::npos;
  if (!stream_ && !has_rows_) throw Refusal(Status::malformed, "found no document: there is no row in it");
}

void read_documents(const std::string& path, InputFormat format, const SchemaOptions& options,
                    const std::function<void(const Document&)>& visit,
                    const std::function<void(const Result&)>& refuse) {
  const std::uint64_t max_bytes = options.library.limits.document_size;
  const std::string_view file = display_name(path);
  if (format == InputFormat::jsonl) {
    Batches batches({{path}}, format, max_bytes);
    for (Batch batch; batches.next(batch);) {
      batch.refusal ? refuse(batch.refusal->result(file)) : for_each_row(batch, max_bytes, visit, refuse);
    }
    return;
  }
  std::string text;
  const auto place = [&](const Refusal& refusal) {
    refuse(refusal.result(file, without_byte_order_mark(text)));
  };
  try {
    text = File(path).read_all(max_bytes);
    for_each_document(file, text, format, options.reading(), visit, place);
  } catch (const Refusal& refusal) {
    place(refusal);
  }
}

}  // namespace assay::cli
