// Cuts the inputs into pieces of work: a whole file, or a block of whole documents from a stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/inputs/cutters.h"
#include "cli/inputs/document.h"
#include "cli/inputs/files.h"
#include "cli/options.h"
#include "cli/result.h"

namespace assay::cli {

struct InputOptions {
  std::optional<InputFormat> format;     // overrides the files' names
  std::optional<std::string> each = {};  // a JSON Pointer to the array whose items are the documents
  bool allows_comments = false;          // in what only its name makes JSON
  bool keeps_unchecked = false;          // whether `Batch::unchecked` must miss no byte

  InputFormat format_for(std::string_view path) const;
  // Whether the file's documents are JSON as it was written, and so can be copied one by one.
  bool has_rows(std::string_view path) const;
};

// A worker reuses one, and with it the buffer.
struct Batch {
  // For `file`, the worker reads it.
  enum class Kind : std::uint8_t { nothing, file, lines, values, yaml };

  std::size_t number = 0;
  const std::string* path = nullptr;
  Kind kind = Kind::nothing;
  bool more = false;  // whether other batches may follow

  std::string_view text;  // in the buffer, followed by `text_padding` bytes
  Position start;         // of the text in its file; the offset is zero
  Cut cut;
  std::size_t first_value = 0;  // how many of the file's came before those in `cut`

  // These come after the documents.
  std::optional<Refusal> refusal;
  std::string_view unchecked;   // what this refusal or an earlier one was about
  bool ends_unchecked = false;  // no more of that follows

  std::string buffer;
};

class Batches {
 public:
  // The options must outlive it.
  Batches(std::vector<ListedFile> files, const InputOptions& input, const Limits& limits)
      : files_(std::move(files)), input_(input), limits_(limits) {}

  // Fills the batch, or returns false at the end. Several threads may call it.
  bool next(Batch& batch);

 private:
  enum class Stage : std::uint8_t { cutting, skipping_document, skipping_rest };
  struct Stream {
    explicit Stream(const std::string& path) : file(path) {}
    File file;
    bool has_ended = false;
    Batch::Kind kind = Batch::Kind::nothing;
    std::unique_ptr<Cutter> cutter;
    Stage stage = Stage::cutting;
    std::string left;  // by the last batch
    Position position{1, 1, 0};
    bool is_fresh = true;
    std::size_t values = 0;
  };

  void open(Batch& batch);
  void read_block(Batch& batch);
  void read_more(std::string& buffer, std::size_t& size);
  void check_encoding(std::string& buffer, std::size_t& size);
  void cut_block(Batch& batch, std::size_t& size);
  std::size_t skip_block(Batch& batch, std::size_t& size);
  void give_up(Batch& batch, const Refusal& refusal, std::string_view text);

  std::vector<ListedFile> files_;
  const InputOptions& input_;
  const Limits& limits_;

  std::mutex mutex_;
  std::size_t count_ = 0;
  std::size_t current_ = 0;  // in `files_`
  std::optional<Stream> stream_;
};

// Is told of each document of a batch, in order.
struct Visitor {
  std::function<void(const Document&)> visit;
  // Gets the result of a document that cannot be visited, or of a file.
  std::function<void(const Result&)> refuse;
  // If there is a sieve, rows come with its `Document::outcome`, which costs less for many at once. If there
  // is also `pass`, the valid ones go there instead, and no Document is made for them.
  const Schema* sieve = nullptr;
  std::function<void(std::string_view row)> pass = {};
};

void read_batch(const Batch& batch, const InputOptions& input, const SchemaOptions& options,
                const Visitor& visitor);

// Visits the documents of one file in any format, on this thread.
void read_documents(const std::string& path, InputFormat format, const SchemaOptions& options,
                    const std::function<void(const Document&)>& visit,
                    const std::function<void(const Result&)>& refuse);

}  // namespace assay::cli
