// JSON with comments, and JSON5 (https://spec.json5.org). Both have JSON's grammar and differ only in their
// tokens, so each token that JSON lacks is replaced, and the rest of the text is copied:
//
//   {port: 0x50, /* web */ name: 'a',}   ->   {"port": 80,   "name": "a" }
//
// A token that neither has is copied too, and the JSON parser says what is wrong with it.
#include <fmt/format.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "cli/inputs/conversion.h"
#include "support/text.h"

namespace assay::cli {
namespace {

constexpr CharacterSet json_spaces = CharacterSet().with(" \t\r\n");
constexpr CharacterSet word_characters = letters_and_digits.with("$_+-.");
constexpr CharacterSet name_characters = letters_and_digits.with("$_");
// What both kinds of JSON5 string share with JSON's.
constexpr CharacterSet string_characters =
    CharacterSet().with(" !").with_range('#', '&').with_range('(', '[').with_range(']', 0xFF);

bool is_line_separator(int code) { return code == 0x2028 || code == 0x2029; }

// White space that JSON5 has and JSON lacks.
bool is_other_space(int code) {
  return code == '\v' || code == '\f' || code == 0xFEFF || is_line_separator(code) ||
         (code >= 0x80 && u_charType(code) == U_SPACE_SEPARATOR);
}

std::optional<int> take_hexadecimal(std::string_view& text, std::size_t count) {
  if (text.size() < count || !hex_digits.covers(text.substr(0, count))) return std::nullopt;
  int code = 0;
  std::from_chars(text.data(), text.data() + count, code, 16);
  text.remove_prefix(count);
  return code;
}

// ECMAScript 5.1's IdentifierName.
bool is_identifier(std::string_view word) {
  if (name_characters.covers(word)) return !is_digit(word[0]);
  for (bool first = true; !word.empty(); first = false) {
    int code = take_code_point(word);
    if (code == '\\') code = take(word, 'u') ? take_hexadecimal(word, 4).value_or(-1) : -1;
    const bool joiner = code == 0x200C || code == 0x200D;
    const bool fits = u_hasBinaryProperty(code, first ? UCHAR_ID_START : UCHAR_ID_CONTINUE) != 0;
    if (!fits && code != '$' && code != '_' && (first || !joiner)) return false;
  }
  return true;
}

class Rewriter {
 public:
  Rewriter(std::string_view text, bool json5) : text_(text), json5_(json5) {
    out_.reset(text, {1, 1, 0}, text.size());
  }

  Conversion run() && {
    for (std::size_t at = 0; (at += json_spaces.span(text_.substr(at))) < text_.size();) {
      const std::size_t end = end_of_comment_or_space(at);
      if (end > at) replace(at, end, " ");
      at = end > at ? end : read_token(at);
    }
    out_.json += text_.substr(copied_);
    return std::move(out_);
  }

 private:
  [[noreturn]] void malformed(std::size_t at, const std::string& cause) const {
    throw Refusal(Status::malformed, cause, out_.position_of(at));
  }

  void replace(std::size_t begin, std::size_t end, std::string_view json) {
    out_.json.append(text_.substr(copied_, begin - copied_)).append(json);
    copied_ = end;
    if (json.size() != end - begin) out_.mark(end);
  }

  // Gives `at` if there is neither a comment nor one of JSON5's own spaces.
  std::size_t end_of_comment_or_space(std::size_t at) const {
    const char first = text_[at];
    if (first == '/') return end_of_comment(at);
    if (!json5_ || (first >= ' ' && first <= '~')) return at;
    std::string_view rest = text_.substr(at);
    return is_other_space(take_code_point(rest)) ? text_.size() - rest.size() : at;
  }

  std::size_t end_of_comment(std::size_t at) const {
    if (text_.substr(at, 2) == "/*") {
      const std::size_t close = text_.find("*/", at + 2);
      if (close == std::string_view::npos) malformed(at, "this comment is not closed with */");
      return close + 2;
    }
    if (text_.substr(at, 2) != "//") return at;
    for (; at < text_.size() && text_[at] != '\n' && text_[at] != '\r'; ++at) {
      if (json5_ && text_[at] == '\xE2' &&
          (text_.substr(at, 3) == "\u2028" || text_.substr(at, 3) == "\u2029"))
        break;
    }
    return at;
  }

  bool closes_next(std::size_t at) const {
    while ((at += json_spaces.span(text_.substr(at))) < text_.size()) {
      const std::size_t end = end_of_comment_or_space(at);
      if (end == at) return text_[at] == ']' || text_[at] == '}';
      at = end;
    }
    return false;
  }

  // These give the end of the token.
  std::size_t read_token(std::size_t at) {
    const char first = text_[at];
    const char previous = std::exchange(previous_, first);
    switch (first) {
      case '[':
      case '{': open_ += first; break;
      case ']':
      case '}':
        if (!open_.empty()) open_.pop_back();
        break;
      case ':': break;
      case ',':
        if (previous != '[' && previous != '{' && previous != ',' && closes_next(at + 1))
          replace(at, at + 1, " ");
        break;
      case '"': return json5_ ? read_json5_string(at) : end_of_json_string(text_, at);
      default:
        if (!json5_) return at + 1 + word_characters.span(text_.substr(at + 1));
        if (first == '\'') return read_json5_string(at);
        return read_word(at, previous == '{' || (previous == ',' && open_.ends_with('{')));
    }
    return at + 1;
  }

  std::size_t read_json5_string(std::size_t open) {
    const char quote_mark = text_[open];
    if (quote_mark == '\'') replace(open, open + 1, "\"");
    for (std::size_t at = open + 1; (at += string_characters.span(text_.substr(at))) < text_.size();) {
      const char c = text_[at];
      if (c == '\n' || c == '\r') malformed(at, "a line break in a string: close the string, or write \\n");
      if (c == '\\') {
        at = read_escape(at);
        continue;
      }
      if (c == quote_mark) {
        if (c == '\'') replace(at, at + 1, "\"");
        return at + 1;
      }
      if (c != '\'') replace_by_escape(at, at + 1, c);  // a double quote or a control character
      ++at;
    }
    malformed(open, "this string is not closed before the end of the text");
  }

  void replace_by_escape(std::size_t begin, std::size_t end, int code) {
    replace(begin, end, fmt::format("\\u{:04x}", code));
  }

  std::size_t read_escape(std::size_t backslash) {
    std::string_view rest = text_.substr(backslash + 1);
    if (rest.empty()) return text_.size();
    if (std::string_view(R"("\/bfnrtu)").find(rest[0]) != std::string_view::npos) return backslash + 2;
    const int written = take_code_point(rest);
    if (written == '\r') take(rest, '\n');
    std::optional<int> code = written == 'v' ? '\v' : written == '0' ? 0 : written;
    if (written == 'x') code = take_hexadecimal(rest, 2);
    const bool octal = (written >= '1' && written <= '9') || (written == '0' && digits.span(rest) > 0);
    if (!code || octal || written < 0) {
      malformed(backslash, "an escape that JSON5 does not have; a backslash itself is written \\\\");
    }
    const std::size_t end = text_.size() - rest.size();
    if (written == '\n' || written == '\r' || is_line_separator(written)) {
      replace(backslash, end, "");
    } else if (written >= 0x80) {
      replace(backslash, backslash + 1, "");
    } else {
      replace_by_escape(backslash, end, *code);
    }
    return end;
  }

  // A name without quotes, a number, or `true`, `false` or `null`.
  std::size_t read_word(std::size_t at, bool is_name) {
    std::size_t end = at + 1;
    while ((end += word_characters.span(text_.substr(end))) < text_.size()) {
      if (text_[end] != '\\' && (ascii.has(text_[end]) || end_of_comment_or_space(end) > end)) break;
      ++end;
    }
    const std::string_view word = text_.substr(at, end - at);
    if (is_name) {
      if (!is_identifier(word)) malformed(at, fmt::format("the name {} needs quotes", quote(clip(word, 32))));
      word_.assign(1, '"').append(word) += '"';
      replace(at, end, word_);
    } else if (convert_number(at, word) && word_ != word) {
      replace(at, end, word_);
    }
    return end;
  }

  // Into `word_`.
  bool convert_number(std::size_t at, std::string_view word) {
    word_.clear();
    std::string_view magnitude = word;
    const bool negative = take(magnitude, '-');
    if (!negative) take(magnitude, '+');
    if (magnitude == "Infinity" || magnitude == "NaN") {
      malformed(at, fmt::format("JSON has no number {}; quote it if it is a string", word));
    }
    try {
      if (take_ignoring_case(magnitude, "0x")) return append_integer(word_, negative, magnitude, 16);
    } catch (const std::invalid_argument& error) {
      malformed(at, error.what());
    }
    const bool leading_zero = magnitude.size() > 1 && magnitude[0] == '0' && is_digit(magnitude[1]);
    return !leading_zero && append_decimal(word_, word);
  }

  std::string_view text_;
  bool json5_;
  Conversion out_;
  std::size_t copied_ = 0;  // the text before this is in the JSON
  char previous_ = '[';     // the first character of the last token
  std::string open_;        // the bracket of each open array and object
  std::string word_;
};

}  // namespace

Conversion read_jsonc(std::string_view text) { return Rewriter(text, false).run(); }

Conversion read_json5(std::string_view text) { return Rewriter(text, true).run(); }

}  // namespace assay::cli
