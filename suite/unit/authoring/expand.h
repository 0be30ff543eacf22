// Writes a large schema from a short text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace assay::test {

// What stands between < and > comes `count` times, with commas between. In it, % is the number of the copy,
// from 0, and + is the next number. Anywhere, @ is the count and ' is a double quote.
inline std::string expand(std::string_view text, std::size_t count) {
  std::string out;
  std::size_t start = 0;
  std::size_t copy = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
      case '<':
        start = at;
        copy = 0;
        break;
      case '>':
        if (++copy == count) break;
        out += ',';
        at = start;
        break;
      case '%': out += std::to_string(copy); break;
      case '+': out += std::to_string(copy + 1); break;
      case '@': out += std::to_string(count); break;
      case '\'': out += '"'; break;
      default: out += text[at];
    }
  }
  return out;
}

}  // namespace assay::test
