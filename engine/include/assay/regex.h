// Regex backends. assay parses each pattern once, as ECMA-262, and hands the tree to the backend that
// `Options::regex` names. To add your own, derive from RegexBackend and put it in `Options::regex_backends`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "assay/options.h"

namespace assay {
class Budget;
namespace regex {
class Pattern;
}
}  // namespace assay

#pragma GCC visibility push(default)
namespace assay {

struct CodePointRange {
  char32_t first;
  char32_t last;  // inclusive
  bool operator==(const CodePointRange& other) const { return first == other.first && last == other.last; }
  bool operator<(const CodePointRange& other) const {
    return first != other.first ? first < other.first : last < other.last;
  }
  bool operator>(const CodePointRange& other) const { return other < *this; }
  bool operator<=(const CodePointRange& other) const { return !(other < *this); }
  bool operator>=(const CodePointRange& other) const { return !(*this < other); }
};

// One node of a parsed pattern. Nodes refer to each other by their index in `RegexTree::nodes`.
struct RegexNode {
  using Index = std::uint32_t;
  static constexpr Index none = UINT32_MAX;
  static constexpr std::uint64_t unbounded = UINT64_MAX;

  enum class Kind : std::uint8_t {
    character,      // one code point out of `RegexTree::code_points`
    start,          // ^
    end,            // $
    word_boundary,  // \b, or \B if negated
    backreference,  // to `group`
    sequence,       // its children, one after another
    alternation,    // one of its children
    repeat,         // its child, from `min` to `max` times
    capture,        // its child, remembered as `group`
    lookahead,
    lookbehind,
  };

  Kind kind;
  bool negated = false;
  bool lazy = false;
  bool may_be_empty = true;  // false only if every match of it takes a character
  Index parent = none;
  Index first_child = none;
  Index last_child = none;
  Index previous = none;  // sibling
  Index next = none;
  Index group = 0;  // from 1
  Index items_begin = 0;
  Index items_end = 0;
  std::uint64_t min = 0;
  std::uint64_t max = 0;
};

// A parsed pattern. It may be nested tens of thousands deep, so use `walk` or a loop, and never recurse.
struct RegexTree {
  // A part of a character class. A Unicode property is kept by name until `code_points` is asked.
  struct Item {
    CodePointRange range{};
    std::int32_t property = -1;  // ICU's UProperty
    std::int32_t value = 0;
    bool negated = false;
  };

  std::string source;
  std::vector<RegexNode> nodes;  // children come before their parent, so the root is last
  std::vector<Item> items;
  RegexNode::Index groups = 0;
  bool has_lookaround = false;
  bool has_backreference = false;

  RegexNode::Index root() const { return static_cast<RegexNode::Index>(nodes.size() - 1); }

  // What a `character` node matches, negation included: sorted, disjoint, and without surrogates.
  std::vector<CodePointRange> code_points(const RegexNode& character) const;

  // Calls `enter(node)` before a node's children and `leave(node)` after them, in the order of the source.
  template <class Enter, class Leave>
  void walk(Enter enter, Leave leave) const {
    for (const RegexNode* node = &nodes.back();; node = &nodes[node->next]) {
      for (enter(*node); node->first_child != RegexNode::none; enter(*node)) node = &nodes[node->first_child];
      for (leave(*node); node->next == RegexNode::none; leave(*node)) {
        if (node->parent == RegexNode::none) return;
        node = &nodes[node->parent];
      }
    }
  }
};

// The work that one match may do. A step is a few nanoseconds. Let the exceptions of `spend` and `give_up`
// pass: they make the document undecided.
class RegexBudget {
 public:
  RegexBudget(Budget& budget, std::size_t subject_bytes) : budget_(budget), subject_bytes_(subject_bytes) {}

  const Limits& limits() const;
  std::uint64_t remaining() const;
  // Gives up if too few steps remain or the deadline has passed.
  void spend(std::uint64_t steps);
  [[noreturn]] static void give_up();

 private:
  Budget& budget_;
  std::size_t subject_bytes_;
  std::uint64_t spent_ = 0;
};

// A compiled pattern. Called from every thread that validates.
class RegexMatcher {
 public:
  virtual ~RegexMatcher() = default;
  // Whether the pattern matches anywhere in the UTF-8 subject, exactly as ECMA-262 says. Never guess.
  virtual bool matches(std::string_view subject, RegexBudget& budget) const = 0;
};

class RegexBackend {
 public:
  virtual ~RegexBackend() = default;
  virtual std::string_view name() const = 0;
  // Returns null to decline a pattern that it cannot match exactly. The tree outlives the matcher.
  virtual std::unique_ptr<RegexMatcher> compile(const RegexTree& pattern) const = 0;
  // The reason for a null, such as "it has no lookbehind".
  virtual std::string why_declined(const RegexTree& /*pattern*/) const { return ""; }
};

// What `Options::regex` may be: "auto", the built-in backends, and those that `options` registers.
std::vector<std::string> regex_backend_names(const Options& options = {});

// Null for an unknown name, and for "auto", which is a choice among matchers rather than a backend.
const RegexBackend* find_regex_backend(std::string_view name, const Options& options = {});

// The pattern is too long, is not ECMA-262, or is declined by the chosen backend.
class UnusablePattern : public std::runtime_error {
 public:
  explicit UnusablePattern(const std::string& why, std::string_view raise = {})
      : runtime_error(why), limit(raise) {}
  std::string_view limit;  // the member of `Limits` that would have to be raised, if any
};

// One pattern, matched as a schema would match it. Cheap to copy and safe to share between threads.
class Regex {
 public:
  // Throws UnusablePattern, and std::invalid_argument if `options.regex` names no backend.
  explicit Regex(std::string_view pattern, const Options& options = {});
  const RegexTree& tree() const;
  // Whether the pattern matches anywhere in the UTF-8 subject; nothing if a limit was reached.
  std::optional<bool> matches(std::string_view subject) const;

 private:
  Limits limits_;
  std::shared_ptr<const regex::Pattern> pattern_;
};

}  // namespace assay
#pragma GCC visibility pop
