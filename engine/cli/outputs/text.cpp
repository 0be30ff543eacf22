// Results for people:
//
//   config.yaml:3:9: /server/port: expected an integer, found the string "80"
//    3 |   port: "80"
//      |         ^
#include <fmt/format.h>

#include <algorithm>

#include "cli/outputs/printer.h"
#include "kit/display.h"
#include "support/text.h"

namespace assay::cli {
namespace {

// Bytes of a line that are shown on each side of the caret.
constexpr std::size_t excerpt_reach = 60;

bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

// Moves an offset back to the start of a character.
std::size_t character_start(std::string_view text, std::size_t offset) {
  for (int back = 0; back < 3 && offset > 0 && offset < text.size(); ++back) {
    if (!starts_code_point(text[offset])) --offset;
  }
  return offset;
}

void append_source(std::string& out, std::string_view text) {
  for (std::size_t tab = text.find('\t'); tab != std::string_view::npos; tab = text.find('\t')) {
    append_printable(out, text.substr(0, tab));
    out += "  ";
    text.remove_prefix(tab + 1);
  }
  append_printable(out, text);
}

class TextPrinter : public Printer {
 public:
  TextPrinter(Subject subject, bool colour)
      : subject_(subject),
        bold_(colour ? "\x1b[1m" : ""),
        red_(colour ? "\x1b[1;31m" : ""),
        green_(colour ? "\x1b[32m" : ""),
        plain_(colour ? "\x1b[0m" : "") {}

  void print(const Result& result, std::string& out) const override {
    for (const Finding& finding : result.findings) {
      out += bold_;
      append_location(out, finding.location);
      out.append(":").append(plain_).append(" ");
      append_description(out, result.status, finding);
      out += '\n';
      if (finding.location.position.column > 0 && !result.hides_source) append_excerpt(out, finding.location);
    }
    if (result.truncated) {
      append_location(out, {result.file, {}, {.line = result.line}});
      out.append(": there are more errors; ").append(truncation_advice).append("\n");
    }
  }

  std::string footer(const Totals& totals) const override {
    if (totals.all() == 0) return {};
    return fmt::format("{}{}{}\n", totals.worst() == Status::valid ? green_ : red_, summary(totals, subject_),
                       plain_);
  }

 private:
  void append_excerpt(std::string& out, const Location& location) const {
    const std::string_view text = location.text;
    const std::size_t caret = std::min(location.position.offset, text.size());
    std::size_t start = caret;
    while (start > 0 && !is_line_end(text[start - 1]) && caret - start < excerpt_reach) --start;
    std::size_t end = caret;
    while (end < text.size() && !is_line_end(text[end]) && end - start < 2 * excerpt_reach) ++end;
    start = character_start(text, start);
    end = std::max(caret, character_start(text, end));

    const std::string number = std::to_string(location.position.line);
    out.append(" ").append(number).append(" | ");
    const std::size_t shown = out.size();
    if (start > 0 && !is_line_end(text[start - 1])) out += "...";
    append_source(out, without_byte_order_mark(text.substr(start, caret - start)));
    const std::size_t indent = display_width(std::string_view(out).substr(shown));
    append_source(out, text.substr(caret, end - caret));
    if (end < text.size() && !is_line_end(text[end])) out += "...";
    out.append("\n ").append(number.size(), ' ').append(" | ").append(indent, ' ');
    out.append(red_).append("^").append(plain_).append("\n");
  }

  Subject subject_;
  std::string_view bold_, red_, green_, plain_;
};

}  // namespace

std::unique_ptr<Printer> text_printer(Subject subject, bool colour) {
  return std::make_unique<TextPrinter>(subject, colour);
}

}  // namespace assay::cli
