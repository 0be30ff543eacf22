// Builds long and deep texts.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace assay::test {

inline std::string repeat(std::string_view text, std::size_t count) {
  std::string result;
  for (std::size_t i = 0; i < count; ++i) result += text;
  return result;
}

// The parts that `part` makes of 0 to count - 1, with commas between.
template <class Part>
std::string join(std::size_t count, Part part) {
  std::string result;
  for (std::size_t i = 0; i < count; ++i) result += (i == 0 ? "" : ",") + part(i);
  return result;
}

// The same for a pattern, in which {0} is the number and {1} the next.
inline std::string sequence(std::size_t count, std::string_view pattern) {
  return join(count, [&](std::size_t i) { return fmt::format(fmt::runtime(pattern), i, i + 1); });
}

inline std::string nested_arrays(std::size_t depth, const std::string& innermost = "") {
  return repeat("[", depth) + innermost + repeat("]", depth);
}

}  // namespace assay::test
