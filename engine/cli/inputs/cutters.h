// A cutter finds where the documents of a stream end, so that workers can take them a block at a time.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "assay/options.h"

namespace assay::cli {

// What is read at a time: little enough to be still in the core's cache when it is parsed.
inline constexpr std::size_t block_bytes = std::size_t{256} << 10;

struct Cut {
  std::size_t end = 0;                   // of the text that the cutter is done with
  std::vector<std::string_view> values;  // the documents in it, if they are JSON values that may span lines
};

class Cutter {
 public:
  Cutter() = default;
  Cutter(const Cutter&) = delete;
  Cutter& operator=(const Cutter&) = delete;
  virtual ~Cutter() = default;

  // The text starts with what the last call left, and is followed by `text_padding` readable bytes. Throws
  // Refusal if the stream cannot be read past `cut.end`; of its position, only the offset counts.
  virtual void cut(std::string_view text, bool is_last, Cut& cut) = 0;

  // For a document that is too large to keep. Drops what `cut` has left, and takes the text that follows it,
  // a piece at a time. Gives the offset at which `cut` can go on, or `npos`.
  virtual std::size_t skip(std::string_view /*piece*/) { return std::string_view::npos; }
  virtual bool can_skip() const { return false; }
};

// JSON Lines.
std::unique_ptr<Cutter> line_cutter();
// A stream of YAML documents. If it cuts at all, the first block has a document that is not empty.
std::unique_ptr<Cutter> yaml_cutter();
// Concatenated JSON.
std::unique_ptr<Cutter> value_cutter(const Limits& limits);
// The items of the array at a JSON Pointer, in one JSON value or in each of several.
std::unique_ptr<Cutter> item_cutter(const std::string& pointer, bool has_several_roots, const Limits& limits);

}  // namespace assay::cli
