#include "cli/batches.h"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>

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

Batches::Batches(const Arguments& arguments) : arguments_(arguments) {
  for (const std::string& input : arguments.inputs) {
    const std::vector<std::string> files = list_files(input, arguments.input_format.has_value());
    paths_.insert(paths_.end(), files.begin(), files.end());
  }
  if (arguments.inputs.empty()) {
    if (isatty(STDIN_FILENO) == 1)
      throw std::invalid_argument("name a file, a folder, or - for standard input");
    paths_.emplace_back(standard_input);
  }
  if (std::count(paths_.begin(), paths_.end(), standard_input) + (arguments.schemas[0] == standard_input) >
      1) {
    throw std::invalid_argument("standard input can be read only once");
  }
}

bool Batches::next(Batch& batch) {
  const std::lock_guard lock(mutex_);
  if (current_ == paths_.size()) return false;
  batch.number = count_++;
  batch.path = &paths_[current_];
  batch.format = arguments_.input_format ? arguments_.input_format : format_of(*batch.path);
  batch.refusal.reset();
  if (batch.format == InputFormat::jsonl) {
    try {
      read_rows(batch);
    } catch (const Refusal& refusal) {
      batch.refusal = refusal;
      stream_.reset();
    }
  }
  if (!stream_) ++current_;
  batch.more = current_ < paths_.size();
  return true;
}

// Reads until a row ends, and no further: the rows of a slow pipe are checked as they come.
void Batches::read_rows(Batch& batch) {
  if (!stream_) {
    stream_.emplace(*batch.path);
    partial_row_.clear();
    next_row_ = 1;
  }
  std::string& buffer = batch.buffer;
  buffer.replace(0, partial_row_.size(), partial_row_);
  std::size_t size = partial_row_.size();
  std::size_t end = 0;  // of the last whole row
  while (end == 0 && stream_) {
    // Of a row that is too large, only enough is kept to show that.
    size = std::min<std::uint64_t>(size, arguments_.options.limits.document_size + 1);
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
}

}  // namespace assay::cli
