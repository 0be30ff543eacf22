// Oniguruma, the library of jq and of PHP's mb_ereg: backtracking, stopped by its own count of retries.
// It is given Ruby's syntax, which refuses lookbehind of varying length: 6.9.8 gets some of those wrong.
#define ONIG_ESCAPE_UCHAR_COLLISION  // ICU has a UChar too
#include <oniguruma.h>
#include <simdjson.h>

#include <array>
#include <new>
#include <string>

#include "backends/backends.h"
#include "backends/more/libraries.h"

namespace assay::backends {
namespace {

const OnigUChar* bytes_of(std::string_view text) {
  return reinterpret_cast<const OnigUChar*>(text.empty() ? "" : text.data());
}

class OnigurumaMatcher : public RegexMatcher {
 public:
  explicit OnigurumaMatcher(const std::string& text) {
    OnigEncoding utf8 = ONIG_ENCODING_UTF8;
    [[maybe_unused]] static const int initialised = onig_initialize(&utf8, 1);
    OnigRegex made = nullptr;
    OnigErrorInfo detail{};
    const int error = onig_new(&made, bytes_of(text), bytes_of(text) + text.size(), ONIG_OPTION_WORD_IS_ASCII,
                               utf8, ONIG_SYNTAX_RUBY, &detail);
    if (error != ONIG_NORMAL) {
      std::array<char, ONIG_MAX_ERROR_MESSAGE_LEN> message{};
      onig_error_code_to_str(reinterpret_cast<OnigUChar*>(message.data()), error, &detail);
      throw RegexDeclined(message.data());
    }
    regex_.reset(made);
  }

  bool matches(std::string_view subject, RegexBudget& budget) const override {
    // On anything but UTF-8 it may read past the end.
    if (!simdjson::validate_utf8(subject)) RegexBudget::give_up();
    thread_local const std::unique_ptr<OnigMatchParam, decltype(&onig_free_match_param)> limits(
        onig_new_match_param(), onig_free_match_param);
    if (!limits) throw std::bad_alloc();
    // Zero would mean no limit.
    onig_set_retry_limit_in_search_of_match_param(limits.get(), budget.remaining() | 1);
    const OnigUChar* begin = bytes_of(subject);
    const OnigUChar* end = begin + subject.size();
    const int result =
        onig_search_with_param(regex_.get(), begin, end, begin, end, nullptr, ONIG_OPTION_NONE, limits.get());
    if (result < ONIG_MISMATCH) RegexBudget::give_up();
    return result != ONIG_MISMATCH;
  }

 private:
  std::unique_ptr<OnigRegexType, decltype(&onig_free)> regex_{nullptr, onig_free};
};

}  // namespace

std::unique_ptr<RegexMatcher> compile_oniguruma(const RegexTree& tree) {
  RegexSyntax syntax{.max_count = 100'000};
  // 6.9.8 finds (?<!a)\z in "ba", and misreads (?<!(?<!)).
  if (tree.has_lookaround) syntax.end = R"((?![\x00-\x{10FFFF}]))";
  const std::string text = translate_regex(tree, syntax);
  decline_counted_assertions(tree);
  const auto is_lookbehind = [](const RegexNode& node) { return node.kind == RegexNode::Kind::lookbehind; };
  for (const RegexNode& node : tree.nodes) {
    if (is_lookbehind(node) && is_inside(tree, node, is_lookbehind)) {
      throw RegexDeclined("it misreads a lookbehind inside another");
    }
  }
  return std::make_unique<OnigurumaMatcher>(text);
}

}  // namespace assay::backends
