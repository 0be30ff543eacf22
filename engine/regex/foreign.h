// Syntax of other regex dialects that ECMA-262's grammar would read as some other pattern. To it,
// [[:alpha:]] is one of "[:alph" and then a "]", and a{,8} is five literal characters. Whoever wrote those
// meant something else, so the parser refuses them.
//
// The parser asks at each brace, escape and class. The answer is what to tell the author, or an empty string
// if the text is what it seems.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "support/text.h"

namespace assay::regex::foreign {

// For a "{" that starts no count of ECMA-262's. `rest` begins after the brace.
inline std::string brace(std::string_view rest, bool follows_word_boundary) {
  if (follows_word_boundary && !rest.empty() && letters.has(rest[0])) {
    return R"(\b takes no {kind}; write \b alone, or \{ for a brace)";
  }
  static constexpr CharacterSet count_characters = digits.with(", \t");
  std::string count(take_all(rest, count_characters));
  std::erase_if(count, [](char c) { return c == ' ' || c == '\t'; });
  if (!take(rest, '}') || count.empty() || count.find(',') != count.rfind(',')) return "";
  if (count[0] != ',') return fmt::format("a count has no spaces; write {{{}}}", clip(count));
  return fmt::format(R"(a count needs its lower bound; write {{0{}}}, or \{{ for a brace)", clip(count));
}

// For a backslash and a letter that ECMA-262 does not have. It begins with "; ".
inline std::string_view escaped_letter(char32_t letter) {
  switch (letter) {
    case 'A': return "; write ^ for the start of the string";
    case 'Z':
    case 'z': return "; write $ for the end of the string";
    case 'h': return R"(; write [ \t] for horizontal space, or [0-9a-fA-F] for a hex digit)";
    case 'a': return R"(; write \x07 for the bell)";
    case 'e': return R"(; write \x1B for escape)";
    case 'R': return R"(; write \r?\n for a line break)";
    case 'Q':
    case 'E': return "; escape each special character on its own";
    default: return "";
  }
}

inline bool starts_with_class_escape(std::string_view text) {
  return take(text, '\\') && text.find_first_of("dDsSwWpP") == 0;
}

// For an escape outside a class. `rest` begins after the backslash.
// GNU tools, Vim and Rust read these as anchors. Where no word can lie beside them, they are punctuation.
inline std::string_view anchor(std::string_view before, std::string_view rest) {
  static constexpr CharacterSet word_starts = letters_and_digits.with("_[(.");
  static constexpr CharacterSet word_ends = letters_and_digits.with("_])}.*+");
  if (take(rest, '<')) {
    const bool starts_word = !rest.empty() && (word_starts.has(rest[0]) || starts_with_class_escape(rest));
    return starts_word ? R"(\< is not an anchor; write \b for the start of a word, or < for the sign)" : "";
  }
  if (take(rest, '>') && !before.empty() && word_ends.has(before.back())) {
    return R"(\> is not an anchor; write \b for the end of a word, or > for the sign)";
  }
  if (before.empty() && take(rest, '`') && rest.find('`') == std::string_view::npos) {
    return R"(\` and \' are not anchors; write ^ and $, or ` for the sign)";
  }
  return "";
}

inline constexpr std::pair<std::string_view, std::string_view> posix_classes[] = {
    {"alnum", "a-zA-Z0-9"},
    {"alpha", "a-zA-Z"},
    {"ascii", R"(\x00-\x7F)"},
    {"blank", R"( \t)"},
    {"cntrl", R"(\x00-\x1F\x7F)"},
    {"digit", "0-9"},
    {"graph", "!-~"},
    {"lower", "a-z"},
    {"print", " -~"},
    {"punct", R"(!-/:-@\[-`{-~)"},
    {"space", R"(\s)"},
    {"upper", "A-Z"},
    {"word", R"(\w)"},
    {"xdigit", "0-9a-fA-F"}};

// Where `text` first stands with no backslash before it.
inline std::size_t find_unescaped(std::string_view contents, std::string_view text) {
  for (std::size_t at = 0; at < contents.size(); at += contents[at] == '\\' ? 2 : 1) {
    if (contents.substr(at).starts_with(text)) return at;
  }
  return std::string_view::npos;
}

inline bool ends_with_class_escape(std::string_view text) {
  const std::string_view last = text.substr(std::min(text.rfind('\\'), text.size()));
  return starts_with_class_escape(last) && (last.size() == 2 || last.find('}') == last.size() - 1);
}

// For a class that ECMA-262 accepts, but that nobody would write to mean what it says. `contents` is what
// stands between its brackets, and `rest` follows it.
inline std::string whole_class(std::string_view contents, std::string_view rest) {
  if (contents.empty() && rest.starts_with("[]"))
    return R"(a ] ends its class even if it comes first; write \])";
  if (contents.ends_with(':')) {
    const std::size_t inner = contents.rfind("[:");
    std::string_view name = inner == std::string_view::npos ? contents : contents.substr(inner + 1);
    const bool has_colon = take(name, ':');
    const bool negated = take(name, '^');
    for (const auto& [posix, ecma] : posix_classes) {
      if (!has_colon || name.substr(0, name.size() - 1) != posix) continue;
      return fmt::format("there are no POSIX classes; for [[:{0}{1}:]] write [{0}{2}]", negated ? "^" : "",
                         posix, ecma);
    }
  }
  for (const std::string_view operation : {"&&", "--", "~~"}) {
    const std::size_t at = find_unescaped(contents, operation);
    if (at == 0 || at == std::string_view::npos || at + 2 == contents.size()) continue;
    // In [+--\d], the dashes end a range that began at the "+".
    const bool ends_range = operation == "--" && (at < 3 || contents[at - 2] != '-');
    if (ends_with_class_escape(contents.substr(0, at)) ||
        (!ends_range && starts_with_class_escape(contents.substr(at + 2)))) {
      return fmt::format("a class has no operator {}; use a lookahead, as in (?![aeiou])[a-z]", operation);
    }
  }
  return "";
}

// For a class that other dialects would not end where ECMA-262 does, if a "]" is left over after it.
inline std::string_view unfinished_class(std::string_view contents) {
  if (contents.empty()) return R"(a ] ends its class even if it comes first; write \] for the sign)";
  const std::size_t at = find_unescaped(contents, "[");
  // In [^[] and [^[\]], the "[" is plainly meant as itself.
  if (at == std::string_view::npos || at + 1 == contents.size() || contents.substr(at + 1, 2) == "\\]")
    return "";
  if (contents.find_first_of(":.=", at) == at + 1 && contents.back() == contents[at + 1]) {
    return "there are no POSIX classes, such as [[:alpha:]], [[.a.]] or [[=a=]]; list the characters";
  }
  return R"(classes do not nest; join them in one, subtract as in (?![aeiou])[a-z], or write \] for the sign)";
}

}  // namespace assay::regex::foreign
