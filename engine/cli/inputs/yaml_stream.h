// The lines of YAML, and the documents that they make up.
#pragma once

#include <cstddef>
#include <string_view>

#include "assay/position.h"
#include "support/text.h"

namespace assay::cli {

inline constexpr CharacterSet yaml_blanks = CharacterSet().with(" \t");
inline constexpr CharacterSet yaml_spaces = yaml_blanks.with("\r\n");
inline constexpr CharacterSet in_line =
    CharacterSet().with_range(0, '\t').with("\v\f").with_range('\r' + 1, 0xFF);

// Of the first line, without its end.
std::size_t line_size(std::string_view text);
// Also takes its end, which is LF, CRLF or CR.
std::string_view take_line(std::string_view& text);
// The marker is "---" or "...".
inline bool starts_with_marker(std::string_view line, std::string_view marker) {
  return !line.empty() && line[0] == marker[0] && line.starts_with(marker) &&
         (line.size() == marker.size() || yaml_spaces.has(line[marker.size()]));
}
bool is_blank_or_comment(std::string_view line);
bool is_lone_dash(std::string_view line);
// The first character that YAML allows nowhere, or `npos`.
std::size_t find_control_character(std::string_view text);

// From this size on, a line could cost libfyaml much memory.
inline constexpr std::size_t long_line = 65'536;

// The text of one document of a stream.
struct YamlDocument {
  Position start;
  std::size_t end = 0;
  std::size_t directive_bytes = 0;
  std::size_t longest_line = 0;
  bool has_lone_dash = false;  // with nothing after it on its line
};

// The markers "---" and "..." at the start of a line hold wherever they stand (YAML 1.2, section 9.1.4). So
// documents can be told apart without parsing them, and a fault in one need not hide the next.
class YamlStream {
 public:
  YamlStream(std::string_view text, std::size_t first_line) : text_(text), line_(first_line) {}

  // False if only comments are left.
  bool next(YamlDocument& document);

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t line_;
};

}  // namespace assay::cli
