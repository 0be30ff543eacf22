// The documents of one compilation: what a URI stands for, and which dialect a `$schema` names.
//
// For {"$ref": "common.json#/$defs/id"} the linker asks for the document, and the registry tries the keys of
// `Options::registry`, the official meta-schemas, each `$id` that it holds, and then `Options::resolver`.
// A text is parsed only when a lookup needs it.
#pragma once

#include <cstdint>
#include <forward_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "assay/json.h"
#include "assay/problem.h"
#include "json/equality.h"
#include "schema/dialect.h"
#include "schema/graph.h"

namespace assay::schema {

// A parsed document.
struct Source {
  std::string name;
  std::string uri;  // the name, normalized
  Value root;
  std::string_view text;
  std::optional<Problem> problem;            // why the text cannot be used; `root` is then null
  std::map<std::string, Value> identifiers;  // the first resource that has each
  bool built_in = false;
  bool searched = false;            // its identifiers have been declared
  NodeId node = no_node;            // the root's, once the document has been read
  Source* other_reading = nullptr;  // a copy, for a referrer of another dialect
};

// A document or a resource embedded in one, or else why none was found.
struct Found {
  Source* source = nullptr;
  Value value = {};
  std::optional<Problem> problem = {};  // its message ends a sentence
};

struct MetaSchema {
  Grammar grammar;  // with a problem it defines no keyword, so that one wrong `$schema` is one problem
  std::optional<Problem> problem = {};
  Found registered = {};  // no source if it is official
};

inline Problem problem_of(const LimitReached& limit) {
  return {.message = limit.what(), .limit = std::string(limit.limit)};
}

class Registry {
 public:
  // Parsed text is kept in `documents`. Throws std::invalid_argument if `options.dialect` names nothing.
  Registry(std::string_view entry_text, const Options& options, Budget& budget,
           std::vector<json::Document>& documents);

  Source& entry() { return *entry_; }
  std::uint64_t text_bytes() const { return text_bytes_; }
  // A URI or a document's name, for a message.
  std::string show(std::string_view uri) const;

  // `uri` is resolved and `written` is not. Neither has a fragment. Should the identifiers in a document
  // without `$schema` be needed, they are found by the `assumed` grammar.
  Found find(const std::string& uri, std::string_view written, Source& from, const Grammar& assumed);
  // Records an identifier. Returns the value that has it in this document, which may be an earlier one.
  Value declare(const std::string& uri, Source& source, Value resource);
  // Parses a text that no key leads to.
  Source& add(std::string_view name, std::string_view text);

  // What a `$schema` names, or what holds without one. A dialect that the options rule out is a problem.
  MetaSchema meta_schema(std::optional<std::string_view> written, Source& from);
  const Grammar& default_grammar() const { return default_.grammar; }
  // The meta-schema that a grammar came from, unless that is an official one.
  Found registered_meta_schema(const Grammar& grammar) const;

 private:
  using Candidates = std::vector<Found>;

  std::optional<Problem> parse(Source& source, std::string_view text);
  Source& open(std::string_view name, std::string_view text);
  Source* by_key(std::string_view key);
  Candidates by_identifier(const Reference& reference, const Grammar& assumed);
  Candidates by_basename(std::string_view basename);
  Found choose(const Candidates& candidates, std::string_view uri);
  Found ask_resolver(const Reference& reference);
  void search(Source& source, Value schema, const std::string& base, const Grammar& outer);

  MetaSchema look_up(std::string_view written, Source& from);
  MetaSchema read_meta_schema(const Found& registered);

  const Options& options_;
  Budget& budget_;
  std::vector<json::Document>& documents_;
  json::Comparer comparer_;
  std::uint64_t text_bytes_ = 0;
  std::forward_list<Source> sources_;
  Source* entry_ = nullptr;
  const Source* unreadable_ = nullptr;          // the last with a problem
  std::map<std::string_view, Source*> opened_;  // by name
  std::map<std::string, Candidates, std::less<>> identifiers_;
  std::map<std::tuple<std::string, std::string, std::string>, Found> answers_;  // the resolver's
  MetaSchema default_;
  std::map<std::string, MetaSchema, std::less<>> meta_schemas_;  // the registered ones, by URI

  // Each of these is worked out when a lookup first needs it.
  bool searched_all_ = false;
  std::set<std::string> searched_for_;  // in the lazy registry
  std::map<std::string, std::string_view, std::less<>> keys_by_uri_;
  std::map<std::string_view, Candidates> keys_by_basename_;
};

}  // namespace assay::schema
