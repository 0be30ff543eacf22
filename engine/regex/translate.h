// Writes a parsed pattern in the syntax that regex libraries share, with every class spelled out as ranges.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "regex/characters.h"

namespace assay::regex {

struct Syntax {
  std::string_view end;  // matches at the very end of the subject, and nowhere else
  bool braced_hex;       // has \x{10FFFF}; otherwise what is beyond ASCII is written as itself
};

// Returns nothing if the pattern is too deep or too large to hand to a library safely.
std::optional<std::string> translate(const RegexTree& tree, const Syntax& syntax);

// Whether a node above `node` satisfies `test`.
template <class Test>
bool is_inside(const RegexTree& tree, const RegexNode& node, Test test) {
  for (Index i = node.parent; i != none; i = tree.nodes[i].parent) {
    if (test(tree.nodes[i])) return true;
  }
  return false;
}

}  // namespace assay::regex
