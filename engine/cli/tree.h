// A YAML or TOML document as JSON values that remember where they were written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/position.h"
#include "assay/value.h"
#include "cli/result.h"

namespace assay::cli {

// Both parsers count characters, where excerpts need bytes. The text has no byte-order mark.
class CharacterIndex {
 public:
  explicit CharacterIndex(std::string_view text);

  std::string_view text() const { return text_; }
  // The number of characters before a line and column, which count from 1.
  std::size_t character_at(std::size_t line, std::size_t column) const;
  Position position_of(std::size_t character) const;

 private:
  static constexpr std::size_t stride = 64;
  std::string_view text_;
  std::vector<std::size_t> offsets_;      // of every `stride`th character, in bytes
  std::vector<std::size_t> line_starts_;  // in characters
};

// Nodes refer to each other by index, so an alias shares its anchor's node and nothing here recurses.
struct Tree {
  struct Child {
    std::size_t node;
    std::string name = {};
    std::size_t name_at = 0;
  };
  struct Node {
    Type type;
    std::size_t at;         // in characters
    std::string text = {};  // a string's content, or another scalar's JSON text
    std::vector<Child> children = {};
  };

  // Adds a node and gives its index. The first is the root.
  std::size_t add(Node node);

  std::string to_json() const;
  // As `assay::locate` does for JSON text.
  std::vector<Place> locate(std::span<const std::string> pointers, const CharacterIndex& source) const;

  std::vector<Node> nodes;
};

struct YamlLimits {
  std::size_t depth;
  std::uint64_t alias_growth;
};

// These throw Refusal. YAML's documents are visited or refused as they are read; empty ones are left out.
void read_yaml(const CharacterIndex& source, YamlLimits limits, const std::function<void(const Tree&)>& visit,
               const Refuse& refuse);
Tree read_toml(const CharacterIndex& source);

// The value of a YAML scalar without quotes, by the core schema of YAML 1.2. Throws std::invalid_argument
// if JSON has no such value.
Tree::Node resolve_plain_scalar(std::string_view text);

}  // namespace assay::cli
