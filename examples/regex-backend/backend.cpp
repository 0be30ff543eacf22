// A regex backend of your own, as a shared library: PCRE2's alternative matcher, which does not backtrack.
//
//   assay-regex --regex-library ./libpcre2-dfa.so schema.json documents.jsonl
#include <assay/regex_backend.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <memory>
#include <string>
#include <string_view>

namespace {

class Matcher : public assay::RegexMatcher {
 public:
  explicit Matcher(const std::string& text) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    code_.reset(pcre2_compile(bytes(text), text.size(), PCRE2_UTF, &error, &offset, nullptr));
    if (!code_) throw assay::RegexDeclined("PCRE2 refuses it, with error " + std::to_string(error));
  }

  // Called from many threads at once.
  bool matches(std::string_view subject, assay::RegexBudget& budget) const override {
    // The search cannot be stopped, so pay first for its worst case: every attempt reads to the end.
    budget.spend(subject.size() * subject.size() / 64);
    thread_local const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
        pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    thread_local std::array<int, 4096> workspace;
    const int result = pcre2_dfa_match(code_.get(), bytes(subject), subject.size(), 0, PCRE2_DFA_SHORTEST,
                                       data.get(), nullptr, workspace.data(), workspace.size());
    // A failure is not "no match". Giving up leaves the document undecided.
    if (result < PCRE2_ERROR_NOMATCH) assay::RegexBudget::give_up();
    return result >= 0;
  }

 private:
  static PCRE2_SPTR bytes(std::string_view text) {
    return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
  }

  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code_{nullptr, pcre2_code_free};
};

std::unique_ptr<assay::RegexMatcher> compile(const assay::RegexTree& pattern) {
  assay::RegexSyntax syntax;
  syntax.max_count = 65'535;
  return std::make_unique<Matcher>(assay::translate_regex(pattern, syntax));
}

}  // namespace

ASSAY_EXPORT_REGEX_BACKEND(assay::LibraryBackend("pcre2-dfa", compile))
