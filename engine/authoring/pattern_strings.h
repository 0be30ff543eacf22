// Strings that a pattern matches, and strings that it only just fails to match.
//
//   const PatternStrings strings(R"(^[a-z]+-\d{2}$)");
//   strings.match(random);       // "kq-40"
//   strings.near_miss(random);   // "kq-4", or "kq-40\n"
//
// Each string is drafted from the parsed pattern and then put to the matcher, so an answer is never wrong.
// Nothing comes back if no draft passes, as when there is no such string.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/regex.h"
#include "authoring/random.h"

namespace assay::authoring {

// In code points, as `minLength` and `maxLength` count. No string has more than 100,000.
struct Lengths {
  std::uint64_t min = 0;
  std::uint64_t max = UINT64_MAX;
};

class PatternStrings {
 public:
  // Throws UnusablePattern.
  explicit PatternStrings(std::string_view pattern, const Limits& limits = {});

  // Letters and digits are preferred where the pattern leaves a choice.
  std::optional<std::string> match(Random& random, Lengths lengths = {}) const;
  // A match after as few edits as it takes.
  std::optional<std::string> near_miss(Random& random, Lengths lengths = {}) const;

  // Distinct strings of both kinds for trying a regex library: `count` matches, each also edited, and one
  // with each of the characters that libraries disagree on at its start, in its middle and at its end.
  std::vector<std::string> probes(Random& random, std::size_t count) const;

 private:
  class Draft;
  struct NodeFacts {
    Lengths lengths;                           // of what the node can match
    std::vector<CodePointRange> characters{};  // of a `character` node
  };

  NodeFacts facts_of(const RegexNode& node) const;
  std::optional<std::u32string> find_match(Random& random, Lengths lengths) const;

  Regex regex_;
  std::vector<NodeFacts> facts_;
};

}  // namespace assay::authoring
