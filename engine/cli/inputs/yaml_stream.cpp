#include "cli/inputs/yaml_stream.h"

#include <algorithm>
#include <cstdint>

#include "support/text.h"

namespace assay::cli {
namespace {

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\n' && c != '\r'; }

// Without an early exit, so that it vectorises.
bool has_control(std::string_view text) {
  std::uint8_t found = 0;
  for (const char c : text) found |= is_control(c) ? 1 : 0;
  return found != 0;
}

}  // namespace

std::size_t line_size(std::string_view text) {
  std::size_t size = 0;
  while ((size += find_below<'\r' + 1>(text.substr(size))) < text.size() && in_line.has(text[size])) ++size;
  return size;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, line_size(text));
  text.remove_prefix(line.size());
  take(text, '\r');
  take(text, '\n');
  return line;
}

bool is_blank_or_comment(std::string_view line) {
  take_all(line, yaml_blanks);
  return line.empty() || line[0] == '#';
}

bool is_lone_dash(std::string_view line) {
  take_all(line, yaml_blanks);
  return take(line, '-') && !line.starts_with('#') && is_blank_or_comment(line);
}

std::size_t find_control_character(std::string_view text) {
  return has_control(text) ? std::ranges::find_if(text, is_control) - text.begin() : std::string_view::npos;
}

bool YamlStream::next(YamlDocument& document) {
  document = {};
  bool has_text = false;
  bool started = false;  // it has more than directives
  while (at_ < text_.size()) {
    std::string_view rest = text_.substr(at_);
    // Files that were joined keep their byte-order marks.
    if (started && starts_with_marker(without_byte_order_mark(rest), "---")) break;
    if (!has_text) {
      rest = without_byte_order_mark(rest);
      document.start = {line_, 1, text_.size() - rest.size()};
    }
    const std::string_view line = take_line(rest);
    document.longest_line = std::max(document.longest_line, line.size());
    document.has_lone_dash = document.has_lone_dash || is_lone_dash(line);
    at_ = text_.size() - rest.size();
    ++line_;

    const bool ends = starts_with_marker(line, "...");
    const bool directive = !started && line.starts_with('%');
    if (directive) document.directive_bytes += line.size();
    if (!started) {
      const bool blank = is_blank_or_comment(line.substr(ends ? 3 : 0)) && !has_control(line);
      has_text = has_text || !blank;
      started = !blank && !directive;
    }
    if (ends && has_text) break;
  }
  document.end = at_;
  return has_text;
}

}  // namespace assay::cli
