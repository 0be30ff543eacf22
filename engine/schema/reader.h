// Reads a document into nodes, one for each subschema, and checks each keyword on the way.
//
//   {"$id": "urn:a", "items": {"$ref": "#"}}
//
// gives the resource "urn:a", a node with the keyword `items`, a child node with the step "/items", and a
// link for the linker to resolve. reader.cpp finds the subschemas and their identifiers, and meaning.cpp
// translates the keywords.
#pragma once

#include <span>
#include <string_view>

#include "schema/compilation.h"
#include "schema/keywords.h"

namespace assay::schema {

// Does nothing the second time. `assumed` holds if the document names no dialect.
void read_document(Compilation& state, Source& source, const Grammar& assumed);

// Reads a schema that only a pointer reaches, such as one in an unknown keyword. `step` leads to it from
// `parent`, the nearest node above it.
NodeId read_detached(Compilation& state, Value schema, NodeId parent, std::string_view step);

// The subschema being read.
struct Subschema {
  Compilation& state;
  NodeId node;
  Value value;
  Grammar grammar;
  std::size_t depth = 0;
  std::span<Edge> condition = {};  // `if`, `then` and `else`

  void report(std::string_view keyword, std::string_view message) const {
    state.report({node, keyword}, message);
  }
};

// Moves the top of one of the reader's stacks, from `first` on, to the arena.
template <class Item>
std::span<Item> take(Compilation& state, std::pmr::vector<Item>& stack, std::size_t first) {
  const std::span<Item> items = state.arena.copy(std::span(stack).subspan(first));
  stack.resize(first);
  return items;
}

// These put keywords and notes on the stacks. `value` has passed the preflight, and `edges` lead to its
// subschemas.
void translate(Subschema& schema, const KeywordSpec& spec, Value value, std::span<Edge> edges);
void translate_unknown(const Subschema& schema, const Member& member);
// Null, with a problem reported, if the pattern cannot be used.
const regex::Pattern* compile_pattern(const Subschema& schema, std::string_view keyword,
                                      std::string_view source);

}  // namespace assay::schema
