// Looks for a string that matches some patterns and none of some others, or shows that there is none.
//
//   matching ^[a-z]+$   missing ^\w+$     there is none, so the second accepts all that the first does
//   matching ^\w+$      missing ^[a-z]+$  "0"
//
// It runs the patterns' automata side by side, breadth first, on one character of each class that they can
// tell apart.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "regex/pattern.h"
#include "support/budget.h"

namespace assay::authoring {

using Patterns = std::vector<const regex::Pattern*>;

struct StringQuery {
  Patterns matching = {};
  Patterns missing = {};
  std::uint64_t min_length = 0;
  std::uint64_t max_length = UINT64_MAX;

  bool operator<(const StringQuery& other) const;
};

// It has neither if the automata have too many states.
struct StringAnswer {
  bool is_impossible = false;
  // The shortest. It takes no account of patterns with lookarounds or backreferences.
  std::optional<std::string> example = std::nullopt;
};

// Remembers its answers. The patterns must outlive it.
class PatternSearch {
 public:
  const StringAnswer& ask(const StringQuery& query, Budget& budget);

 private:
  std::map<StringQuery, StringAnswer> answers_;
};

}  // namespace assay::authoring
