#include "json/syntax.h"

#include <unicode/utf.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "assay/json.h"
#include "assay/position.h"
#include "json/pointer.h"
#include "support/text.h"

namespace assay {
namespace json {
namespace {

constexpr CharacterSet spaces = CharacterSet().with(" \n\r\t");
constexpr CharacterSet punctuation = CharacterSet().with(",:[]{}");
constexpr CharacterSet word_ends = spaces.with(",:[]{}\"");

// A quote closes the string unless an odd number of backslashes stands before it.
std::size_t end_of_string(std::string_view text, std::size_t open) {
  for (std::size_t at = text.find('"', open + 1); at != text.npos; at = text.find('"', at + 1)) {
    std::size_t backslashes = 0;
    while (text[at - 1 - backslashes] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return at + 1;
  }
  return text.size();
}

// The length of the UTF-8 character that starts the text, or zero if it is not one.
std::size_t character_length(std::string_view text) {
  std::string_view rest = text;
  return take_code_point(rest) < 0 ? 0 : text.size() - rest.size();
}

std::optional<unsigned> unicode_escape(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  return read_integer<unsigned>(text.substr(2, 4), 16);
}

// Whether the word only lacks its end, as "tru" and "1e" do.
bool is_start_of_scalar(std::string_view word) {
  const auto starts = [&](std::string_view literal) { return literal.starts_with(word); };
  return starts("true") || starts("false") || starts("null") || is_number_literal(std::string(word) + '0');
}

// Whether the text, which is no whole escape or character, is the start of one. Any ending of an example will
// tell, since only the first two digits of an escape and the first two bytes of a character narrow the rest.
bool is_start_of_character(std::string_view text) {
  const auto completed = [&](std::string_view example) {
    return std::string(text).append(example.substr(std::min(text.size(), example.size())));
  };
  if (text[0] != '\\') {
    return character_length(completed("\xF0\x80\x80\x80")) > text.size() ||
           character_length(completed("\xF0\xA0\x80\x80")) > text.size();
  }
  constexpr std::string_view pair = "\\ud800\\udc00";
  if (text.size() >= pair.size()) return false;
  const std::string escapes = completed(pair);
  const std::optional<unsigned> unit = unicode_escape(escapes);
  if (unit && !U_IS_SURROGATE(*unit)) return true;
  return unit && U_IS_LEAD(*unit) && U_IS_TRAIL(unicode_escape(escapes.substr(6)).value_or(0));
}

// Reads a text by the grammar, to find its first fault. Open containers wait in a list, not on the call
// stack.
class SyntaxCheck {
 public:
  explicit SyntaxCheck(std::string_view text) : text_(text), lexer_(text) {}

  std::size_t run() {
    check_encoding();
    Token token = next();
    if (token.sort == Token::Sort::end) fail(token.offset, "the document is empty", true);
    do {
      token = read_value(token);
    } while (!open_.empty());
    if (token.sort != Token::Sort::end) unexpected(token, "the end of the document");
    if (cut_) fail(token.offset, "", true);
    return depth_;
  }

 private:
  [[noreturn]] void fail(std::size_t offset, const std::string& cause, bool incomplete = false) const {
    Malformed malformed = cut_ ? *cut_ : Malformed(cause, position_at(text_, offset));
    malformed.incomplete = incomplete;
    throw Malformed(malformed);
  }

  // For a fault in a string. If the text may merely stop there, the check goes on, to learn whether a string
  // can stand in that place.
  std::size_t fail_unless_cut(std::size_t offset, const std::string& cause) {
    constexpr std::size_t longest_character = 12;
    const std::string_view rest = text_.substr(offset);
    if (rest.size() >= longest_character || !is_start_of_character(rest)) fail(offset, cause);
    cut_.emplace(cause, position_at(text_, offset));
    return rest.size();
  }

  [[noreturn]] void unexpected(const Token& token, std::string_view expected, bool may_be_cut = false) const {
    const bool ended = token.sort == Token::Sort::end;
    const std::string shown = clip(token.text, 32);
    const std::string found = ended                               ? "the end of the text"
                              : token.sort == Token::Sort::string ? "a string"
                                                                  : quote(shown);
    fail(token.offset, fmt::format("expected {}, found {}", expected, found), ended || may_be_cut);
  }

  // JSON text starts with an ASCII character, so UTF-16 shows a mark or a zero byte at once.
  void check_encoding() const {
    const std::string_view start = text_.substr(0, 2);
    const bool marked = start == "\xFF\xFE" || start == "\xFE\xFF";
    if (marked || (start.size() == 2 && (start[0] == 0) != (start[1] == 0))) {
      fail(0, "the text is UTF-16; JSON must be saved as UTF-8");
    }
  }

  Token next() {
    const Token token = lexer_.next();
    if (token.sort == Token::Sort::string) check_string(token);
    if (token.sort == Token::Sort::word) check_word(token);
    return token;
  }

  // Reads from the first token of a value until the first token of the next, or of what follows the document.
  Token read_value(Token token) {
    if (token.is('[') || token.is('{')) {
      open_ += token.is('[') ? ']' : '}';
      depth_ = std::max(depth_, open_.size());
      token = next();
      if (!token.is(open_.back())) return start_child(token);
    } else {
      const bool literal = token.text == "true" || token.text == "false" || token.text == "null";
      if (token.sort != Token::Sort::string && !literal && !is_number_literal(token.text)) {
        const bool is_last = token.offset + token.text.size() == text_.size();
        unexpected(token, "a JSON value", is_last && is_start_of_scalar(token.text));
      }
      token = next();
    }
    for (; !open_.empty() && token.is(open_.back()); token = next()) open_.pop_back();
    if (open_.empty()) return token;
    if (!token.is(',')) unexpected(token, open_.back() == ']' ? R"("," or "]")" : R"("," or "}")");
    const Token child = next();
    if (child.is(open_.back())) fail(token.offset, "a trailing comma, which JSON does not allow");
    return start_child(child);
  }

  Token start_child(const Token& token) {
    if (open_.back() == ']') return token;
    if (token.sort != Token::Sort::string) unexpected(token, "a member name in double quotes");
    const Token colon = next();
    if (!colon.is(':')) unexpected(colon, R"(":")");
    return next();
  }

  std::size_t check_character(std::size_t offset) {
    const std::size_t length = character_length(text_.substr(offset));
    if (length > 0) return length;
    const auto byte = static_cast<unsigned char>(text_[offset]);
    return fail_unless_cut(offset, fmt::format("the byte 0x{:02X} is not valid UTF-8", byte));
  }

  void check_word(const Token& word) {
    const std::size_t end = word.offset + word.text.size();
    for (std::size_t at = word.offset; at < end; at += check_character(at)) {
      const std::string_view pair = text_.substr(at, 2);
      if (pair == "//" || pair == "/*" || pair[0] == '#') fail(at, "a comment, which JSON does not allow");
      if (text_.substr(at).starts_with(byte_order_mark))
        fail(at, "a byte-order mark after the start of the text");
    }
  }

  void check_string(const Token& string) {
    std::size_t at = string.offset + 1;
    while (at < text_.size() && text_[at] != '"') {
      const auto byte = static_cast<unsigned char>(text_[at]);
      if (byte == '\n' || byte == '\r') fail(at, "a line break in a string: close the string, or write \\n");
      if (byte < 0x20)
        fail(at, fmt::format("a control character in a string must be written \\u{:04x}", byte));
      at += byte == '\\' ? check_escape(at) : byte < 0x80 ? 1 : check_character(at);
    }
    if (at >= text_.size() && !cut_)
      cut_.emplace("this string is not closed before the end of the text", position_at(text_, string.offset));
  }

  std::size_t check_escape(std::size_t offset) {
    const std::string_view rest = text_.substr(offset);
    if (rest.size() < 2 || std::string_view(R"("\/bfnrt)").find(rest[1]) != std::string_view::npos) return 2;
    const std::optional<unsigned> unit = unicode_escape(rest);
    if (!unit)
      return fail_unless_cut(offset, "an escape that JSON does not have; a backslash itself is written \\\\");
    if (!U_IS_SURROGATE(*unit)) return 6;
    const unsigned second = unicode_escape(rest.substr(6)).value_or(0);
    if (U_IS_LEAD(*unit) && U_IS_TRAIL(second)) return 12;
    return fail_unless_cut(
        offset, fmt::format("a lone surrogate escape, {}, which stands for no character", rest.substr(0, 6)));
  }

  std::string_view text_;
  Lexer lexer_;
  std::string open_;  // the closing bracket of each open container
  std::size_t depth_ = 0;
  std::optional<Malformed> cut_;  // the fault of a string in which the text ends
};

// Moves a position forward to a later offset.
Position advance(std::string_view text, Position from, std::size_t offset) {
  for (; from.offset < offset; ++from.offset) {
    const char c = text[from.offset];
    if (c == '\n' || (c == '\r' && text.substr(from.offset + 1, 1) != "\n")) {
      ++from.line;
      from.column = 1;
    } else if (starts_code_point(c)) {
      ++from.column;
    }
  }
  return from;
}

Position start_of(std::string_view text) {
  return {1, 1, text.size() - without_byte_order_mark(text).size()};
}

// Finds where pointers lead. They are merged into a tree of steps, which is followed through the text.
class Locator {
 public:
  explicit Locator(std::string_view text) : text_(text), lexer_(text), position_(start_of(text)) {}

  std::vector<Place> locate(std::span<const std::string> pointers) {
    std::vector<std::size_t> ends;
    ends.reserve(pointers.size());
    for (const std::string& pointer : pointers) ends.push_back(add(pointer));
    follow();
    std::vector<Place> places;
    places.reserve(pointers.size());
    for (std::size_t step : ends) {
      while (steps_[step].place.value.line == 0) step = steps_[step].parent;
      places.push_back(steps_[step].place);
    }
    return places;
  }

 private:
  struct Step {
    std::size_t parent = 0;
    std::map<std::string, std::size_t, std::less<>> children;
    Place place;
  };
  struct Open {
    std::size_t step;
    bool is_object;
    std::size_t index = 0;
  };

  // Returns the pointer's last step.
  std::size_t add(std::string_view pointer) {
    std::size_t step = 0;
    while (!pointer.empty()) {
      const auto [child, is_new] =
          steps_[step].children.emplace(unescape_pointer_token(take_token(pointer)), steps_.size());
      const std::size_t parent = std::exchange(step, child->second);
      if (is_new) steps_.push_back({parent, {}, {}});
    }
    return step;
  }

  void follow() {
    const Token root = lexer_.next();
    enter(0, root, root);
    while (!open_.empty()) {
      const Token first = lexer_.next();
      if (first.sort == Token::Sort::end) return;
      if (first.is(']') || first.is('}')) {
        open_.pop_back();
      } else if (!first.is(',')) {
        read_child(first);
      }
    }
  }

  void read_child(const Token& first) {
    Open& container = open_.back();
    const auto& children = steps_[container.step].children;
    Token value = first;
    auto child = children.end();
    if (container.is_object) {
      lexer_.next();
      value = lexer_.next();
      if (first.text.find('\\') == std::string_view::npos) {
        child = children.find(first.text.substr(1, first.text.size() - 2));
      } else if (first.sort == Token::Sort::string) {
        child = children.find(Document(first.text).root().string());
      }
    } else {
      child = children.find(std::to_string(container.index++));
    }
    if (child == children.end()) {
      skip(value);
    } else {
      enter(child->second, first, value);
    }
  }

  void enter(std::size_t step, const Token& name, const Token& value) {
    const Position at_name = advance(text_, position_, name.offset);
    position_ = advance(text_, at_name, value.offset);
    steps_[step].place = {position_, at_name};
    if (value.is('[') || value.is('{')) open_.push_back({step, value.is('{')});
  }

  void skip(Token token) {
    for (std::ptrdiff_t depth = 0; token.sort != Token::Sort::end; token = lexer_.next()) {
      if (token.is('[') || token.is('{')) ++depth;
      if (token.is(']') || token.is('}')) --depth;
      if (depth <= 0) return;
    }
  }

  std::string_view text_;
  Lexer lexer_;
  Position position_;
  std::vector<Step> steps_{1};
  std::vector<Open> open_;
};

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text), at_(start_of(text).offset) {}

Token Lexer::next() {
  while (at_ < text_.size() && spaces.has(text_[at_])) ++at_;
  const std::size_t start = at_;
  Token::Sort sort = Token::Sort::word;
  if (at_ == text_.size()) {
    sort = Token::Sort::end;
  } else if (punctuation.has(text_[at_])) {
    sort = Token::Sort::punctuation;
    ++at_;
  } else if (text_[at_] == '"') {
    sort = Token::Sort::string;
    at_ = end_of_string(text_, at_);
  } else {
    while (at_ < text_.size() && !word_ends.has(text_[at_])) ++at_;
  }
  return {sort, text_.substr(start, at_ - start), start};
}

bool is_number_literal(std::string_view word) {
  take(word, '-');
  if (!take(word, '0') && take_all(word, digits).empty()) return false;
  if (take(word, '.') && take_all(word, digits).empty()) return false;
  if (take_ignoring_case(word, "e")) {
    if (!take(word, '+')) take(word, '-');
    if (take_all(word, digits).empty()) return false;
  }
  return word.empty();
}

Malformed::Malformed(const std::string& cause, Position where)
    : std::runtime_error(
          where.line == 0 ? cause : fmt::format("line {}, column {}: {}", where.line, where.column, cause)),
      cause(cause),
      position(where) {}

std::size_t check_syntax(std::string_view text) { return SyntaxCheck(text).run(); }

bool is_json(std::string_view text) {
  try {
    check_syntax(text);
    return true;
  } catch (const Malformed&) {
    return false;
  }
}

}  // namespace json

Position position_at(std::string_view text, std::size_t offset) {
  return json::advance(text, json::start_of(text), std::min(offset, text.size()));
}

std::vector<Place> locate(std::string_view json_text, const std::string* pointers, std::size_t count) {
  return json::Locator(json_text).locate({pointers, count});
}

}  // namespace assay
