// ICU's regular expressions: backtracking, without unbounded lookbehind. It reads the UTF-8 in place.
#include <unicode/regex.h>
#include <unicode/utext.h>

#include <algorithm>
#include <string>
#include <utility>

#include "backends/more/libraries.h"

namespace assay::backends {
namespace {

// ICU's "time" limit counts in units of this many saved states.
constexpr std::uint64_t steps_in_a_tick = 10'000;

class IcuMatcher : public RegexMatcher {
 public:
  explicit IcuMatcher(const std::string& text) {
    UErrorCode status = U_ZERO_ERROR;
    pattern_.reset(icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(text), 0, status));
    if (U_FAILURE(status)) throw RegexDeclined(u_errorName(status));
  }

  bool matches(std::string_view subject, RegexBudget& budget) const override {
    UErrorCode status = U_ZERO_ERROR;
    auto matcher = matcher_.take();
    if (!matcher) matcher.reset(pattern_->matcher(status));
    UText text = UTEXT_INITIALIZER;
    const icu::LocalUTextPointer opened(
        utext_openUTF8(&text, subject.data(), static_cast<std::int64_t>(subject.size()), &status));
    if (U_FAILURE(status)) RegexBudget::give_up();
    const std::uint64_t ticks = std::clamp<std::uint64_t>(budget.remaining() / steps_in_a_tick, 1, INT32_MAX);
    matcher->setTimeLimit(static_cast<std::int32_t>(ticks), status);
    const bool found = matcher->reset(&text).find(status) != 0;
    if (U_FAILURE(status)) RegexBudget::give_up();
    matcher_.give_back(std::move(matcher));
    return found;
  }

 private:
  std::unique_ptr<icu::RegexPattern> pattern_;
  mutable Spare<icu::RegexMatcher> matcher_;
};

}  // namespace

std::unique_ptr<RegexMatcher> compile_icu(const RegexTree& tree) {
  for (const RegexNode& node : tree.nodes) {
    if (node.lazy && node.max == RegexNode::unbounded && tree.nodes[node.first_child].may_be_empty) {
      throw RegexDeclined("it never ends a lazy repeat of what can be empty");
    }
  }
  return std::make_unique<IcuMatcher>(translate_regex(tree, {.ascii_word_boundary = false}));
}

}  // namespace assay::backends
