// Reads gzip through zlib, and Zstandard through libzstd.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace assay::cli {

class Decompressor {
 public:
  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  // Takes what it can from the front of `input`, and gives the number of bytes that it wrote. Archives that
  // were joined read as one.
  virtual std::size_t decompress(std::string_view& input, std::span<char> output) = 0;

  const char* fault() const { return fault_; }  // null until the input proves to be damaged
  bool may_end() const { return may_end_; }     // whether the input so far is a whole archive

 protected:
  const char* fault_ = nullptr;
  bool may_end_ = false;
};

// Null unless the name ends in .gz or .zst.
std::unique_ptr<Decompressor> decompressor_for(std::string_view path);

// "a.jsonl" for "a.jsonl.gz".
std::string_view without_archive_extension(std::string_view path);

// For an archive that was not named as one, where a parser would only complain of odd bytes. Throws Refusal.
void refuse_archive(std::string_view text);

}  // namespace assay::cli
