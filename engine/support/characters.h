// ASCII character classes, and taking text apart from its front.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "support/text.h"

namespace assay {

class CharacterSet {
 public:
  constexpr CharacterSet() = default;

  constexpr CharacterSet with(std::string_view characters) const {
    CharacterSet set = *this;
    for (const char c : characters) set.members_[static_cast<unsigned char>(c)] = true;
    return set;
  }
  constexpr CharacterSet with_range(int first, int last) const {
    CharacterSet set = *this;
    for (int c = first; c <= last; ++c) set.members_[c] = true;
    return set;
  }

  constexpr bool has(char c) const { return members_[static_cast<unsigned char>(c)]; }

  // The length of the text's longest prefix of members.
  std::size_t span(std::string_view text) const {
    return std::find_if_not(text.begin(), text.end(), [this](char c) { return has(c); }) - text.begin();
  }
  bool covers(std::string_view text) const { return span(text) == text.size(); }

 private:
  std::array<bool, 256> members_{};
};

inline constexpr CharacterSet digits = CharacterSet().with_range('0', '9');
inline constexpr CharacterSet hex_digits = digits.with("abcdefABCDEF");
inline constexpr CharacterSet letters = CharacterSet().with_range('a', 'z').with_range('A', 'Z');
inline constexpr CharacterSet letters_and_digits = letters.with_range('0', '9');
inline constexpr CharacterSet ascii = CharacterSet().with_range(0, 0x7F);

constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

constexpr bool equals_ignoring_case(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, {}, to_lower);
}

// Each `take` removes what it finds from the front of the text.
constexpr bool take(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

constexpr bool take_ignoring_case(std::string_view& text, std::string_view lower_case) {
  if (!equals_ignoring_case(text.substr(0, lower_case.size()), lower_case)) return false;
  text.remove_prefix(lower_case.size());
  return true;
}

inline std::string_view take_all(std::string_view& text, const CharacterSet& set) {
  const std::string_view taken(text.data(), set.span(text));
  text.remove_prefix(taken.size());
  return taken;
}

// Also takes the separator, if there is one.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Takes one character from text that is not empty. Negative if it is not UTF-8.
int take_code_point(std::string_view& text);

}  // namespace assay
