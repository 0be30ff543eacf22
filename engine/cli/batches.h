// Cuts the inputs into pieces of work: a whole file, or a block of whole rows of JSON Lines.
#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/result.h"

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
  explicit Batches(const Arguments& arguments);

  // Fills the batch, or returns false at the end. Several threads may call it.
  bool next(Batch& batch);

 private:
  void read_rows(Batch& batch);

  const Arguments& arguments_;
  std::vector<ListedFile> files_;

  std::mutex mutex_;
  std::size_t count_ = 0;
  std::size_t current_ = 0;     // in `files_`
  std::optional<File> stream_;  // while JSON Lines are being read
  std::string partial_row_;     // that the last block ended with
  std::size_t next_row_ = 1;
  bool has_rows_ = false;  // whether any so far is not blank
};

}  // namespace assay::cli
