#include "regex/scanner.h"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <charconv>

#include "regex/foreign.h"
#include "regex/pattern.h"
#include "support/text.h"

namespace assay::regex {
namespace {

bool is_ascii_letter(char32_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool is_name_character(char32_t c, bool is_first) {
  if (c == '$' || c == '_') return true;
  if (is_first) return u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_START) != 0;
  return c == 0x200C || c == 0x200D || u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_CONTINUE) != 0;
}

}  // namespace

void Scanner::fail(std::string_view reason, std::size_t after) const {
  throw UnusablePattern(fmt::format("not an ECMA-262 regular expression (at character {}): {}",
                                    count_code_points(source_.substr(0, after)), reason));
}

// A number too large to hold is read as the largest bounded count, which no subject can tell from it.
std::optional<std::uint64_t> Scanner::decimal() {
  if (!is_digit(peek())) return std::nullopt;
  std::uint64_t value = unbounded;
  at_ = std::from_chars(source_.data() + at_, source_.data() + source_.size(), value).ptr - source_.data();
  return std::min(value, unbounded - 1);
}

std::optional<Scanner::Counts> Scanner::counts() {
  const std::size_t start = at_++;
  if (const auto min = decimal()) {
    const std::uint64_t max = eat(",") ? decimal().value_or(unbounded) : *min;
    if (eat("}")) {
      if (max < *min) fail("the counts in {} are out of order");
      return Counts{*min, max};
    }
  }
  at_ = start;
  return std::nullopt;
}

std::u32string Scanner::group_name() {
  std::u32string name;
  do {
    if (done()) fail("a group name lacks its >");
    const char32_t c = eat("\\u") ? unicode_escape() : next();
    if (!is_name_character(c, name.empty())) fail("a group name must be an identifier");
    name += c;
  } while (!eat(">"));
  return name;
}

void Scanner::add(Ranges ranges) {
  for (const CodePointRange& range : ranges) items_.push_back({.range = range});
}

void Scanner::escape() {
  if (!class_escape()) add(character_escape());
}

void Scanner::class_contents() {
  while (!eat("]")) {
    const auto first = class_atom();
    if (source_.substr(at_).starts_with("-]") || !eat("-")) {
      if (first) add(*first);
      continue;
    }
    const auto last = class_atom();
    if (first && last) {
      if (*first > *last) fail("a range in [] is out of order");
      items_.push_back({.range = {*first, *last}});
      continue;
    }
    add('-');
    if (first) add(*first);
    if (last) add(*last);
  }
}

// Returns nothing for a class escape such as \d, which it adds itself.
std::optional<char32_t> Scanner::class_atom() {
  if (done()) fail("a [ lacks its ]");
  if (!eat("\\")) return next();
  if (eat("b")) return '\b';
  if (class_escape()) return std::nullopt;
  return character_escape();
}

bool Scanner::class_escape() {
  const auto add_gaps = [&](Ranges ranges) {
    for_each_gap(ranges, [&](CodePointRange gap) { items_.push_back({.range = gap}); });
  };
  switch (peek()) {
    case 'd': add(digits); break;
    case 'D': add_gaps(digits); break;
    case 'w': add(word_characters); break;
    case 'W': add_gaps(word_characters); break;
    case 's': add(white_space); break;
    case 'S': add_gaps(white_space); break;
    case 'p':
    case 'P': property(next() == 'P'); return true;
    default: return false;
  }
  ++at_;
  return true;
}

void Scanner::property(bool negated) {
  const std::size_t close = source_.find('}', at_);
  if (!eat("{") || close == std::string_view::npos) fail(R"(\p needs a property in braces, as in \p{L})");
  const std::string_view expression = source_.substr(at_, close - at_);
  auto item = find_property(expression);
  if (!item) {
    fail(
        fmt::format(R"({} is no Unicode property; write names exactly, as in \p{{Lu}} or \p{{Script=Greek}})",
                    quote(clip(expression))));
  }
  item->negated = item->negated != negated;
  items_.push_back(*item);
  at_ = close + 1;
}

char32_t Scanner::character_escape() {
  if (done()) fail("it ends in a backslash");
  const char32_t c = next();
  switch (c) {
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case 'u': return unicode_escape();
    case 'c':
      if (!is_ascii_letter(peek())) fail(R"(\c needs a letter)");
      return next() % 32;
    case 'x':
      if (const auto value = hex(2)) return *value;
      fail(R"(\x needs two hex digits; write \u{...} for more)");
    default: break;
  }
  if (c == '0' && !is_digit(peek())) return 0;
  if (contains(digits, c)) fail(R"(there are no octal escapes; write \x and two hex digits)");
  if (is_ascii_letter(c))
    fail(fmt::format("\\{} is not an escape{}", static_cast<char>(c), foreign::escaped_letter(c)));
  return c;
}

char32_t Scanner::unicode_escape() {
  if (eat("{")) {
    const auto value = hex(source_.find('}', at_) - at_);
    if (!value || *value > last_code_point || !eat("}"))
      fail(R"(\u{} needs a code point in hex, up to 10FFFF)");
    return *value;
  }
  const auto unit = hex(4);
  if (!unit) fail(R"(\u needs four hex digits, or a code point in braces)");
  const std::size_t after_unit = at_;
  if (U16_IS_LEAD(*unit) && eat("\\u")) {
    if (const auto trail = hex(4); trail && U16_IS_TRAIL(*trail)) return U16_GET_SUPPLEMENTARY(*unit, *trail);
  }
  at_ = after_unit;
  return *unit;
}

std::optional<char32_t> Scanner::hex(std::size_t length) {
  if (length > source_.size() - at_) return std::nullopt;
  const char* begin = source_.data() + at_;
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(begin, begin + length, value, 16);
  if (error != std::errc() || end != begin + length) return std::nullopt;
  at_ += length;
  return value;
}

}  // namespace assay::regex
