#include "cli/inputs/yaml_events.h"

#include <fmt/format.h>
#include <simdjson.h>
// In libfyaml 0.9.6 the whole header does not compile as strict C++, for its atomics. The parser is in this
// part.
#if __has_include(<libfyaml/libfyaml-core.h>)
#include <libfyaml/libfyaml-core.h>
#else
#include <libfyaml.h>
#endif

#include <algorithm>
#include <new>

#include "cli/inputs/conversion.h"
#include "cli/inputs/yaml_scalar.h"
#include "cli/result.h"
#include "support/text.h"

namespace assay::cli {
namespace {

// libfyaml searches a document's directives one by one, and copies a version or a tag's handle to the stack.
constexpr std::size_t max_directive_bytes = 4096;

// For an item with no value. Scalars are taken from the text as it was written, where this one is empty.
constexpr std::string_view stand_in_item = " ~";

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

// Past the brackets that start a line or its item, or zero if there are none.
std::size_t end_of_opening_brackets(std::string_view line) {
  constexpr CharacterSet brackets = CharacterSet().with("[{");
  std::string_view rest = line;
  take_all(rest, yaml_blanks);
  while (rest.starts_with("- ")) rest.remove_prefix(1 + yaml_blanks.span(rest.substr(1)));
  return take_all(rest, brackets).empty() || rest.starts_with('#') ? 0 : line.size() - rest.size();
}

std::string_view token_text(fy_token* token) {
  if (token == nullptr) return {};
  std::size_t size = 0;
  const char* text = fy_token_get_text(token, &size);
  return {text, size};
}

}  // namespace

void YamlEvents::start(const YamlDocument& document, std::size_t max_depth, bool lenient) {
  document_ = document;
  reached_ = document.start.offset;
  version_ = 0;
  open_.clear();
  content_start_ = SIZE_MAX;
  check_text(max_depth);
  if (!reusable_ || lenient != lenient_ || fy_parser_reset(parser_) != 0) open(lenient);
  reusable_ = false;
  const std::string_view text = mend();
  if (fy_parser_set_string(parser_, text.data(), text.size()) != 0) throw std::bad_alloc();
}

// Gives the text to parse. libfyaml 0.7 fails on two kinds of valid YAML, so they are written another way:
// a block scalar with no "---" before it, and an item with no value in a sequence that is not indented.
// It also holds all the tokens of a line that starts with a bracket, in case that is a key, so such a line is
// broken if it is long.
std::string_view YamlEvents::mend() {
  const std::string_view text = text_.substr(document_.start.offset, document_.end - document_.start.offset);
  insertions_.clear();
  passed_ = 0;
  mended_.clear();
  std::size_t copied = 0;
  const auto insert = [&](std::size_t at, std::string_view addition) {
    mended_.append(text.substr(copied, at - copied));
    insertions_.push_back({mended_.size(), at, addition.size()});
    mended_ += addition;
    copied = at;
  };
  const std::string_view first = text.substr(yaml_blanks.span(text), 1);
  if (first == "|" || first == ">") insert(0, "--- ");

  std::size_t dash = 0;  // the end of a dash that was alone on the last line
  std::size_t dash_indent = 0;
  for (std::string_view rest = document_.has_lone_dash || document_.longest_line >= long_line ? text : "";
       !rest.empty();) {
    const std::size_t start = text.size() - rest.size();
    const std::string_view line = take_line(rest);
    const std::size_t indent = yaml_blanks.span(line);
    if (is_blank_or_comment(line)) continue;
    if (dash > 0 && indent <= dash_indent) insert(dash, stand_in_item);
    dash = is_lone_dash(line) ? start + indent + 1 : 0;
    dash_indent = indent;
    if (const std::size_t opened = line.size() >= long_line ? end_of_opening_brackets(line) : 0; opened > 0) {
      insert(start + opened, "\n" + std::string(opened, ' '));
    }
  }
  if (dash > 0) insert(dash, stand_in_item);
  return insertions_.empty() ? text : mended_.append(text.substr(copied));
}

// Refuses what libfyaml would misread, or could not read within bounds.
void YamlEvents::check_text(std::size_t max_depth) const {
  const std::string_view text = text_.substr(reached_, document_.end - reached_);
  const auto malformed = [&](std::size_t at, const std::string& cause) {
    throw Refusal(Status::malformed, cause, position_of(reached_ + at));
  };
  // It takes a zero byte for the end of the text, and passes other control characters.
  if (const std::size_t at = find_control_character(text); at != std::string_view::npos) {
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
      case FYET_SCALAR:
        if (!read_simple_scalar()) read_scalar();
        return event_;
      case FYET_SEQUENCE_START: read_collection(Kind::sequence); return event_;
      case FYET_MAPPING_START: read_collection(Kind::mapping); return event_;
      case FYET_ALIAS:
        read_node(Kind::alias);
        event_.text = token_text(parsed_->alias.anchor);
        event_.at = text_.rfind('*', event_.at);
        return event_;
      case FYET_SEQUENCE_END:
      case FYET_MAPPING_END:
        open_.pop_back();
        event_.kind = Kind::close;
        return event_;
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
    event_.at = find_indicator(reached_, "&!", {});
  } else if (content != nullptr) {
    event_.at = offset_of(fy_token_start_mark(content));
  }
  if (!open_.empty()) ++open_.back().nodes;
  for (fy_token* token : {anchor, tag, kind == YamlEvent::Kind::mapping ? nullptr : content}) {
    if (token == nullptr) continue;
    reached_ = std::max(reached_, offset_of(fy_token_end_mark(token)));
  }
}

void YamlEvents::read_collection(YamlEvent::Kind kind) {
  read_node(kind);
  const bool block = fy_event_get_node_style(parsed_) == FYNS_BLOCK;
  open_.push_back({block ? fy_event_start_mark(parsed_)->column : -1, kind == YamlEvent::Kind::mapping});
}

// Most scalars are plain, stand on one line and have no anchor or tag. Each question to libfyaml is a call,
// so these get as few as will do.
bool YamlEvents::read_simple_scalar() {
  const fy_event_scalar_data& scalar = parsed_->scalar;
  if (scalar.value == nullptr || scalar.anchor != nullptr || scalar.tag != nullptr || open_.empty() ||
      fy_token_scalar_style(scalar.value) != FYSS_PLAIN) {
    return false;
  }
  const fy_mark* start = fy_token_start_mark(scalar.value);
  const fy_mark* end = fy_token_end_mark(scalar.value);
  if (start->line != end->line) return false;
  const std::size_t begin = offset_of(start);
  reached_ = std::max(reached_, offset_of(end));
  event_.kind = YamlEvent::Kind::scalar;
  event_.at = begin;
  event_.text = text_.substr(begin, reached_ - begin);
  event_.plain = true;
  event_.anchor = event_.tag = {};
  ++open_.back().nodes;
  if (start->column <= open_.back().indent && open_.back().nodes % 2 == 0)
    check_indentation({}, start->column);
  return true;
}

// libfyaml gives the place of a scalar's content, and none for an empty scalar. Its text is not used, since
// libfyaml 0.7 gets some quotes, backslashes and folded lines wrong, and is quadratic in blank lines.
void YamlEvents::read_scalar() {
  fy_token* token = parsed_->scalar.value;
  const bool bare = parsed_->scalar.anchor == nullptr && parsed_->scalar.tag == nullptr;
  std::size_t before = reached_;
  read_node(YamlEvent::Kind::scalar);
  const fy_scalar_style style = token != nullptr ? fy_token_scalar_style(token) : FYSS_PLAIN;
  event_.plain = style == FYSS_PLAIN;
  if (token == nullptr) {
    const std::size_t indicator = bare ? find_indicator(reached_, ":-", " \t\r\n\"']}") : document_.end;
    if (indicator < document_.end) event_.at = reached_ = indicator + 1;
    return;
  }
  if (style == FYSS_LITERAL || style == FYSS_FOLDED) {
    for (fy_token* property : {parsed_->scalar.anchor, parsed_->scalar.tag}) {
      if (property != nullptr) before = std::max(before, offset_of(fy_token_end_mark(property)));
    }
    const std::size_t header = find_indicator(before, "|>", {});
    if (bare) event_.at = header;
    const std::string_view written = text_.substr(header, std::max(reached_, header) - header);
    event_.text = unfold_block_scalar(written, open_.empty() ? 0 : open_.back().indent,
                                      reached_ == document_.end, scalar_);
    return;
  }
  const fy_mark* start = fy_token_start_mark(token);
  const std::size_t begin = offset_of(start);
  const std::string_view written = text_.substr(begin, reached_ - begin);
  const int quotes = event_.plain ? 0 : 1;
  if (bare) event_.at -= quotes;
  const bool one_line = start->line == fy_token_end_mark(token)->line;
  check_indentation(event_.plain && !one_line ? written : "", start->column - quotes);
  event_.text = event_.plain && one_line
                    ? written
                    : unfold_flow_scalar(written, event_.plain ? '\0' : text_[begin - 1], scalar_);
}

// Two slips that libfyaml 0.7 lets through, though other parsers stop at them.
void YamlEvents::check_indentation(std::string_view plain_lines, int column) const {
  if (open_.empty() || open_.back().indent < 0) return;
  const Collection& parent = open_.back();
  if (parent.is_mapping && parent.nodes % 2 == 0 && column <= parent.indent) {
    throw Refusal(Status::malformed,
                  "a value on a line of its own must be indented; if this is a key, it lacks its colon",
                  position_of(event_.at));
  }
  for (std::string_view rest = plain_lines; !rest.empty();) {
    take_line(rest);
    if (rest.starts_with('\t') && in_line.has(rest[yaml_blanks.span(rest)])) {
      throw Refusal(Status::malformed, "YAML is indented with spaces, not tabs",
                    position_of(reached_ - rest.size()));
    }
  }
}

// The first of the indicators from that offset on, outside comments. If `skipped` is not empty, only those
// characters may come before it. Gives the end of the document if there is none.
std::size_t YamlEvents::find_indicator(std::size_t from, std::string_view indicators,
                                       std::string_view skipped) const {
  for (std::size_t at = from; at < document_.end; ++at) {
    if (indicators.find(text_[at]) != std::string_view::npos) return at;
    if (text_[at] == '#') {
      at += in_line.span(text_.substr(at));
    } else if (!skipped.empty() && skipped.find(text_[at]) == std::string_view::npos) {
      break;
    }
  }
  return document_.end;
}

// Marks come nearly in order, so the search starts where the last one ended.
inline std::size_t YamlEvents::offset_of(const fy_mark* mark) const {
  const std::size_t parsed = mark->input_pos;
  while (passed_ < insertions_.size() && insertions_[passed_].parsed <= parsed) ++passed_;
  while (passed_ > 0 && insertions_[passed_ - 1].parsed > parsed) --passed_;
  if (passed_ == 0) return document_.start.offset + parsed;
  const Insertion& last = insertions_[passed_ - 1];
  const std::size_t end = last.parsed + last.size;
  return document_.start.offset + last.written + std::max(parsed, end) - end;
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
