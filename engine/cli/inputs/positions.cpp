#include "cli/inputs/positions.h"

#include <algorithm>
#include <cstdint>

#include "support/text.h"

namespace assay::cli {
namespace {

// How many offsets in the range pass the test. It adds in bytes, which vectorises several times as well as
// `std::count`.
template <class Test>
std::size_t count_offsets(std::size_t begin, std::size_t end, Test test) {
  constexpr std::size_t run = 128;
  std::size_t count = 0;
  for (; begin + run <= end; begin += run) {
    std::uint8_t in_run = 0;
    for (std::size_t i = 0; i < run; ++i) in_run += test(begin + i) ? 1 : 0;
    count += in_run;
  }
  for (; begin < end; ++begin) count += test(begin) ? 1 : 0;
  return count;
}

bool ends_line(std::string_view text, std::size_t at) {
  return text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n");
}

std::size_t count_line_ends(std::string_view text, std::size_t begin, std::size_t end) {
  const std::string_view part = text.substr(begin, end - begin);
  if (part.find('\r') == std::string_view::npos) return count_newlines(part);
  const auto is_lone_return = [part](std::size_t at) {
    return (static_cast<int>(part[at] == '\r') & static_cast<int>(part[at + 1] != '\n')) != 0;
  };
  return count_newlines(part.substr(0, part.size() - 1)) + count_offsets(0, part.size() - 1, is_lone_return) +
         (ends_line(text, end - 1) ? 1 : 0);
}

std::size_t count_columns(std::string_view part) {
  part = without_byte_order_mark(part);
  return count_offsets(0, part.size(), [part](std::size_t at) { return starts_code_point(part[at]); });
}

}  // namespace

std::size_t count_newlines(std::string_view text) {
  return count_offsets(0, text.size(), [text](std::size_t at) { return text[at] == '\n'; });
}

Position advance_to(std::string_view text, Position from, std::size_t offset) {
  offset = std::min(offset, text.size());
  const auto [begin, end] = std::minmax(from.offset, offset);
  const std::size_t lines = count_line_ends(text, begin, end);
  const bool is_ahead = offset >= from.offset;
  if (lines == 0) {
    const std::size_t columns = count_columns(text.substr(begin, end - begin));
    return {from.line, is_ahead ? from.column + columns : from.column - columns, offset};
  }
  std::size_t line_start = offset;
  while (line_start > 0 && !ends_line(text, line_start - 1)) --line_start;
  return {is_ahead ? from.line + lines : from.line - lines,
          1 + count_columns(text.substr(line_start, offset - line_start)), offset};
}

}  // namespace assay::cli
