// YAML's syntax, which libfyaml parses: it turns a document into events.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "assay/position.h"
#include "cli/inputs/yaml_stream.h"

struct fy_diag;
struct fy_event;
struct fy_mark;
struct fy_parser;

namespace assay::cli {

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
  // Text that `mend` added.
  struct Insertion {
    std::size_t parsed;   // its offset in what is parsed
    std::size_t written;  // and in the document
    std::size_t size;
  };

  struct Collection {
    int indent;  // -1 between brackets
    bool is_mapping;
    std::size_t nodes = 0;  // so far, keys included
  };

  std::string_view mend();
  void check_text(std::size_t max_depth) const;
  void open(bool lenient);
  void close();
  void start_document();
  void finish();
  void read_node(YamlEvent::Kind kind);
  bool read_simple_scalar();
  void read_scalar();
  void read_collection(YamlEvent::Kind kind);
  void check_indentation(std::string_view plain_lines, int column) const;
  std::size_t find_indicator(std::size_t from, std::string_view indicators, std::string_view skipped) const;
  std::size_t offset_of(const fy_mark* mark) const;
  Position position_of(std::size_t offset) const;
  [[noreturn]] void refuse() const;

  std::string_view text_;
  YamlDocument document_;
  std::string mended_;
  std::vector<Insertion> insertions_;
  mutable std::size_t passed_ = 0;  // how many of them come before the latest mark
  fy_diag* diagnostics_ = nullptr;
  fy_parser* parser_ = nullptr;
  fy_event* parsed_ = nullptr;
  bool lenient_ = false;
  bool reusable_ = false;  // the parser read its last document to the end
  YamlEvent event_;
  std::string scalar_;  // its text, unless that stands in the document as it is
  int version_ = 0;
  std::size_t content_start_ = SIZE_MAX;  // past the directives, once they are read
  std::size_t reached_ = 0;               // the end of what the events so far have covered
  std::vector<Collection> open_;
};

}  // namespace assay::cli
