// What the stages of one compilation share.
//
//   Reader   walks each document once: checks keywords, makes nodes, records identifiers and references
//   Linker   resolves the references, and has the Reader read whatever they newly reach
#pragma once

#include <cstdint>
#include <forward_list>
#include <map>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "assay/json.h"
#include "json/equality.h"
#include "schema/grammars.h"
#include "schema/graph.h"
#include "schema/registry.h"

namespace assay::schema {

using ResourceId = std::uint32_t;

// All that a Graph points into.
struct Storage {
  explicit Storage(std::size_t first_block) : arena(first_block) {}

  template <class Item>
  std::span<Item> copy(std::span<const Item> items) {
    if (items.empty()) return {};
    auto* first = static_cast<Item*>(arena.allocate(items.size_bytes(), alignof(Item)));
    std::uninitialized_copy(items.begin(), items.end(), first);
    return {first, items.size()};
  }
  std::string_view copy_text(std::string_view text) { return {copy<char>(text).data(), text.size()}; }

  std::pmr::monotonic_buffer_resource arena;
  std::vector<json::Document> documents;
  std::forward_list<regex::Pattern> patterns;
  std::forward_list<FormatCheck> formats;
  std::forward_list<KeywordCheck> customs;
};

// Where a resource came from.
struct Origin {
  Source* source = nullptr;
  Grammar grammar;
  Found meta_schema;  // no source if it is official
  bool has_id = false;
  bool names_dialect = false;  // otherwise it has its referrer's, or that of the options
};

struct Link {
  NodeId node = no_node;
  Keyword* keyword = nullptr;
  ResourceId base = 0;  // once resolved, the resource in which the fragment was found
};

// A keyword in a node.
struct Site {
  NodeId node = no_node;
  std::string_view keyword;
};

using AnchorMap = std::map<std::pair<ResourceId, std::string_view>, NodeId>;

// `$recursiveAnchor` is a dynamic anchor with a name that no other can have.
inline constexpr std::string_view recursive_anchor = "#";

class Compilation {
 public:
  Compilation(std::string_view text, const Options& options, Budget& budget);

  // Reads the schema and all it refers to. Throws UnusableSchema.
  void run(bool with_meta_schemas);

  // The message follows the keyword's name. These throw UnusableSchema once enough has been reported.
  void report(Site at, std::string_view message);
  void report(const Source& source, Problem problem);
  [[noreturn]] void fail();  // with what has been reported

  // `Options::fragment` without its "#".
  std::string_view entry_fragment() const {
    return std::string_view(options.fragment).substr(options.fragment.starts_with('#') ? 1 : 0);
  }

  // The node that was made of this value, or `no_node`.
  NodeId node_of(Value value);

  const Options& options;
  Budget& budget;
  std::shared_ptr<Storage> storage;
  Registry registry;
  Grammars grammars;
  json::Comparer comparer;
  std::pmr::monotonic_buffer_resource scratch;

  Graph graph;
  std::vector<Value> values;    // by node
  std::vector<Origin> origins;  // by resource
  std::vector<Link> links;
  ResourceId entry_base = 0;  // the resource in which `Options::fragment` was found
  AnchorMap anchors;
  AnchorMap dynamic_anchors;
  Site site;  // the work in hand, which is blamed if a limit is reached

 private:
  void report_at(Site at, std::string message);

  std::pmr::unordered_map<const void*, NodeId> nodes_by_address_{&scratch};
  NodeId indexed_ = 0;
  std::vector<Problem> problems_;
  std::vector<const Source*> problem_sources_;
};

// Throws UnusableSchema for a limit that was reached outside `Compilation::run`.
[[noreturn]] void refuse(const LimitReached& limit, const Options& options);

}  // namespace assay::schema
