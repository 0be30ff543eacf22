// The backends that the library has where their packages are present: ASSAY_RE2, ASSAY_PCRE2 and
// ASSAY_STD_REGEX say which. Each function throws RegexDeclined.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "assay/regex_backend.h"
#include "regex/tree.h"

namespace assay::backends {

std::unique_ptr<RegexMatcher> compile_re2(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_pcre2(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_std(const RegexTree& tree);

// The second half of each: a matcher for text in the library's own syntax.
std::unique_ptr<RegexMatcher> re2_matcher(const std::string& text);
std::unique_ptr<RegexMatcher> pcre2_matcher(const std::string& text, std::uint32_t options);
std::unique_ptr<RegexMatcher> std_matcher(const std::string& text, const RegexTree& tree);

// For libraries that take a code point in each wchar_t.
inline std::wstring widen(std::string_view text) {
  static_assert(sizeof(wchar_t) == sizeof(char32_t));
  std::wstring wide;
  wide.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) wide += static_cast<wchar_t>(regex::read_forward(text, at));
  return wide;
}

// Whether a node above `node` satisfies `test`.
template <class Test>
bool is_inside(const RegexTree& tree, const RegexNode& node, Test test) {
  for (RegexNode::Index i = node.parent; i != RegexNode::none; i = tree.nodes[i].parent) {
    if (test(tree.nodes[i])) return true;
  }
  return false;
}

}  // namespace assay::backends
