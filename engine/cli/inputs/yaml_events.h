// YAML's syntax, which libfyaml parses: a stream is cut into documents, and a document into events.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "assay/position.h"

struct fy_diag;
struct fy_event;
struct fy_mark;
struct fy_parser;

namespace assay::cli {

// The text of one document of a stream.
struct YamlDocument {
  Position start;
  std::size_t end = 0;
  std::size_t directive_bytes = 0;
  std::size_t longest_line = 0;
};

// The markers "---" and "..." at the start of a line hold wherever they stand (YAML 1.2, section 9.1.4). So
// documents can be told apart without parsing them, and a fault in one need not hide the next.
class YamlStream {
 public:
  explicit YamlStream(std::string_view text) : text_(text) {}

  // False if only comments are left.
  bool next(YamlDocument& document);

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;
};

// Its texts last until the next event.
struct YamlEvent {
  enum class Kind : std::uint8_t { scalar, alias, sequence, mapping, close, end };

  Kind kind = Kind::end;
  std::size_t at = 0;     // where it starts in the text
  std::string_view text;  // of a scalar, or the name in an alias
  bool plain = false;     // a scalar without quotes, `|` or `>`
  std::string_view anchor;
  std::string_view tag;  // in full, with its prefix
};

// Throws Refusal.
class YamlEvents {
 public:
  // Thrown by `next` where a line starts with a closing bracket that is not indented. YAML forbids that, but
  // people write it and nearly all parsers take it. Start again, leniently.
  struct UnindentedBracket {};

  explicit YamlEvents(std::string_view text) : text_(text) {}
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() { close(); }

  void start(const YamlDocument& document, std::size_t max_depth, bool lenient);
  // The minor number of the document's %YAML directive, or 0. It is known from the first event on.
  int version() const { return version_; }
  const YamlEvent& next();

 private:
  void check_text(std::size_t max_depth) const;
  void open(bool lenient);
  void close();
  void start_document();
  void finish();
  void read_node(YamlEvent::Kind kind);
  void read_scalar();
  std::size_t find_indicator(std::string_view indicators, std::string_view skipped) const;
  void limit_blank_lines(std::string_view written);
  std::size_t offset_of(const fy_mark* mark) const;
  Position position_of(std::size_t offset) const;
  [[noreturn]] void refuse() const;

  std::string_view text_;
  YamlDocument document_;
  std::string marked_;  // a copy of the document, if it needs "---" before it
  std::size_t parsed_size_ = 0;
  fy_diag* diagnostics_ = nullptr;
  fy_parser* parser_ = nullptr;
  fy_event* parsed_ = nullptr;
  bool lenient_ = false;
  bool reusable_ = false;  // the parser read its last document to the end
  YamlEvent event_;
  int version_ = 0;
  std::size_t content_start_ = SIZE_MAX;  // past the directives, once they are read
  std::size_t reached_ = 0;               // the end of what the events so far have covered
  std::uint64_t blank_line_work_ = 0;
};

}  // namespace assay::cli
