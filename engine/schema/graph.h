// A usable schema with its references resolved: what both walks read.
//
// Dialect differences end here. Draft 4's `exclusiveMinimum: true` is an `exclusive_minimum`, a tuple `items`
// is `prefix_items`, draft 3's `extends` is `all_of`. Only `Keyword::name` recalls how it was written.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/options.h"
#include "assay/value.h"
#include "json/tape.h"
#include "regex/pattern.h"
#include "support/budget.h"

namespace assay::schema {

using NodeId = std::uint32_t;
inline constexpr NodeId no_node = UINT32_MAX;
using ResourceId = std::uint32_t;

// Dynamic anchors are numbered by name from 0; `$recursiveAnchor` is one with a name of its own.
using AnchorId = std::uint32_t;

// What a keyword does, and the fields of Keyword that it uses.
enum class Op : std::uint8_t {
  never,               // the schema `false`; `name` is empty, or the `readOnly` or `writeOnly` behind it
  type,                // kinds, integers. With `integers` set, `kinds` holds Kind::real
  constant,            // value
  enumeration,         // value: an array
  minimum,             // value: a number, as for the next four
  exclusive_minimum,   //
  maximum,             //
  exclusive_maximum,   //
  multiple_of,         //
  min_length,          // count, as for the next five
  max_length,          //
  min_items,           //
  max_items,           //
  min_properties,      //
  max_properties,      //
  pattern,             // edges[0].pattern
  format,              // format; only where it is asserted. Asserted content keywords are these too
  unique_items,        // only where it is true
  required,            // edges: name
  dependent_required,  // edges: if `name` is present, so is `second_name`
  custom,              // custom

  // Applied in place.
  ref,                    // edges[0].node
  dynamic_ref,            // anchor; edges[0].node if no resource in scope has it, which in v1 may be no_node
  all_of,                 // edges: node, as for the next two
  any_of,                 //
  one_of,                 //
  negation,               // edges[0].node
  condition,              // edges: `if`, `then`, `else`; either of the last two may be no_node
  dependent_schemas,      // edges: if `name` is present, node
  property_dependencies,  // edges: if the member `name` is the string `second_name`, node

  // Applied to children.
  prefix_items,            // edges: node
  items,                   // edges[0].node for each item from index `count` on
  contains,                // edges[0].node, matched by `count` to `max_count` items; marks_items
  properties,              // edges: name, node
  pattern_properties,      // edges: name, pattern, node
  additional_properties,   // edges[0].node for members that the two above, in this node, do not name
  property_names,          // edges[0].node
  unevaluated_items,       // edges[0].node
  unevaluated_properties,  // edges[0].node
};

constexpr bool is_unevaluated(Op op) {
  return op == Op::unevaluated_items || op == Op::unevaluated_properties;
}

struct Edge {
  NodeId node = no_node;
  std::string_view name = {};
  std::string_view second_name = {};
  const regex::Pattern* pattern = nullptr;
};

struct Keyword {
  Op op = Op::never;
  json::Kinds kinds = json::all_kinds;  // the values that it looks at; for `type`, those that it allows
  json::Integers integers = json::Integers::not_required;
  bool marks_items = false;  // items that match count as evaluated, as from 2020-12 on
  AnchorId anchor = 0;
  std::string_view name = {};  // as written
  Value value = {};            // as written; always set
  std::span<const Edge> edges = {};
  std::uint64_t count = 0;
  std::uint64_t max_count = UINT64_MAX;
  const FormatCheck* format = nullptr;
  const KeywordCheck* custom = nullptr;
};

// A keyword whose value is its annotation: `title`, `format`, an unknown keyword.
struct Note {
  enum class Role : std::uint8_t { annotation, unknown_keyword, unchecked_format };

  std::string_view name;
  Value value;
  json::Kinds kinds = json::all_kinds;  // the instances it annotates
  Role role = Role::annotation;
};

// One subschema. `true` has no keywords.
struct Node {
  std::span<const Keyword> keywords;  // `unevaluated*` come last
  std::span<const Note> notes;
  ResourceId resource = 0;
  // The steps from a resource's root, joined, are the node's JSON Pointer in that resource. A step is also
  // what a keyword location grows by when an applicator other than a reference leads to the node.
  NodeId parent = no_node;
  std::string_view step;  // "/properties/a~1b"
  Value value = {};       // as written; null for a node that stands for part of a keyword
};

struct DynamicAnchor {
  AnchorId anchor;
  NodeId node;
};

// Evaluating any node brings its resource into the dynamic scope, where the outermost anchor of a name wins.
struct Resource {
  std::string uri;  // no fragment; empty if the schema has neither `$id` nor a name
  NodeId root = no_node;
  std::vector<DynamicAnchor> dynamic_anchors;  // those that some `dynamic_ref` asks for
  std::string document;                        // the one that holds it, as `Problem::document` names it
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<Resource> resources;
  NodeId entry = 0;
  std::size_t anchor_count = 0;  // zero if there is no `dynamic_ref`
  std::string meta_schema;       // the URI of the entry point's
  std::uint64_t text_bytes = 0;  // of all the documents read
  // Owns what the views, spans and pointers above refer to.
  std::shared_ptr<const void> storage;
};

// The JSON Pointer to a node from one above it, or else from the root of its document.
std::string pointer_to(const Graph& graph, NodeId node, NodeId from = no_node);

// Resolves and checks a schema. Throws UnusableSchema, also where a limit is reached. Must be called under
// `Budget::run`.
Graph build_graph(std::string_view text, const Options& options, Budget& budget);

}  // namespace assay::schema
