// The parsed pattern, a RegexTree, as the parser and the matchers share it: how one is made, the sets of code
// points that its nodes stand for, and how a subject is read against them.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "assay/regex.h"

namespace assay::regex {

using Index = RegexNode::Index;
using Kind = RegexNode::Kind;
using Ranges = std::span<const CodePointRange>;

inline constexpr Index none = RegexNode::none;
inline constexpr std::uint64_t unbounded = RegexNode::unbounded;
inline constexpr char32_t last_code_point = 0x10FFFF;

// A few classes, such as [:alpha:], are ECMA-262 by the letter but were surely written for another dialect.
enum class Accept : bool { what_is_meant, the_letter };

// Throws UnusablePattern.
RegexTree parse(std::string_view source, Accept accept = Accept::what_is_meant);

// The sets of \d, \w and \s, and what "." leaves out.
inline constexpr CodePointRange decimal_digits[] = {{'0', '9'}};
inline constexpr CodePointRange word_characters[] = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
inline constexpr CodePointRange white_space[] = {
    {'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
    {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
inline constexpr CodePointRange line_terminators[] = {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}};

inline bool contains(Ranges sorted, char32_t c) {
  const auto range = std::ranges::lower_bound(sorted, c, {}, &CodePointRange::last);
  return range != sorted.end() && range->first <= c;
}

inline bool is_word_character(char32_t c) { return contains(word_characters, c); }

// The gaps in sorted, disjoint ranges.
std::vector<CodePointRange> complement(Ranges sorted);

// Takes what stands between the braces of \p{...}. ECMA-262 allows only exact spellings.
std::optional<RegexTree::Item> find_property(std::string_view expression);

// The code points of every `character` node of a tree. Nodes that are written alike share one set.
class CharacterSets {
 public:
  explicit CharacterSets(const RegexTree& tree);
  Ranges of(Index node) const { return sets_[set_of_node_[node]]; }
  const std::vector<std::vector<CodePointRange>>& distinct() const { return sets_; }

 private:
  std::vector<std::vector<CodePointRange>> sets_;
  std::vector<Index> set_of_node_;
};

// Read the code point after or before `at`, and move `at` over it. Ill-formed bytes read as U+FFFD.
char32_t read_multibyte(std::string_view text, std::size_t& at);
char32_t read_multibyte_backward(std::string_view text, std::size_t& at);
inline char32_t read_forward(std::string_view text, std::size_t& at) {
  return static_cast<unsigned char>(text[at]) < 0x80 ? text[at++] : read_multibyte(text, at);
}
inline char32_t read_backward(std::string_view text, std::size_t& at) {
  return static_cast<unsigned char>(text[at - 1]) < 0x80 ? text[--at] : read_multibyte_backward(text, at);
}

// The matcher of the backend `ecma`, in backtrack.cpp.
std::unique_ptr<RegexMatcher> compile_ecma(const RegexTree& tree);

}  // namespace assay::regex
