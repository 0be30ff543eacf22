// PCRE2 with its JIT: backtracking, without unbounded lookbehind or counts above 65,535.
//
// PCRE2's match limit leaves out the characters that a repeat scans and starts afresh at each attempt, so it
// bounds only short subjects. The rest run on a second copy of the pattern, whose callouts spend the budget.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

#include "backends/backends.h"
#include "support/budget.h"
#include "support/platform.h"

namespace assay::backends {
namespace {

using Kind = RegexNode::Kind;

constexpr std::size_t short_subject_bytes = 256;
constexpr std::uint32_t short_match_limit = 1000;
constexpr std::size_t jit_stack_bytes = 64 << 20;  // reserved, and touched only as needed

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

template <class T>
Owned<T> own(T* created, void (*release)(T*)) {
  if (created == nullptr) throw std::bad_alloc();
  return {created, release};
}

// The JIT's allocator has one lock for all patterns.
void jit_compile(pcre2_code* code) {
  const std::lock_guard lock(fork_mutex());
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
}
void free_code(pcre2_code* code) {
  const std::lock_guard lock(fork_mutex());
  pcre2_code_free(code);
}

// A match may not share these with another thread.
struct Pcre2Scratch {
  Pcre2Scratch() {
    pcre2_set_match_limit(limited.get(), short_match_limit);
    pcre2_set_match_limit(metered.get(), UINT32_MAX);
    pcre2_set_heap_limit(metered.get(), jit_stack_bytes >> 10);
    pcre2_jit_stack_assign(metered.get(), nullptr, stack.get());
  }
  Owned<pcre2_match_data> data = own(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  Owned<pcre2_match_context> limited = own(pcre2_match_context_create(nullptr), pcre2_match_context_free);
  Owned<pcre2_match_context> metered = own(pcre2_match_context_create(nullptr), pcre2_match_context_free);
  Owned<pcre2_jit_stack> stack{pcre2_jit_stack_create(32 << 10, jit_stack_bytes, nullptr),
                               pcre2_jit_stack_free};
};

// An exception may not pass through PCRE2, so it waits here.
struct Pcre2Meter {
  static int callout(pcre2_callout_block* block, void* self) {
    auto& meter = *static_cast<Pcre2Meter*>(self);
    const std::size_t now = block->current_position;
    try {
      meter.budget.spend(1 + (std::max(now, meter.position) - std::min(now, meter.position)) / 4);
    } catch (...) {
      meter.stop = std::current_exception();
      return PCRE2_ERROR_CALLOUT;
    }
    meter.position = now;
    return 0;
  }
  RegexBudget& budget;
  std::size_t position = 0;
  std::exception_ptr stop = nullptr;
};

class Pcre2Matcher : public RegexMatcher {
 public:
  // With PCRE2_MATCH_INVALID_UTF, a subject that is not UTF-8 is safe without a check.
  Pcre2Matcher(std::string text, std::uint32_t options)
      : text_(std::move(text)), options_(options | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF) {
    int error = 0;
    plain_ = compile(0, error);
    if (plain_) return;
    std::array<char, 128> message{};
    pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(message.data()), message.size());
    throw RegexDeclined(message.data());
  }

  bool matches(std::string_view subject, RegexBudget& budget) const override {
    thread_local const Pcre2Scratch scratch;
    const auto* bytes = reinterpret_cast<PCRE2_SPTR>(subject.empty() ? "" : subject.data());
    if (subject.size() <= short_subject_bytes) {
      const int result = pcre2_jit_match(plain_.get(), bytes, subject.size(), 0, 0, scratch.data.get(),
                                         scratch.limited.get());
      if (result >= PCRE2_ERROR_NOMATCH) return result >= 0;
    }
    return matches_metered(bytes, subject.size(), scratch, budget);
  }

 private:
  [[gnu::noinline]] bool matches_metered(PCRE2_SPTR bytes, std::size_t size, const Pcre2Scratch& scratch,
                                         RegexBudget& budget) const {
    std::call_once(metered_once_, [&] {
      int error = 0;
      metered_ = compile(PCRE2_AUTO_CALLOUT, error);
    });
    if (!metered_)
      throw LimitReached("a pattern is too large for the regex backend pcre2 to bound; use \"auto\"");
    Pcre2Meter meter{budget};
    pcre2_set_callout(scratch.metered.get(), Pcre2Meter::callout, &meter);
    const int result =
        pcre2_match(metered_.get(), bytes, size, 0, 0, scratch.data.get(), scratch.metered.get());
    if (meter.stop) std::rethrow_exception(meter.stop);
    if (result < PCRE2_ERROR_NOMATCH)
      throw LimitReached("the regex backend pcre2 ran out of stack; use \"auto\"");
    return result >= 0;
  }

  // Where there is no JIT, pcre2_jit_match returns an error and pcre2_match interprets.
  Owned<pcre2_code> compile(std::uint32_t extra_options, int& error) const {
    PCRE2_SIZE offset = 0;
    const auto* text = reinterpret_cast<PCRE2_SPTR>(text_.data());
    pcre2_code* code = pcre2_compile(text, text_.size(), options_ | extra_options, &error, &offset, nullptr);
    if (code != nullptr) jit_compile(code);
    return {code, free_code};
  }

  std::string text_;
  std::uint32_t options_;
  Owned<pcre2_code> plain_{nullptr, free_code};
  mutable std::once_flag metered_once_;
  mutable Owned<pcre2_code> metered_{nullptr, free_code};
};

// ECMA-262 clears a repeat's captures on each round and reads a lookbehind from right to left. PCRE2 does
// neither, so it agrees only on a reference that follows a group which can match at most once.
bool pcre2_agrees_on_backreferences(const RegexTree& tree) {
  const auto unsettles = [](const RegexNode& node) {
    return node.kind == Kind::lookahead || node.kind == Kind::lookbehind ||
           (node.kind == Kind::repeat && node.max != 1);
  };
  std::vector<bool> settled(tree.groups + 1);
  for (const RegexNode& node : tree.nodes) {
    if (node.kind == Kind::capture) settled[node.group] = !is_inside(tree, node, unsettles);
    if (node.kind == Kind::backreference && !settled[node.group]) return false;
  }
  return true;
}

}  // namespace

std::unique_ptr<RegexMatcher> pcre2_matcher(const std::string& text, std::uint32_t options) {
  return std::make_unique<Pcre2Matcher>(text, options);
}

std::unique_ptr<RegexMatcher> compile_pcre2(const RegexTree& tree) {
  const std::string text = translate_regex(tree, {.start = "^", .backreferences = true, .max_count = 65'535});
  if (tree.has_backreference && !pcre2_agrees_on_backreferences(tree)) {
    throw RegexDeclined(
        "it differs on a reference to a group that comes later or is in a repeat or lookaround");
  }
  // Two faults of PCRE2 10.42: it takes (?:a|^b){0}c to be anchored, and its JIT, remembering where a repeat
  // has failed, misses (?:a|)b*. on "a".
  std::uint32_t options = PCRE2_MATCH_UNSET_BACKREF;
  for (const RegexNode& node : tree.nodes) {
    if (node.kind == Kind::repeat && node.max == 0) throw RegexDeclined("it misreads the count {0}");
    if (node.kind == Kind::alternation) options |= PCRE2_NO_START_OPTIMIZE;
  }
  return pcre2_matcher(text, options);
}

}  // namespace assay::backends
