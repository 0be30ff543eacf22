// From JSON Pointers to places in JSON text.
#pragma once

#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace assay {

struct Position {
  std::size_t line = 0;    // from 1; 0 means unknown
  std::size_t column = 0;  // from 1, in code points
  std::size_t offset = 0;  // from 0, in bytes
};

struct Place {
  Position value;
  Position name;  // of the member's name; for an array item or the root, the same as `value`
};

// Finds each pointer in well-formed JSON text, in one pass. A pointer that leads nowhere gets the place of
// its nearest ancestor; of repeated names, the last is found.
std::vector<Place> locate(std::string_view json_text, const std::string* pointers, std::size_t count);
template <class Strings = std::vector<std::string>>
std::vector<Place> locate(std::string_view json_text, const Strings& pointers) {
  return locate(json_text, std::data(pointers), std::size(pointers));
}

// The line and column of a byte offset. Lines end with LF, CRLF or CR; a byte-order mark has no width.
Position position_at(std::string_view text, std::size_t offset);

}  // namespace assay
#pragma GCC visibility pop
