// Every format is validated as JSON text. A reader writes that text and, beside it, a list of marks that
// lead back to what the user wrote:
//
//   source   port: 0x50          marks   0 -> 0, 1 -> 0, 8 -> 6
//   json     {"port":80}
//
// Lines and columns are worked out from the marks only when an error needs them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/position.h"
#include "cli/inputs/positions.h"
#include "cli/result.h"

namespace assay::cli {

// The offset past the closing quote of the string that opens there, or the text's size if there is none.
std::size_t end_of_json_string(std::string_view text, std::size_t open);

struct Conversion {
  // From this offset in `json` up to the next mark, the text stands for that from this offset in `source`.
  struct Mark {
    std::uint32_t json;
    std::uint32_t source;
  };
  // Something about how a YAML value was read, which an error on it should mention.
  struct Note {
    enum class Kind : std::uint8_t { tag, yaml_1_1 };
    std::size_t source;
    Kind kind;
    std::string text;  // the tag, or the value that YAML 1.1 would give
  };

  // Starts afresh, with room for a document of that many bytes.
  void reset(std::string_view text, Position at, std::size_t bytes);

  // Says where the JSON that is written next comes from.
  void mark(std::size_t source_offset) {
    if ((json.size() | source_offset) > UINT32_MAX) refuse_size();
    Mark& added = marks.emplace_back();
    added.json = static_cast<std::uint32_t>(json.size());
    added.source = static_cast<std::uint32_t>(source_offset);
  }
  [[noreturn]] static void refuse_size();
  // Writes a part of some JSON again, with its marks. `from` may be this conversion.
  void repeat(const Conversion& from, std::size_t begin, std::size_t end);

  // Becomes a value that lies within the other's JSON, but for the notes. It is quick for values in order.
  void take_part(const Conversion& whole, std::string_view value);

  // Whether aliases have made the JSON much larger than the text.
  bool is_expanded() const { return json.size() > 4 * size + 1024; }

  std::size_t source_offset(std::size_t json_offset) const;
  Position position_of(std::size_t source_offset) const { return advance_to(source, start, source_offset); }
  // As `assay::locate` does, but in the source.
  std::vector<Place> locate(std::span<const std::string> pointers) const;
  // What to add to the message of an error on the value there; mostly nothing.
  std::string remark_at(std::size_t source_offset, bool may_quote) const;

  std::string_view source;  // without a byte-order mark; it may hold other documents too
  Position start;           // of the document's text in the source
  std::size_t line = 1;     // where its value starts
  std::size_t size = 0;     // of the document's text
  bool has_aliases = false;
  bool shares_values = false;  // it is a part of a document that has aliases
  std::string json;
  std::vector<Mark> marks;  // in the order of `json`
  std::vector<Note> notes;  // in the order of `source`
};

// Numbers keep their digits: none passes through a double. These append a number as JSON spells it, or
// return false and append nothing.

// [-+]? ( \. [0-9]+ | [0-9]+ ( \. [0-9]* )? ) ( [eE] [-+]? [0-9]+ )?
bool append_decimal(std::string& json, std::string_view text);
// Digits in base 2, 8 or 16. Throws std::invalid_argument if there are thousands.
bool append_integer(std::string& json, bool negative, std::string_view text, int base);

struct ReadOptions {
  std::size_t depth;           // of nesting
  std::uint64_t alias_growth;  // aliases may make YAML this many times as large
  bool yaml_1_1;               // for documents without a %YAML directive
};

Refusal nests_too_deeply(std::size_t limit, Position position);

// The readers take text without a byte-order mark, and throw Refusal. Those for JSON's relatives leave
// faults of grammar in the JSON, where the validator finds them.
Conversion read_jsonc(std::string_view text);
Conversion read_json5(std::string_view text);
Conversion read_toml(std::string_view text, const ReadOptions& options);

// Visits or refuses each document of a stream as it is read. Empty ones are left out, but a text with no
// other is one document, null, unless it is a later part of its file.
void read_yaml(std::string_view text, std::size_t first_line, const ReadOptions& options,
               const std::function<void(Conversion&)>& visit, const Refuse& refuse);

}  // namespace assay::cli
