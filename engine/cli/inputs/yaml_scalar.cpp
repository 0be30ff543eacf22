// Values follow the core schema of YAML 1.2 (section 10.3.2). YAML 1.1 is read as Helm and Kubernetes read
// it: it has more booleans and more ways to write a number, but `12:30` and dates stay strings.
#include "cli/inputs/yaml_scalar.h"

#include <fmt/format.h>
#include <unicode/unistr.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <utility>

#include "cli/inputs/conversion.h"
#include "cli/inputs/yaml_stream.h"
#include "support/text.h"

namespace assay::cli {
namespace {

constexpr CharacterSet number_starts = digits.with("+-.");
constexpr CharacterSet word_starts = CharacterSet().with("~nNtTfFyYoO");  // of null and the booleans

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  // The first letter spares most of the calls that compare.
  return std::ranges::any_of(words, [text](std::string_view word) {
    return word.size() == text.size() && (text.empty() || word[0] == text[0]) && word == text;
  });
}

bool is_old_true(std::string_view text) {
  return is_one_of(text, {"y", "Y", "yes", "Yes", "YES", "on", "On", "ON"});
}

bool is_old_false(std::string_view text) {
  return is_one_of(text, {"n", "N", "no", "No", "NO", "off", "Off", "OFF"});
}

bool append_yaml_1_2_number(std::string& json, std::string_view text) {
  if (text.starts_with("0x")) return append_integer(json, false, text.substr(2), 16);
  if (text.starts_with("0o")) return append_integer(json, false, text.substr(2), 8);
  return append_decimal(json, text);
}

// Also 0644, 0b101, -0x1F and 1_000.
bool append_yaml_1_1_number(std::string& json, std::string_view written) {
  std::string text(written);
  std::erase(text, '_');
  std::string_view rest = text;
  const bool negative = take(rest, '-');
  if (!negative) take(rest, '+');
  if (take_ignoring_case(rest, "0x")) return append_integer(json, negative, rest, 16);
  if (take_ignoring_case(rest, "0o")) return append_integer(json, negative, rest, 8);
  if (take_ignoring_case(rest, "0b")) return append_integer(json, negative, rest, 2);
  return (take(rest, '0') && append_integer(json, negative, rest, 8)) || append_decimal(json, text);
}

void refuse_infinity(std::string_view text) {
  const std::string_view magnitude = text.substr(text[0] == '-' || text[0] == '+' ? 1 : 0);
  if (is_one_of(magnitude, {".inf", ".Inf", ".INF"}) || is_one_of(text, {".nan", ".NaN", ".NAN"})) {
    throw std::invalid_argument(fmt::format("JSON has no number {}; quote it if it is a string", text));
  }
}

// Takes what follows a backslash (section 5.7), and gives the character or half of a surrogate pair.
int take_escape(std::string_view& text) {
  constexpr std::string_view names = "abtnvfreN_LP";
  constexpr std::u16string_view characters = u"\a\b\t\n\v\f\r\x1B\x85\xA0\u2028\u2029";
  int code = take_code_point(text);
  if (const std::size_t digit_count = code == 'x'   ? 2
                                      : code == 'u' ? 4
                                      : code == 'U' ? 8
                                                    : 0;
      digit_count > 0) {
    const std::string_view number = text.substr(0, digit_count);
    std::from_chars(number.data(), number.data() + number.size(), code, 16);
    text.remove_prefix(number.size());
    return code;
  }
  const std::size_t named = code < 0x80 ? names.find(static_cast<char>(code)) : std::string_view::npos;
  return named != std::string_view::npos ? characters[named] : code == '0' ? 0 : code;
}

void append_escape(std::string& out, std::string_view& text) {
  int code = take_escape(text);
  if (U16_IS_LEAD(code) && take(text, '\\')) code = U16_GET_SUPPLEMENTARY(code, take_escape(text));
  code < 0x80 ? out += static_cast<char>(code) : icu::UnicodeString(code).toUTF8String(out);
}

// Takes a line break and the white space after it, and counts the empty lines in that.
std::size_t take_empty_lines(std::string_view& text) {
  std::size_t breaks = 0;
  for (; !text.empty() && !in_line.has(text[0]); ++breaks) {
    take_line(text);
    take_all(text, yaml_blanks);
  }
  return breaks - 1;
}

// That of the first line with more than spaces.
std::size_t detect_indent(std::string_view lines) {
  while (!lines.empty()) {
    const std::size_t indent = take_line(lines).find_first_not_of(' ');
    if (indent != std::string_view::npos) return indent;
  }
  return SIZE_MAX;
}

}  // namespace

// Section 6.5: a line break with the blanks around it is a space, unless empty lines follow.
std::string_view unfold_flow_scalar(std::string_view written, char quote_mark, std::string& buffer) {
  static constexpr CharacterSet ordinary =
      CharacterSet().with("\t").with_range(' ', '&').with_range('(', '[').with_range(']', 0xFF);
  if (ordinary.covers(written)) return written;
  buffer.clear();
  while (!written.empty()) {
    const std::string_view run = take_all(written, ordinary);
    if (!written.empty() && !in_line.has(written[0])) {
      buffer += run.substr(0, run.find_last_not_of(" \t") + 1);
      const std::size_t empty_lines = take_empty_lines(written);
      empty_lines > 0 ? buffer.append(empty_lines, '\n') : buffer += ' ';
      continue;
    }
    buffer += run;
    if (written.empty()) break;
    const char special = written[0];
    written.remove_prefix(1);
    if (special != '\\' || quote_mark != '"' || written.empty()) {
      buffer += special;
      if (special == quote_mark) take(written, quote_mark);
    } else if (in_line.has(written[0])) {
      append_escape(buffer, written);
    } else {
      buffer.append(take_empty_lines(written), '\n');
    }
  }
  return buffer;
}

// Section 8.1. In the folded style, a break between two lines that start with text is a space.
std::string_view unfold_block_scalar(std::string_view written, std::size_t parent_indent, bool ends_text,
                                     std::string& buffer) {
  std::string_view header = take_line(written);
  header = header.substr(0, header.find_first_of(" \t"));
  const std::size_t digit = header.find_first_of("123456789");
  const std::size_t indent =
      digit < header.size() ? parent_indent + header[digit] - '0' : detect_indent(written);

  buffer.clear();
  std::size_t breaks = 0;  // since the last line of text
  bool may_fold = false;   // after that line
  while (!written.empty()) {
    const bool has_break = line_size(written) < written.size();
    const std::string_view line = take_line(written);
    const std::size_t spaces = std::min(line.find_first_not_of(' '), line.size());
    if (spaces < std::min(indent, line.size()) || (!has_break && !ends_text)) break;
    if (line.size() > indent) {
      const bool folds = header.starts_with('>') && !yaml_blanks.has(line[indent]);
      const bool folded = std::exchange(may_fold, folds) && folds;
      folded&& breaks == 1 ? buffer += ' ' : buffer.append(folded ? breaks - 1 : breaks, '\n');
      buffer += line.substr(indent);
      breaks = 0;
    }
    if (has_break || spaces == line.size()) ++breaks;
  }
  if (header.find('+') != std::string_view::npos) return buffer.append(breaks, '\n');
  if (header.find('-') == std::string_view::npos && !buffer.empty() && breaks > 0) buffer += '\n';
  return buffer;
}

Type append_plain_scalar(std::string& json, std::string_view text, bool yaml_1_1) {
  const auto append = [&json](std::string_view word, Type type) {
    json += word;
    return type;
  };
  if (!text.empty() && number_starts.has(text[0])) {
    if (yaml_1_1 ? append_yaml_1_1_number(json, text) : append_yaml_1_2_number(json, text))
      return Type::number;
    refuse_infinity(text);
  } else if (text.empty() || (text.size() <= std::string_view("false").size() && word_starts.has(text[0]))) {
    if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return append("null", Type::null);
    if (is_one_of(text, {"true", "True", "TRUE"}) || (yaml_1_1 && is_old_true(text))) {
      return append("true", Type::boolean);
    }
    if (is_one_of(text, {"false", "False", "FALSE"}) || (yaml_1_1 && is_old_false(text))) {
      return append("false", Type::boolean);
    }
  }
  append_quoted(json, text);
  return Type::string;
}

bool may_differ_in_yaml_1_1(std::string_view text) {
  if (text.empty()) return false;
  if (word_starts.has(text[0])) return text.size() <= 3 && (is_old_true(text) || is_old_false(text));
  if (!number_starts.has(text[0])) return false;
  constexpr std::size_t longest_noted = 64;
  if (text.size() > longest_noted) return false;
  if (!take(text, '-')) take(text, '+');
  return (text.size() > 1 && text[0] == '0' && text[1] != '.') || text.find('_') != std::string_view::npos;
}

}  // namespace assay::cli
