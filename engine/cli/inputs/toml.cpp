// Writes toml++'s tables as JSON. Floats and dates are taken from the text, which has their exact digits.
#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "cli/inputs/conversion.h"
#include "cli/inputs/toml_library.h"
#include "cli/result.h"
#include "support/platform.h"
#include "support/text.h"

namespace assay::cli {
namespace {

// From toml++'s lines and columns, which count characters, to bytes.
class CharacterIndex {
 public:
  explicit CharacterIndex(std::string_view text) : text_(text), is_ascii_(ascii.covers(text)) {
    std::size_t characters = 0;
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
      if (!starts_code_point(text[offset])) continue;
      if (characters++ % stride == 0 && !is_ascii_) offsets_.push_back(offset);
      if (text[offset] == '\n') line_starts_.push_back(characters);
    }
    offsets_.push_back(text.size());
  }

  std::size_t offset_of(const toml::source_region& region) const {
    const std::size_t line = std::clamp<std::size_t>(region.begin.line, 1, line_starts_.size());
    const std::size_t character = line_starts_[line - 1] + std::max<std::size_t>(region.begin.column, 1) - 1;
    if (is_ascii_) return std::min(character, text_.size());
    std::size_t offset = offsets_[std::min(character / stride, offsets_.size() - 1)];
    for (std::size_t left = character % stride; left > 0 && offset < text_.size();) {
      if (++offset == text_.size() || starts_code_point(text_[offset])) --left;
    }
    return offset;
  }

 private:
  static constexpr std::size_t stride = 16;
  std::string_view text_;
  bool is_ascii_;
  std::vector<std::size_t> offsets_;         // of every `stride`th character
  std::vector<std::size_t> line_starts_{0};  // in characters
};

// Gives the offset of the last character of the string that starts here.
std::size_t skip_toml_string(std::string_view text, std::size_t at) {
  const char mark = text[at];
  const std::string_view triple = mark == '"' ? R"(""")" : "'''";
  const std::string_view delimiter = triple.substr(0, text.substr(at, 3) == triple ? 3 : 1);
  for (at += delimiter.size(); at < text.size(); ++at) {
    if (text[at] == mark && text.substr(at).starts_with(delimiter)) break;
    if (text[at] == '\\' && mark == '"') ++at;
  }
  // A long string may end with quotes of its own.
  while (delimiter.size() == 3 && at + 1 < text.size() && text[at + 1] == mark) ++at;
  return at;
}

// toml++ bounds the nesting of brackets, but recurses once for each part of a dotted key without any bound.
// This finds how deeply any one header or value nests, and refuses it at once if that is past the limit.
std::size_t measure_toml_depth(std::string_view text, std::size_t limit) {
  std::vector<std::size_t> outside;  // the depth inside each open bracket
  std::size_t depth = 0;
  std::size_t deepest = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
      case '"':
      case '\'': at = skip_toml_string(text, at); continue;
      case '#': at = std::min(text.find('\n', at), text.size()) - 1; continue;
      case '.': ++depth; break;
      case '[':
      case '{': outside.push_back(++depth); break;
      case ']':
      case '}':
        if (!outside.empty()) outside.pop_back();
        [[fallthrough]];
      case ',':
      case '\n': depth = outside.empty() ? 0 : outside.back(); continue;
      default: continue;
    }
    if (depth > limit) throw nests_too_deeply(limit, position_at(text, at));
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

// toml++ ends a few messages with ", saw 73". Only what stands in quotes is hidden for a secret.
std::string quote_last_number(std::string message) {
  const std::size_t start = message.find_last_not_of("0123456789") + 1;
  if (start < message.size() && std::string_view(message).substr(0, start).ends_with("saw "))
    message.insert(start, "'").append("'");
  return message;
}

class TomlWriter {
 public:
  explicit TomlWriter(Conversion& out) : out_(out), index_(out.source) {}

  void write_document() {
    try {
      const TomlListIndex lists;
      write(toml::parse(out_.source));
    } catch (const toml::parse_error& error) {
      const std::size_t at = index_.offset_of(error.source());
      const bool is_odd_space = out_.source.substr(at).starts_with("\u00A0");
      malformed(at, is_odd_space ? "a no-break space, where TOML takes only spaces and tabs"
                                 : quote_last_number(std::string(error.description())));
    }
  }

 private:
  [[noreturn]] void malformed(std::size_t at, const std::string& cause) const {
    throw Refusal(Status::malformed, cause, out_.position_of(at));
  }

  void write(const toml::node& value) {
    const std::size_t at = index_.offset_of(value.source());
    out_.mark(at);
    switch (value.type()) {
      case toml::node_type::table: return write_table(*value.as_table());
      case toml::node_type::array: return write_array(*value.as_array());
      case toml::node_type::string: return append_quoted(out_.json, value.as_string()->get());
      case toml::node_type::boolean: out_.json += value.as_boolean()->get() ? "true" : "false"; return;
      case toml::node_type::integer: out_.json += std::to_string(value.as_integer()->get()); return;
      case toml::node_type::floating_point: return write_float(at);
      default: return write_date(at, value.type());
    }
  }

  void write_table(const toml::table& table) {
    out_.json += '{';
    for (const auto& [key, value] : table) {
      if (out_.json.back() != '{') out_.json += ',';
      out_.mark(index_.offset_of(key.source()));
      append_quoted(out_.json, key.str());
      out_.json += ':';
      write(value);
    }
    out_.json += '}';
  }

  void write_array(const toml::array& array) {
    out_.json += '[';
    for (const toml::node& item : array) {
      if (out_.json.back() != '[') out_.json += ',';
      write(item);
    }
    out_.json += ']';
  }

  void write_float(std::size_t at) {
    static constexpr CharacterSet in_float = letters_and_digits.with("_+-.");
    std::string_view rest = out_.source.substr(at);
    std::string written(take_all(rest, in_float));
    std::erase(written, '_');
    if (append_decimal(out_.json, written)) return;
    const bool special = written.ends_with("inf") || written.ends_with("nan");
    malformed(at, special ? "JSON has no number inf or nan; quote it if it is a string"
                          : "TOML has no hexadecimal floats");
  }

  // As RFC 3339 has it: with "T" where TOML allows a space, and with the seconds that TOML may leave out.
  void write_date(std::size_t at, toml::node_type type) {
    static constexpr CharacterSet in_time = digits.with("-:.+Zz");
    constexpr std::size_t date_size = std::string_view("1979-05-27").size();
    constexpr std::size_t minutes_size = std::string_view("07:32").size();
    std::string_view rest = out_.source.substr(at);
    out_.json += '"';
    if (type != toml::node_type::time) out_.json += rest.substr(0, date_size);
    if (type == toml::node_type::date_time) {
      out_.json += 'T';
      rest.remove_prefix(date_size + 1);
    }
    if (type != toml::node_type::date) {
      const std::string_view time = take_all(rest, in_time);
      out_.json += time.substr(0, minutes_size);
      if (time.substr(minutes_size, 1) != ":") out_.json += ":00";
      out_.json += time.substr(minutes_size);
    }
    out_.json += '"';
  }

  Conversion& out_;
  CharacterIndex index_;
};

}  // namespace

Conversion read_toml(std::string_view text, const ReadOptions& options) {
  Conversion conversion;
  conversion.reset(text, {1, 1, 0}, text.size());
  // toml++ would skip it, and all its columns would be one short.
  if (text.starts_with(byte_order_mark)) {
    throw Refusal(Status::malformed, "a byte-order mark after the start of the text", conversion.start);
  }
  const std::size_t depth = measure_toml_depth(text, options.depth);
  const auto convert = [&conversion] { TomlWriter(conversion).write_document(); };
  constexpr std::size_t shallow = 64;
  if (depth <= shallow) {
    convert();
    return conversion;
  }
  // Each part of a header may add an array and a table, and a value nests inside those.
  const std::size_t stack_bytes = (std::size_t{8} << 20) + 3 * depth * 1024;
  if (const std::error_code error = run_on_thread(stack_bytes, convert)) {
    throw Refusal(Status::undecided,
                  "it nests deeply, and no thread could be started to read it: " + error.message());
  }
  return conversion;
}

}  // namespace assay::cli
