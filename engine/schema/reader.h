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
#include "schema/openapi.h"
#include "support/hash.h"

namespace assay::schema {

class Reader {
 public:
  explicit Reader(Compilation& compilation);

  // Does nothing the second time. `assumed` holds if the document names no dialect.
  void read_document(Source& source, const MetaSchema& assumed);

  // Reads a schema that only a pointer reaches, such as one in an unknown keyword. `step` leads to it from
  // `parent`, the nearest node above it.
  NodeId read_detached(Value schema, NodeId parent, std::string_view step);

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
    std::optional<Value> schema, id, old_id, ref, openapi;
  };

  // The sizes of the stacks when a node was begun.
  struct Mark {
    std::size_t keywords, notes;
  };

  // reader.cpp
  NodeId add_node(Value value, NodeId parent, std::string_view step);
  Mark mark() const { return {keywords_.size(), notes_.size()}; }
  void finish_node(NodeId node, Mark start);
  void fill(NodeId node, Grammar grammar, std::size_t depth);
  void read_schema_objects(const Frame& description);
  void report_fault(const Frame& frame, const KeywordSpec& spec, std::string fault);
  NodeId read_subschema(Value schema, const Frame& parent, std::string_view step);
  void read_member(Frame& frame, const Member& member);
  std::span<Edge> read_slots(const Frame& frame, const KeywordSpec& spec, Value value);
  std::string_view step_to(std::string_view keyword, const Slot& slot);
  std::span<Edge> take_edges(std::size_t first);

  // resources.cpp
  void add_resource(NodeId root, std::string uri, Origin origin);
  std::optional<MetaSchema> declared_dialect(NodeId node, const Head& head, Site& site);
  void identify(NodeId node, const Head& head);
  void declare_id(Site site, const std::string& uri);
  void declare_anchor(Site site, std::string_view name);

  // meaning.cpp
  void apply(Frame& frame, const KeywordSpec& spec, Value value, std::span<Edge> edges);
  void apply_unknown(const Frame& frame, const Member& member);
  void annotate(const Frame& frame, const KeywordSpec& spec, Value value);
  bool make_bound(const Frame& frame, Keyword& keyword);
  bool make_format(const Frame& frame, Keyword& keyword);
  FormatCheck find_format(std::string_view name, const Grammar& grammar, Formats mode) const;
  void bound_by_format(const Frame& frame, const NumberFormat& format);
  void check_openapi_3_0(const Frame& frame);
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
  bool is_whole_description_ = false;  // the schema is an OpenAPI description, with no entry point
};

}  // namespace assay::schema
