// From a schema's text to a Graph. These stages share one Compilation:
//
//   registry    parses documents, and finds the one that a URI stands for
//   reader      walks each document once and makes a node of each subschema, with the help of
//     preflight   which checks the value of each keyword, and
//     meaning     which translates the keyword from its dialect into the Graph's terms
//   linker      finds the target of each reference, and has the reader read whatever that newly reaches
//
// A stage reports each problem and carries on, so that the author learns of them all at once.
#pragma once

#include <cstdint>
#include <forward_list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "schema/graph.h"
#include "schema/keywords.h"
#include "schema/registry.h"
#include "support/arena.h"

namespace assay::schema {

// All that a Graph points into.
struct Storage {
  explicit Storage(std::size_t first_block) : arena(first_block) {}

  Arena arena;
  std::vector<json::Document> documents;
  std::forward_list<regex::Pattern> patterns;
  std::forward_list<FormatCheck> formats;
  std::forward_list<KeywordCheck> customs;
};

// Where a resource came from.
struct Origin {
  Source* source = nullptr;
  Grammar grammar;
  bool has_id = false;
  bool names_dialect = false;  // otherwise it has its referrer's, or that of the options
};

// A reference in a node.
struct Link {
  NodeId node = no_node;
  Keyword* keyword = nullptr;
  ResourceId base = 0;  // once resolved, the resource in which the fragment was found
};

// A keyword in a node, or the node itself.
struct Site {
  NodeId node = no_node;
  std::string_view keyword = {};
};

using AnchorMap = std::map<std::pair<ResourceId, std::string_view>, NodeId>;

// `$recursiveAnchor` is a dynamic anchor with a name that no other can have.
inline constexpr std::string_view recursive_anchor = "#";

class Compilation {
 public:
  // Reads the schema and all it refers to, which for a bundle includes registered meta-schemas.
  // Throws UnusableSchema, or LimitReached if that happens before the reader starts.
  Compilation(std::string_view text, const Options& options, Budget& budget, bool with_meta_schemas);

  // The message follows the keyword's name. These call `fail` once enough has been reported.
  void report(Site at, std::string_view message) { report(at, Problem{.message = std::string(message)}); }
  void report(Site at, Problem problem);
  void report(const Source& source, Problem problem);
  // Throws UnusableSchema with what has been reported.
  [[noreturn]] void fail();

  // `Options::fragment` without its "#".
  std::string_view entry_fragment() const {
    return std::string_view(options.fragment).substr(options.fragment.starts_with('#') ? 1 : 0);
  }
  Origin& origin_of(NodeId node) { return origins[graph.nodes[node].resource]; }
  NodeId add_node(Value value, NodeId parent, std::string_view step);
  // The node that was made of this value, or `no_node`.
  NodeId node_of(Value value);
  // Moves the top of one of the reader's stacks, from `first` on, to the arena.
  template <class Item>
  std::span<Item> take(std::pmr::vector<Item>& stack, std::size_t first) {
    const std::span<Item> items = arena.copy(std::span(stack).subspan(first));
    stack.resize(first);
    return items;
  }

  const Options& options;
  Budget& budget;
  std::shared_ptr<Storage> storage;
  Arena& arena = storage->arena;
  Arena scratch;  // for what the Graph does not keep
  Registry registry;
  json::Comparer comparer;

  Graph graph;
  std::vector<Origin> origins;  // by resource
  std::vector<Link> links;
  ResourceId entry_base = 0;  // the resource in which `Options::fragment` was found
  AnchorMap anchors;
  AnchorMap dynamic_anchors;
  Site site;  // the work in hand, which is blamed if a limit is reached

  // The reader's stacks. A node's entries lie above its ancestors' until they move to the arena.
  std::pmr::vector<Keyword> keywords{&scratch};
  std::pmr::vector<Note> notes{&scratch};
  std::pmr::vector<Edge> edges{&scratch};
  std::string step;  // kept for its memory
  std::pmr::unordered_map<std::string_view, const regex::Pattern*, KeyHash> patterns{&scratch};
  std::unordered_set<NodeId> detached;  // see `read_detached`
  bool is_whole_description = false;    // the schema is an OpenAPI description, with no entry point

 private:
  std::pmr::unordered_map<const void*, NodeId> nodes_by_address_{&scratch};
  NodeId indexed_ = 0;
  std::vector<Problem> problems_;
  std::map<const Source*, std::vector<std::size_t>> unplaced_;  // the problems that lack a position
};

// In reader.cpp. It does nothing the second time. `assumed` holds if the document names no dialect.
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
  std::size_t first_edge = state.edges.size();

  void report(std::string_view keyword, std::string_view message) const {
    state.report({node, keyword}, message);
  }
  // The edges that have been put on the stack for this subschema since the last call.
  std::span<Edge> take_edges() const { return state.take(state.edges, first_edge); }
};

// In meaning.cpp. These put keywords and notes on the stacks. `value` has passed the preflight, and `edges`
// lead to its subschemas.
void translate(Subschema& schema, const KeywordSpec& spec, Value value, std::span<Edge> edges);
void translate_unknown(const Subschema& schema, const Member& member);
// Null, with a problem reported, if the pattern cannot be used.
const regex::Pattern* compile_pattern(const Subschema& schema, std::string_view keyword,
                                      std::string_view source);

// Finds the entry point and the target of every link. In linker.cpp.
void link(Compilation& compilation, bool with_meta_schemas);

// Throws UnusableSchema for a limit that no place in the schema is to blame for.
[[noreturn]] void refuse(const LimitReached& limit, const Options& options);

}  // namespace assay::schema
