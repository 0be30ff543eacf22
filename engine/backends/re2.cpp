// RE2: linear time, without lookaround, backreferences or counts above 1,000. A match cannot be interrupted.
#include <pthread.h>
#include <re2/re2.h>

#include <algorithm>
#include <atomic>

#include "backends/backends.h"

namespace assay::backends {
namespace {

// How many forks lie between the first process and this one. It changes only while there is one thread.
unsigned forks_so_far = 0;
[[maybe_unused]] const int fork_counter = pthread_atfork(nullptr, nullptr, [] { ++forks_so_far; });

// RE2 locks its cache of states during a match, so a forked child may inherit it locked and half written. The
// child therefore compiles the pattern again, and neither uses nor frees its parent's copy.
class Re2Matcher : public RegexMatcher {
 public:
  explicit Re2Matcher(const std::string& text) {
    auto copy = std::make_unique<Copy>(text);
    if (!copy->re2.ok()) throw RegexDeclined(copy->re2.error());
    copy_ = copy.release();
  }
  ~Re2Matcher() override {
    if (copy_.load()->forks == forks_so_far) delete copy_.load();
  }

  bool matches(std::string_view subject, RegexBudget& /*budget*/) const override {
    return re2().Match({subject.data(), subject.size()}, 0, subject.size(), RE2::UNANCHORED, nullptr, 0);
  }

 private:
  struct Copy {
    explicit Copy(const std::string& text) : re2(text, RE2::Quiet) {}
    RE2 re2;
    unsigned forks = forks_so_far;
  };

  const RE2& re2() const {
    const Copy* copy = copy_.load(std::memory_order_acquire);
    if (copy->forks == forks_so_far) return copy->re2;
    auto own = std::make_unique<Copy>(copy->re2.pattern());
    return copy_.compare_exchange_strong(copy, own.get()) ? own.release()->re2 : copy->re2;
  }

  mutable std::atomic<const Copy*> copy_;
};

}  // namespace

std::unique_ptr<RegexMatcher> re2_matcher(const std::string& text) {
  return std::make_unique<Re2Matcher>(text);
}

std::unique_ptr<RegexMatcher> compile_re2(const RegexTree& tree) {
  const std::string text = translate_regex(
      tree, {.start = "^", .end = "$", .lookahead = false, .lookbehind = false, .max_count = 1000});
  // RE2 starts an attempt at every byte, and would find \B in the middle of a character.
  const bool has_non_boundary = std::any_of(tree.nodes.begin(), tree.nodes.end(), [](const RegexNode& node) {
    return node.kind == RegexNode::Kind::word_boundary && node.negated;
  });
  return re2_matcher(has_non_boundary ? "^(?s:.)*?(?:" + text + ")" : text);
}

}  // namespace assay::backends
