// Patterns for paths, as editors and .gitignore files write them.
//
//   *  ?  [a-z]              within one name, as fnmatch(3) reads them; they match a leading dot too
//   !(a|b)                   once in a name: any text but these
//   **                       as a whole name: any number of folders
//   {a,b}                    either text
//   !pattern                 takes back what the patterns before it matched
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cli/inputs/paths.h"

namespace assay::cli {

// The names along a path. The last one's extension is in lower case, so that `*.json` matches `A.JSON`.
using PathNames = std::vector<std::string>;
PathNames split_path(std::string_view path);

// The pattern for one name.
class NamePattern {
 public:
  explicit NamePattern(std::string text);

  bool matches(const std::string& name) const;
  const std::string& text() const { return text_; }
  bool is_plain() const { return ending_start_ == 0; }
  bool is_any_folders() const { return std::string_view(text_) == "**"; }
  // What follows its last wildcard, and so ends every name that it matches.
  std::string_view ending() const { return std::string_view(text_).substr(ending_start_); }

  bool operator==(const NamePattern&) const = default;

 private:
  std::string text_;
  std::size_t ending_start_;
};

struct Glob {
  Glob(std::string_view written, std::string_view path);

  std::string written;
  std::vector<NamePattern> names;
  bool negated;

  bool matches(const PathNames& path) const;
};

class Globs {
 public:
  // As editors read a catalog's `fileMatch`: it may start in any folder.
  void add_anywhere(std::string_view pattern);
  // As git reads .gitignore in that folder: a pattern without a slash holds at any depth, and one that
  // matches a folder matches all that is in it.
  void add_below(const Path& folder, std::string_view pattern);

  // The last pattern that matches the absolute path, unless that is negated.
  const Glob* match(const PathNames& path) const;
  const std::vector<Glob>& all() const { return globs_; }

 private:
  std::vector<Glob> globs_;
};

}  // namespace assay::cli
