// Finding and reading the files that the command line names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/inputs/archives.h"
#include "cli/inputs/formats.h"
#include "cli/result.h"

namespace assay::cli {

inline constexpr std::string_view standard_input = "-";

// Readable bytes that follow a text, so that simdjson need not copy it.
inline constexpr std::size_t text_padding = 64;

struct ListedFile {
  std::string path;
  std::optional<Refusal> refusal =
      std::nullopt;  // if it is a folder that yields no file, or cannot be listed
};

// Which files of a folder are inputs.
struct FileFilter {
  std::function<bool(const std::string& path)> accepts;
  std::string none_found;  // the message for a folder that has none
};

// The path itself or, for a folder, the files below it that the filter accepts, in sorted order. It is never
// empty. A pipe or a device among them is not read, but named on standard error.
std::vector<ListedFile> list_files(const std::string& path, const FileFilter& filter);

// How a path is shown in results.
std::string_view display_name(std::string_view path);

// A file, or standard input. One whose name ends in .gz or .zst is decompressed. Its functions throw Refusal.
class File {
 public:
  explicit File(const std::string& path);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  // Zero if it is not known.
  std::size_t expected_size() const { return expected_size_; }
  // Reads what there is, up to `size` bytes. Zero means the end.
  std::size_t read(char* into, std::size_t size);
  // The text has `text_padding` bytes of spare capacity. The reading stops early once `is_enough` holds for
  // the text so far, which is padded too.
  std::string read_all(std::uint64_t max_size, const std::function<bool(std::string_view)>& is_enough = {});

 private:
  std::size_t read_bytes(char* into, std::size_t size) const;

  std::unique_ptr<Decompressor> decompressor_;
  int descriptor_;
  std::size_t expected_size_ = 0;
  std::string compressed_;
  std::string_view unread_;  // of `compressed_`
};

}  // namespace assay::cli
