// Reading and cutting are done under a lock, one block at a time. All else is left to the workers, in
// batch_reader.cpp.
#include "cli/inputs/batches.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/inputs/archives.h"
#include "cli/inputs/positions.h"

namespace assay::cli {

InputFormat InputOptions::format_for(std::string_view path) const {
  if (format) return *format;
  const InputFormat named = format_of(path).value_or(InputFormat::json);
  // With `each`, the schema speaks of an item and not of the file.
  return named == InputFormat::json && allows_comments && !each ? InputFormat::jsonc : named;
}

bool InputOptions::has_rows(std::string_view path) const {
  const InputFormat chosen = format_for(path);
  return chosen == InputFormat::jsonl || chosen == InputFormat::concatenated ||
         (chosen == InputFormat::json && each);
}

bool Batches::next(Batch& batch) {
  const std::lock_guard lock(mutex_);
  if (current_ == files_.size()) return false;
  batch.number = count_++;
  batch.path = &files_[current_].path;
  batch.kind = Batch::Kind::nothing;
  batch.refusal = files_[current_].refusal;
  batch.unchecked = {};
  batch.ends_unchecked = false;
  if (!stream_ && !batch.refusal) open(batch);
  if (stream_) read_block(batch);
  if (!stream_) ++current_;
  batch.more = current_ < files_.size();
  return true;
}

void Batches::open(Batch& batch) {
  const InputFormat format = input_.format_for(*batch.path);
  if (format != InputFormat::yaml && !input_.has_rows(*batch.path)) {
    batch.kind = Batch::Kind::file;
    return;
  }
  try {
    stream_.emplace(*batch.path);
  } catch (const Refusal& refusal) {
    batch.refusal = refusal;
    return;
  }
  if (format == InputFormat::yaml) {
    stream_->kind = Batch::Kind::yaml;
    stream_->cutter = yaml_cutter();
  } else if (format == InputFormat::jsonl && !input_.each) {
    stream_->kind = Batch::Kind::lines;
    stream_->cutter = line_cutter();
  } else {
    stream_->kind = Batch::Kind::values;
    stream_->cutter =
        input_.each ? item_cutter(*input_.each, format != InputFormat::json, limits_) : value_cutter(limits_);
  }
}

// The buffer is divided so:   | text | unchecked | left for the next batch |
void Batches::read_block(Batch& batch) {
  Stream& stream = *stream_;
  batch.start = stream.position;
  batch.first_value = stream.values;
  batch.cut.end = 0;
  batch.cut.values.clear();
  std::size_t size = stream.left.size();
  batch.buffer.replace(0, size, stream.left);
  std::size_t end = 0;  // of what is unchecked
  const bool was_cutting = stream.stage == Stage::cutting;
  try {
    if (was_cutting) {
      cut_block(batch, size);
      end = batch.refusal ? size : batch.cut.end;
    } else {
      end = skip_block(batch, size);
    }
  } catch (const Refusal& refusal) {
    give_up(batch, refusal, std::string_view(batch.buffer).substr(0, size));
    end = size;
  }
  const std::string_view read = std::string_view(batch.buffer).substr(0, size);
  // An empty YAML file is a document.
  if (batch.cut.end > 0 || (was_cutting && !batch.refusal)) batch.kind = stream.kind;
  batch.text = read.substr(0, batch.cut.end);
  batch.unchecked = read.substr(batch.cut.end, end - batch.cut.end);
  stream.left = read.substr(end);
  stream.values += batch.cut.values.size();
  if (stream.kind == Batch::Kind::lines) {
    stream.position.line += count_newlines(read.substr(0, end));
  } else if (!stream.has_ended || end < size) {
    stream.position = advance_to(read, stream.position, end);
    stream.position.offset = 0;
  }
  const bool is_abandoned = stream.stage == Stage::skipping_rest && !input_.keeps_unchecked;
  const bool is_done = is_abandoned || (stream.has_ended && end == size);
  batch.ends_unchecked = (!was_cutting || batch.refusal) && (is_done || stream.stage == Stage::cutting);
  if (is_done) stream_.reset();
}

void Batches::read_more(std::string& buffer, std::size_t& size) {
  // Clearing a whole block would be much of the work on a small file.
  const std::size_t expected = stream_->file.expected_size();
  const std::size_t wanted =
      expected == 0 ? block_bytes : std::clamp<std::size_t>(expected, 4096, block_bytes);
  const std::size_t needed = size + wanted + text_padding;
  // Room that is only reserved costs nothing, whereas each move of a long document does.
  if (needed > buffer.capacity() && size > 2 * block_bytes)
    buffer.reserve(std::min(16 * size, expected) + wanted + text_padding);
  buffer.resize(std::max(buffer.size(), needed));
  if (std::exchange(stream_->has_ended, true)) return;  // which holds if the reading fails
  const std::size_t count = stream_->file.read(&buffer[size], wanted);
  stream_->has_ended = count == 0;
  size += count;
}

// UTF-16 is held whole.
void Batches::check_encoding(std::string& buffer, std::size_t& size) {
  if (size == 1) read_more(buffer, size);
  const std::string_view start = std::string_view(buffer).substr(0, size);
  refuse_archive(start);
  if (stream_->kind == Batch::Kind::lines) refuse_utf16(start);
  if (!is_utf16(start)) return;
  while (!stream_->has_ended && size <= limits_.document_size) read_more(buffer, size);
  if (size > limits_.document_size) throw Refusal::too_large(limits_.document_size);
  buffer.resize(size);
  decode_utf16(buffer);
  size = buffer.size();
  buffer.resize(size + text_padding);
}

// Reads until a document ends, and no further: those of a slow pipe are checked as they come.
void Batches::cut_block(Batch& batch, std::size_t& size) {
  Stream& stream = *stream_;
  while (true) {
    read_more(batch.buffer, size);
    if (std::exchange(stream.is_fresh, false)) check_encoding(batch.buffer, size);
    stream.cutter->cut(std::string_view(batch.buffer).substr(0, size), stream.has_ended, batch.cut);
    if (batch.cut.end > 0 || stream.has_ended) return;
    // Whatever is not much too large is refused later, by itself.
    if (size <= limits_.document_size + 2 * block_bytes) continue;
    const Refusal too_large = Refusal::too_large(limits_.document_size, {.line = stream.position.line});
    if (!stream.cutter->can_skip()) throw Refusal(too_large);
    batch.refusal = too_large;
    stream.stage = Stage::skipping_document;
    return;
  }
}

// Gives the number of bytes that it skipped.
std::size_t Batches::skip_block(Batch& batch, std::size_t& size) {
  read_more(batch.buffer, size);
  if (stream_->stage == Stage::skipping_rest) return size;
  const std::size_t end = stream_->cutter->skip(std::string_view(batch.buffer).substr(0, size));
  if (end == std::string_view::npos) return size;
  stream_->stage = Stage::cutting;
  return end;
}

// The refusal's position, if it has one, is an offset in the text.
void Batches::give_up(Batch& batch, const Refusal& refusal, std::string_view text) {
  const bool has_place = refusal.position.line > 0;
  const bool has_begun = stream_->position.line > 1 || stream_->position.column > 1;
  Position position = has_begun ? Position{.line = stream_->position.line} : Position{};
  if (has_place) position = advance_to(text, stream_->position, refusal.position.offset);
  const bool leaves_text = !stream_->has_ended || batch.cut.end < text.size();
  const bool tells = (has_place || has_begun) && (leaves_text || refusal.status == Status::unreadable);
  batch.refusal.emplace(refusal.status,
                        fmt::format("{}{}", refusal.what(), tells ? "; the rest was not checked" : ""),
                        has_place || tells ? position : Position{});
  stream_->stage = Stage::skipping_rest;
}

}  // namespace assay::cli
