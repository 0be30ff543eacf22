// The documents of one compilation, and the order in which a reference looks for one.
#pragma once

#include <cstdint>
#include <forward_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "assay/json.h"
#include "assay/options.h"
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
  std::optional<Problem> fault;  // why the text cannot be used; `root` is then null
  bool built_in = false;
  bool searched = false;  // its identifiers have been declared
  NodeId node = no_node;  // the root's, once the document has been read
  // The same text, as it was read for a referrer of another dialect.
  Source* other_reading = nullptr;
};

// A document, or a resource embedded in one.
struct Found {
  Source* source = nullptr;
  Value value;
};

struct Lookup {
  Found found;
  std::string failure;  // if nothing was found, the end of a sentence that says why
};

class Registry {
 public:
  // Parsed text is kept in `documents`.
  Registry(std::string_view entry_text, const Options& options, Budget& budget,
           std::vector<json::Document>& documents);

  Source& entry() { return *entry_; }
  std::uint64_t text_bytes() const { return text_bytes_; }

  // `uri` is resolved and `written` is not. Neither has a fragment.
  // `dialect` is assumed for documents without `$schema`, should their identifiers be needed.
  Lookup find(const std::string& uri, std::string_view written, Source& from,
              Dialect dialect = Dialect::draft2020_12);

  // A fresh copy of a document, whose values can become other nodes.
  Source& copy(const Source& source) { return add(source.name, source.text); }

  // Records an identifier. Returns the value that has it in this document, which may be an earlier one.
  Value declare(const std::string& uri, const Found& resource);

 private:
  using Candidates = std::vector<Found>;

  Source& add(std::string_view name, std::string_view text);
  void parse(Source& source, std::string_view text);
  Source& open(std::string_view name, std::string_view text);

  std::optional<Found> declared_in(const Source& source, const std::string& uri) const;
  Source* by_key(std::string_view key);
  Candidates by_identifier(std::string_view uri, Dialect dialect);
  Candidates by_basename(std::string_view basename);
  Lookup choose(const Candidates& candidates, std::string_view uri);
  Lookup ask_resolver(const Reference& reference);

  void search(Source& source, Dialect dialect);
  void discover(Source& source, Value schema, const std::string& base, Dialect dialect);

  const Options& options_;
  Budget& budget_;
  std::vector<json::Document>& documents_;
  json::Comparer comparer_;
  std::uint64_t text_bytes_ = 0;
  std::forward_list<Source> sources_;
  Source* entry_ = nullptr;
  const Source* faulty_ = nullptr;              // the last with a fault
  std::map<std::string_view, Source*> opened_;  // by name
  std::map<std::string, Candidates, std::less<>> identifiers_;
  std::map<std::tuple<std::string, std::string, std::string>, Lookup> answers_;  // the resolver's

  // Each of these is worked out when a lookup first needs it.
  bool searched_all_ = false;
  std::map<std::string, std::string_view, std::less<>> keys_by_uri_;
  std::multimap<std::string, Found, std::less<>> keys_by_basename_;
};

}  // namespace assay::schema
