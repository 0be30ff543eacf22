// RE2: linear time, without lookaround, backreferences or counts above 1,000. A match cannot be interrupted.
#include <re2/re2.h>

#include <algorithm>

#include "backends/backends.h"

namespace assay::backends {
namespace {

class Re2Matcher : public RegexMatcher {
 public:
  explicit Re2Matcher(const std::string& text) : re2_(text, RE2::Quiet) {
    if (!re2_.ok()) throw RegexDeclined(re2_.error());
  }

  bool matches(std::string_view subject, RegexBudget& /*budget*/) const override {
    return re2_.Match({subject.data(), subject.size()}, 0, subject.size(), RE2::UNANCHORED, nullptr, 0);
  }

 private:
  RE2 re2_;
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
