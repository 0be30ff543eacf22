// RE2: linear time, without lookaround, backreferences or counts above 1,000. A match cannot be interrupted.
#include <re2/re2.h>

#include "regex/backends.h"
#include "regex/translate.h"

namespace assay::regex {
namespace {

class Re2Matcher : public RegexMatcher {
 public:
  static std::unique_ptr<RegexMatcher> make(const std::string& text) {
    auto matcher = std::make_unique<Re2Matcher>(text);
    return matcher->re2_.ok() ? std::move(matcher) : nullptr;
  }

  explicit Re2Matcher(const std::string& text) : re2_(text, RE2::Quiet) {}

  bool matches(std::string_view subject, RegexBudget& /*budget*/) const override {
    return re2_.Match({subject.data(), subject.size()}, 0, subject.size(), RE2::UNANCHORED, nullptr, 0);
  }

 private:
  RE2 re2_;
};

}  // namespace

std::unique_ptr<RegexMatcher> compile_re2(const RegexTree& tree) {
  if (tree.has_lookaround || tree.has_backreference) return nullptr;
  const auto text = translate(tree, {.end = "$", .braced_hex = true});
  if (!text) return nullptr;
  // RE2 starts an attempt at every byte, and would find \B in the middle of a character.
  const bool has_non_boundary = std::any_of(tree.nodes.begin(), tree.nodes.end(), [](const RegexNode& node) {
    return node.kind == Kind::word_boundary && node.negated;
  });
  return Re2Matcher::make(has_non_boundary ? "^(?s:.)*?(?:" + *text + ")" : *text);
}

std::unique_ptr<RegexMatcher> compile_raw_re2(const RegexTree& tree) { return Re2Matcher::make(tree.source); }

}  // namespace assay::regex
