// Reads schema objects into nodes, checking each keyword on the way.
// reader.cpp walks documents, resources.cpp finds identifiers, and meaning.cpp translates each keyword.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "schema/compilation.h"
#include "schema/keywords.h"
#include "support/hash.h"

namespace assay::schema {

class Reader {
 public:
  explicit Reader(Compilation& compilation);

  // Does nothing the second time.
  void read_document(Source& source);

  // Reads a schema that only a pointer reaches, such as one in an unknown keyword. `step` leads to it from
  // `parent`, the nearest node above it.
  NodeId read_detached(Value schema, NodeId parent, std::string_view step);

  // Up to draft 7, `definitions` beside `$ref` are ignored, yet authors expect the identifiers in them to be
  // found. False if there are none left to read.
  bool read_hidden_definitions();

 private:
  // The schema object being read.
  struct Frame {
    NodeId node;
    Value object;
    Grammar grammar;
    std::size_t depth;
    std::span<Edge> condition = {};  // `if`, `then` and `else`
  };

  // The members that must be seen before the rest can be understood.
  struct Head {
    std::optional<Value> schema, id, old_id, ref;
  };

  // The sizes of the stacks when a node was begun.
  struct Mark {
    std::size_t keywords, notes;
  };

  // reader.cpp
  NodeId add_node(Value value, NodeId parent, std::string_view step);
  Mark mark() const { return {keywords_.size(), notes_.size()}; }
  void finish_node(NodeId node, Mark start);
  void fill(NodeId node, std::size_t depth);
  NodeId read_subschema(Value schema, NodeId parent, std::string_view step, std::size_t depth);
  void read_member(Frame& frame, const Member& member);
  std::span<Edge> read_slots(const Frame& frame, const KeywordSpec& spec, Value value);
  std::string_view step_to(std::string_view keyword, const Slot& slot);
  std::span<Edge> take_edges(std::size_t first);

  // resources.cpp
  void add_resource(NodeId root, std::string uri, Origin origin);
  void identify(NodeId node, const Head& head);
  void declare_id(Site site, const std::string& uri);
  void declare_anchor(Site site, std::string_view name);

  // meaning.cpp
  void apply(Frame& frame, const KeywordSpec& spec, Value value, std::span<Edge> edges);
  void apply_unknown(const Frame& frame, const Member& member);
  void annotate(const Frame& frame, const KeywordSpec& spec, Value value);
  bool make_bound(const Frame& frame, Keyword& keyword);
  bool make_format(const Frame& frame, Keyword& keyword);
  bool make_condition(Frame& frame, Keyword& keyword);
  void make_draft3_union(const Frame& frame, Keyword& keyword);
  void require_dependents(Keyword keyword);
  void require_draft3_properties(Value properties);
  const regex::Pattern* compile_pattern(Site site, std::string_view source);

  Compilation& state_;
  Graph& graph_;
  // Stacks: a node's entries lie above its ancestors' until they move to the arena.
  std::pmr::vector<Keyword> keywords_;
  std::pmr::vector<Note> notes_;
  std::pmr::vector<Edge> edges_;
  std::string step_;
  std::pmr::unordered_map<std::string_view, const regex::Pattern*, TextHash> patterns_;
  std::unordered_set<NodeId> detached_;
  std::vector<std::pair<NodeId, Value>> hidden_definitions_;
};

}  // namespace assay::schema
