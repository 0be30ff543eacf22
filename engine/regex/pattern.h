// A compiled `pattern`, as the rest of the engine sees it.
//
//   text ─ parser ─> tree ─┬─ nfa ─ dfa     linear time; lookaround answers its questions
//                          ├─ backtrack     for a pattern with a backreference
//                          └─ backends/     a regex library, if the options name one
#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "assay/regex.h"
#include "support/budget.h"

namespace assay::regex {

class Dfa;
struct LookaroundAutomata;

// Made on first use. Threads that race each make their own and all but one drop it, so none ever waits.
template <class T>
class MadeOnce {
 public:
  MadeOnce() = default;
  MadeOnce(const MadeOnce&) = delete;
  ~MadeOnce() { delete get(); }

  const T* get() const { return value_.load(std::memory_order_acquire); }
  void offer(std::unique_ptr<T> value) const {
    const T* absent = nullptr;
    const T* offered = value.release();
    if (!value_.compare_exchange_strong(absent, offered)) delete offered;
  }

 private:
  mutable std::atomic<const T*> value_ = nullptr;
};

// Immutable, and safe to share between threads.
class Pattern {
 public:
  // Throws UnusablePattern, LimitReached, and std::invalid_argument if `options.regex` names no backend.
  Pattern(std::string_view source, const Options& options, Budget& budget);
  ~Pattern();

  const RegexTree& tree() const { return tree_; }
  std::string_view source() const { return tree_.source; }

  // Whether the pattern matches anywhere in the UTF-8 subject. Throws LimitReached rather than guess.
  bool matches(std::string_view subject, Budget& budget) const;

 private:
  bool matches_slowly(std::string_view subject, Budget& budget) const;
  bool build_and_match(std::string_view subject, Budget& budget) const;

  RegexTree tree_;
  std::shared_ptr<const RegexBackend> registered_;  // a user's backend lives as long as its matchers
  // Only one of these is ever made.
  MadeOnce<Dfa> dfa_;
  MadeOnce<LookaroundAutomata> lookarounds_;
  MadeOnce<RegexMatcher> matcher_;
};

// Null for "auto". Throws std::invalid_argument if `options.regex` names no backend.
const RegexBackend* chosen_backend(const Options& options);

// Whether it has more than `limit` characters.
bool is_too_long(std::string_view source, std::size_t limit);

// For `format: regex`.
bool is_ecma_pattern(std::string_view source);

}  // namespace assay::regex
