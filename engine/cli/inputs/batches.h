// Cuts the inputs into pieces of work: a whole file, or a block of whole rows of JSON Lines.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/inputs/document.h"
#include "cli/inputs/files.h"
#include "cli/options.h"
#include "cli/result.h"
#include "support/text.h"

namespace assay::cli {

// A worker reuses one, and with it the buffer.
struct Batch {
  std::size_t number = 0;
  const std::string* path = nullptr;
  std::optional<InputFormat> format;  // none if neither an option nor the extension tells
  bool more = false;                  // whether other batches may follow
  std::optional<Refusal> refusal;     // instead of documents

  // Only for JSON Lines; the worker reads any other file itself.
  std::string_view rows;  // in the buffer, followed by `text_padding` bytes
  std::size_t first_row = 1;
  std::string buffer;
};

class Batches {
 public:
  // `format` overrides the files' names. A row may have `max_row_bytes`.
  Batches(std::vector<ListedFile> files, std::optional<InputFormat> format, std::uint64_t max_row_bytes);

  // Fills the batch, or returns false at the end. Several threads may call it.
  bool next(Batch& batch);

 private:
  void read_rows(Batch& batch);

  std::vector<ListedFile> files_;
  std::optional<InputFormat> format_;
  std::uint64_t max_row_bytes_;

  std::mutex mutex_;
  std::size_t count_ = 0;
  std::size_t current_ = 0;     // in `files_`
  std::optional<File> stream_;  // while JSON Lines are being read
  std::string partial_row_;     // that the last block ended with
  std::size_t next_row_ = 1;
  bool has_rows_ = false;  // whether any so far is not blank
};

// Visits each row of a batch of JSON Lines that is not blank, or gives `refuse` the result of one that is too
// large.
template <class Visit, class RefuseRow>
void for_each_row(const Batch& batch, std::uint64_t max_row_bytes, Visit visit, RefuseRow refuse) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
  std::string_view rows = batch.rows;
  for (Document document{.file = display_name(*batch.path), .json = {}, .row = batch.first_row};
       !rows.empty(); ++document.row) {
    std::string_view row = rows.substr(0, rows.find('\n'));
    rows.remove_prefix(std::min(row.size() + 1, rows.size()));
    // A row past the size limit has lost bytes, so not even its size is known.
    if (row.size() > max_row_bytes) {
      refuse(Refusal::too_large(max_row_bytes, {.line = document.row}).result(document.file));
      continue;
    }
    if (row.ends_with('\r')) row.remove_suffix(1);
    if (std::ranges::all_of(without_byte_order_mark(row), is_space)) continue;
    document.json = row;
    visit(document);
  }
}

// Visits the documents of one file in any format, on this thread. `refuse` gets the result of each document
// that cannot be visited, or of the whole file.
void read_documents(const std::string& path, InputFormat format, const SchemaOptions& options,
                    const std::function<void(const Document&)>& visit,
                    const std::function<void(const Result&)>& refuse);

}  // namespace assay::cli
