#include "cli/inputs/yaml_events.h"

#include <fmt/format.h>
#include <libfyaml.h>
#include <simdjson.h>

#include <algorithm>
#include <new>

#include "cli/inputs/conversion.h"
#include "cli/result.h"
#include "support/characters.h"
#include "support/text.h"

namespace assay::cli {
namespace {

constexpr CharacterSet yaml_blanks = CharacterSet().with(" \t");
constexpr CharacterSet yaml_spaces = yaml_blanks.with("\r\n");
constexpr CharacterSet in_line = CharacterSet().with_range(0, '\t').with("\v\f").with_range('\r' + 1, 0xFF);

// libfyaml searches a document's directives one by one, and copies a version or a tag's handle to the stack.
constexpr std::size_t max_directive_bytes = 4096;

bool starts_with_marker(std::string_view line, std::string_view marker) {
  return line.starts_with(marker) && (line.size() == marker.size() || yaml_spaces.has(line[marker.size()]));
}

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\n' && c != '\r'; }

// Without an early exit, so that it vectorises.
bool has_control(std::string_view text) {
  std::uint8_t found = 0;
  for (const char c : text) found |= is_control(c) ? 1 : 0;
  return found != 0;
}

// Where the brackets of one line nest more deeply than the limit.
std::size_t find_deep_bracket(std::string_view text, std::size_t max_depth) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] == '[' || text[at] == '{') && ++depth > max_depth) return at;
    if ((text[at] == ']' || text[at] == '}') && depth > 0) --depth;
    if (text[at] == '\n') depth = 0;
  }
  return std::string_view::npos;
}

std::string_view token_text(fy_token* token) {
  if (token == nullptr) return {};
  std::size_t size = 0;
  const char* text = fy_token_get_text(token, &size);
  return {text, size};
}

}  // namespace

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
    std::string_view line = take_all(rest, in_line);
    document.longest_line = std::max(document.longest_line, line.size());
    take(rest, '\r');
    take(rest, '\n');
    at_ = text_.size() - rest.size();
    ++line_;

    const bool ends = starts_with_marker(line, "...");
    const bool directive = !started && line.starts_with('%');
    if (directive) document.directive_bytes += line.size();
    if (!started) {
      line.remove_prefix(ends ? 3 : 0);
      take_all(line, yaml_blanks);
      const bool blank = line.empty() || (line[0] == '#' && !has_control(line));
      has_text = has_text || !blank;
      started = !blank && !directive;
    }
    if (ends && has_text) break;
  }
  document.end = at_;
  return has_text;
}

void YamlEvents::start(const YamlDocument& document, std::size_t max_depth, bool lenient) {
  document_ = document;
  reached_ = document.start.offset;
  version_ = 0;
  content_start_ = SIZE_MAX;
  check_text(max_depth);
  if (!reusable_ || lenient != lenient_ || fy_parser_reset(parser_) != 0) open(lenient);
  reusable_ = false;
  std::string_view text = text_.substr(reached_, document.end - reached_);
  // libfyaml misreads a block scalar that is not indented and has no "---" before it.
  const std::size_t indent = yaml_blanks.span(text);
  if (text.substr(indent, 1) == "|" || text.substr(indent, 1) == ">")
    text = marked_.assign("--- ").append(text);
  parsed_size_ = text.size();
  if (fy_parser_set_string(parser_, text.data(), text.size()) != 0) throw std::bad_alloc();
}

// Refuses what libfyaml would misread, or could not read within bounds.
void YamlEvents::check_text(std::size_t max_depth) const {
  const std::string_view text = text_.substr(reached_, document_.end - reached_);
  const auto malformed = [&](std::size_t at, const std::string& cause) {
    throw Refusal(Status::malformed, cause, position_of(reached_ + at));
  };
  // It takes a zero byte for the end of the text, and passes other control characters.
  if (has_control(text)) {
    const std::size_t at = std::ranges::find_if(text, is_control) - text.begin();
    malformed(at, fmt::format(R"(a control character must be written "\x{:02x}", in double quotes{})",
                              text[at], text[at] == 0 ? "; if the text is UTF-16, save it as UTF-8" : ""));
  }
  if (!simdjson::validate_utf8(text.data(), text.size())) {
    std::size_t at = 0;
    for (std::string_view rest = text; take_code_point(rest) >= 0;) at = text.size() - rest.size();
    malformed(at, fmt::format("the byte 0x{:02X} is not valid UTF-8", static_cast<unsigned char>(text[at])));
  }
  if (document_.directive_bytes > max_directive_bytes) {
    malformed(0, fmt::format("a document may have {} bytes of directives at most", max_directive_bytes));
  }
  if (document_.longest_line <= 16 * max_directive_bytes) return;

  constexpr CharacterSet in_handle = letters_and_digits.with("-_");
  for (std::size_t at = text.find('!'); at != std::string_view::npos; at = text.find('!', at + 1)) {
    const std::size_t size = in_handle.span(text.substr(at + 1));
    if (size > 16 * max_directive_bytes && text.substr(at + 1 + size, 1) == "!")
      malformed(at, "this tag is too long");
  }
  // It holds some 400 bytes for each bracket of a line before it gives the first event.
  if (find_deep_bracket(text, std::max(max_depth, 16 * max_directive_bytes)) != std::string_view::npos) {
    throw nests_too_deeply(max_depth, position_of(reached_ + find_deep_bracket(text, max_depth)));
  }
}

void YamlEvents::open(bool lenient) {
  close();
  lenient_ = lenient;
  fy_diag_cfg silent{};
  silent.level = FYET_ERROR;
  diagnostics_ = fy_diag_create(&silent);
  if (diagnostics_ == nullptr) throw std::bad_alloc();
  fy_diag_set_collect_errors(diagnostics_, true);
  fy_parse_cfg settings{};
  const unsigned flags = FYPCF_QUIET | FYPCF_DEFAULT_VERSION_1_2 | FYPCF_JSON_NONE;
  settings.flags = static_cast<fy_parse_cfg_flags>(lenient ? flags | FYPCF_SLOPPY_FLOW_INDENTATION : flags);
  settings.diag = diagnostics_;
  parser_ = fy_parser_create(&settings);
  if (parser_ == nullptr) throw std::bad_alloc();
}

void YamlEvents::close() {
  if (parsed_ != nullptr) fy_parser_event_free(parser_, parsed_);
  fy_diag_destroy(diagnostics_);
  fy_parser_destroy(parser_);
  parsed_ = nullptr;
  parser_ = nullptr;
  diagnostics_ = nullptr;
}

const YamlEvent& YamlEvents::next() {
  using Kind = YamlEvent::Kind;
  while (true) {
    if (parsed_ != nullptr) fy_parser_event_free(parser_, parsed_);
    parsed_ = fy_parser_parse(parser_);
    if (parsed_ == nullptr) refuse();
    switch (parsed_->type) {
      case FYET_SCALAR: read_scalar(); return event_;
      case FYET_SEQUENCE_START: read_node(Kind::sequence); return event_;
      case FYET_MAPPING_START: read_node(Kind::mapping); return event_;
      case FYET_ALIAS:
        read_node(Kind::alias);
        event_.text = token_text(parsed_->alias.anchor);
        event_.at = text_.rfind('*', event_.at);
        return event_;
      case FYET_SEQUENCE_END:
      case FYET_MAPPING_END: event_.kind = Kind::close; return event_;
      case FYET_DOCUMENT_START: start_document(); break;
      case FYET_STREAM_END: finish(); return event_;
      default: break;
    }
  }
}

void YamlEvents::start_document() {
  if (content_start_ != SIZE_MAX) refuse();  // a second, where `YamlStream` saw no marker
  const fy_event_document_start_data& start = parsed_->document_start;
  if (fy_document_state_version_explicit(start.document_state)) {
    version_ = fy_document_state_version(start.document_state)->minor;
  }
  if (start.document_start != nullptr)
    reached_ = std::max(reached_, offset_of(fy_token_end_mark(start.document_start)));
  content_start_ = reached_;
}

void YamlEvents::finish() {
  fy_parser_event_free(parser_, parsed_);
  parsed_ = nullptr;
  if (fy_parser_get_stream_error(parser_)) refuse();
  event_.kind = YamlEvent::Kind::end;
  // It drops an unknown directive with a warning, even inside a document, where that is someone's data.
  void* cursor = nullptr;
  while (const fy_diag_error* warning = fy_diag_errors_iterate(diagnostics_, &cursor)) {
    const std::size_t at = offset_of(fy_token_start_mark(warning->fyt));
    if (at < content_start_) continue;
    throw Refusal(Status::malformed, "a line that starts with % needs quotes", position_of(at));
  }
  reusable_ = document_.directive_bytes == 0;
}

// Fills in what all kinds of node have. A node starts at its anchor or tag, if it has one.
void YamlEvents::read_node(YamlEvent::Kind kind) {
  fy_token* anchor = kind == YamlEvent::Kind::alias ? nullptr : fy_event_get_anchor_token(parsed_);
  fy_token* tag = fy_event_get_tag_token(parsed_);
  fy_token* content = fy_event_get_token(parsed_);
  event_ = {.kind = kind, .at = reached_, .text = {}, .anchor = token_text(anchor), .tag = token_text(tag)};
  if (anchor != nullptr || tag != nullptr) {
    event_.at = find_indicator("&!", {});
  } else if (content != nullptr) {
    event_.at = offset_of(fy_token_start_mark(content));
  }
  for (fy_token* token : {anchor, tag, kind == YamlEvent::Kind::mapping ? nullptr : content}) {
    if (token == nullptr) continue;
    reached_ = std::max(reached_, offset_of(fy_token_end_mark(token)));
  }
}

// libfyaml gives the place of a scalar's content, and none for an empty scalar.
void YamlEvents::read_scalar() {
  fy_token* token = parsed_->scalar.value;
  const fy_scalar_style style = token != nullptr ? fy_token_scalar_style(token) : FYSS_PLAIN;
  const bool bare = parsed_->scalar.anchor == nullptr && parsed_->scalar.tag == nullptr;
  const bool block = style == FYSS_LITERAL || style == FYSS_FOLDED;
  const std::size_t header = bare && block ? find_indicator("|>", {}) : 0;
  read_node(YamlEvent::Kind::scalar);
  event_.plain = style == FYSS_PLAIN;
  if (bare && token == nullptr) {
    const std::size_t indicator = find_indicator(":-", " \t\r\n\"']}");
    if (indicator < document_.end) event_.at = reached_ = indicator + 1;
  } else if (bare && !event_.plain) {
    event_.at = block ? header : event_.at - 1;
  }
  constexpr std::size_t harmless = 100;
  if (reached_ > event_.at + harmless) limit_blank_lines(text_.substr(event_.at, reached_ - event_.at));
  event_.text = token_text(token);
}

// The first of the indicators past the last event, outside comments. If `skipped` is not empty, only those
// characters may come before it. Gives the end of the document if there is none.
std::size_t YamlEvents::find_indicator(std::string_view indicators, std::string_view skipped) const {
  for (std::size_t at = reached_; at < document_.end; ++at) {
    if (indicators.find(text_[at]) != std::string_view::npos) return at;
    if (text_[at] == '#') {
      at += in_line.span(text_.substr(at));
    } else if (!skipped.empty() && skipped.find(text_[at]) == std::string_view::npos) {
      break;
    }
  }
  return document_.end;
}

// For each line of a scalar, libfyaml reads on through all the white space that follows.
void YamlEvents::limit_blank_lines(std::string_view written) {
  for (std::size_t at = written.find_first_of("\r\n"); at < written.size();) {
    const std::string_view run = written.substr(at, yaml_spaces.span(written.substr(at)));
    const auto breaks = std::ranges::count_if(run, [](char c) { return !in_line.has(c); });
    blank_line_work_ += breaks * run.size();
    at += run.size();
    at += in_line.span(written.substr(at));
  }
  if (blank_line_work_ > 100'000'000 + 32 * text_.size()) {
    throw Refusal(Status::undecided,
                  "this string has thousands of blank lines, which would take too long to read",
                  position_of(event_.at));
  }
}

std::size_t YamlEvents::offset_of(const fy_mark* mark) const {
  return document_.end - (parsed_size_ - std::min(mark->input_pos, parsed_size_));
}

Position YamlEvents::position_of(std::size_t offset) const {
  return advance_to(text_, document_.start, offset);
}

void YamlEvents::refuse() const {
  void* cursor = nullptr;
  const fy_diag_error* error = fy_diag_errors_iterate(diagnostics_, &cursor);
  while (error != nullptr && error->type != FYET_ERROR) error = fy_diag_errors_iterate(diagnostics_, &cursor);
  if (error == nullptr) {
    const bool directive = document_.directive_bytes > 0 && reached_ == document_.start.offset;
    throw Refusal(Status::malformed, directive ? "this version of YAML is not supported" : "this is not YAML",
                  position_of(reached_));
  }
  const std::size_t at = offset_of(fy_token_start_mark(error->fyt));
  const std::string_view before = text_.substr(document_.start.offset, at - document_.start.offset);
  std::string cause = clip(error->msg, 200);
  if (cause.find("indented") != std::string::npos) {
    const std::size_t next = at + yaml_blanks.span(text_.substr(at));
    if (!lenient_ && next < document_.end && (text_[next] == ']' || text_[next] == '}'))
      throw UnindentedBracket();
    cause += "; indent this line more than the key or dash that it continues";
  }
  if (cause == "invalid multiline plain key")
    cause = "this text runs on into a key on a later line; check the indentation and the colons";
  if (text_.substr(at, 1) == "\t") cause = "YAML is indented with spaces, not tabs";
  const std::string_view through_line =
      text_.substr(document_.start.offset, before.size() + in_line.span(text_.substr(at)));
  if (const std::size_t colon = through_line.rfind(":\u00A0"); colon != std::string_view::npos) {
    cause += fmt::format("; line {} has a no-break space after a colon",
                         position_of(document_.start.offset + colon).line);
  }
  throw Refusal(Status::malformed, cause, position_of(at));
}

}  // namespace assay::cli
