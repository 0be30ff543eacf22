// A catalog in SchemaStore's format: which schema goes with which file names.
//
//   {"schemas": [{"name": "package.json", "fileMatch": ["package.json"], "url": "https://..."}]}
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cli/scan/glob.h"

namespace assay::cli {

class Catalog {
 public:
  struct Entry {
    std::string name;
    std::string url;  // as written
    Globs files;
    std::vector<std::string> versions;  // the URLs of other versions of the schema
  };
  struct Match {
    const Entry* entry = nullptr;  // null if nothing matches
    const Glob* glob = nullptr;
    const Entry* rival = nullptr;  // has the very same pattern and another schema
  };

  // `uri` is the catalog's own. Throws std::runtime_error if the JSON is no catalog.
  Catalog(std::string_view json, std::string uri);

  // Of several matches, the pattern that spells out the most wins, and then the first.
  Match match(const PathNames& path) const;
  std::string schema_of(const Entry& entry) const;
  // As they are written.
  std::vector<std::string> all_urls() const;
  bool is_file() const { return is_file_uri(uri_); }

 private:
  void index(std::size_t entry);

  std::string uri_;
  std::vector<Entry> entries_;
  // A catalog has thousands of patterns, so each is filed under the end of the names that it can match: the
  // whole name, or what follows its last wildcard from a dot on, or else "".
  std::unordered_map<std::string, std::vector<std::size_t>> by_ending_;
};

}  // namespace assay::cli
