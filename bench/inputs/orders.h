// The same generated orders in each format that the command reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>

namespace assay::bench {

enum class Layout : std::uint8_t {
  lines,         // an order on each line
  array,         // {"orders":[...]} on one line
  indented,      // the same as `jq` prints it
  concatenated,  // indented orders, one after another
  jsonc,         // indented, with comments and trailing commas
  json5,         // that, with bare names and single quotes
  yaml,          // one document
  yaml_stream,   // a document for each order
  toml,
};

// For one order. Its `$defs/all` is for a document that lists them.
std::string_view order_schema();

// Writes as many orders as make that many bytes of JSON Lines. With `has_bad_rows`, 3 in 100 are invalid.
void write_orders(const std::filesystem::path& path, Layout layout, std::size_t bytes,
                  bool has_bad_rows = false);

}  // namespace assay::bench
