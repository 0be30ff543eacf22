// Hyperscan, or its fork Vectorscan: automata for long texts. It has no lookaround or backreferences, is slow
// to compile, and cannot be interrupted.
#include <hs.h>
#include <simdjson.h>

#include <climits>
#include <new>
#include <string>
#include <utility>

#include "backends/more/libraries.h"

namespace assay::backends {
namespace {

struct HyperscanFree {
  void operator()(hs_database_t* database) const { hs_free_database(database); }
  void operator()(hs_scratch_t* scratch) const { hs_free_scratch(scratch); }
  void operator()(hs_compile_error_t* error) const { hs_free_compile_error(error); }
};

class HyperscanMatcher : public RegexMatcher {
 public:
  explicit HyperscanMatcher(const std::string& text) {
    hs_database_t* database = nullptr;
    hs_compile_error_t* error = nullptr;
    const unsigned flags = HS_FLAG_UTF8 | HS_FLAG_ALLOWEMPTY | HS_FLAG_SINGLEMATCH;
    if (hs_compile(text.c_str(), flags, HS_MODE_BLOCK, nullptr, &database, &error) != HS_SUCCESS) {
      throw RegexDeclined(std::unique_ptr<hs_compile_error_t, HyperscanFree>(error)->message);
    }
    database_.reset(database);
  }

  bool matches(std::string_view subject, RegexBudget& /*budget*/) const override {
    // On anything but UTF-8 its behaviour is undefined.
    if (subject.size() > UINT_MAX || !simdjson::validate_utf8(subject)) RegexBudget::give_up();
    auto scratch = scratch_.take();
    if (!scratch) {
      hs_scratch_t* made = nullptr;
      if (hs_alloc_scratch(database_.get(), &made) != HS_SUCCESS) throw std::bad_alloc();
      scratch.reset(made);
    }
    const auto stop = [](unsigned, unsigned long long, unsigned long long, unsigned, void*) { return 1; };
    const hs_error_t result = hs_scan(database_.get(), subject.empty() ? "" : subject.data(),
                                      static_cast<unsigned>(subject.size()), 0, scratch.get(), stop, nullptr);
    scratch_.give_back(std::move(scratch));
    if (result != HS_SUCCESS && result != HS_SCAN_TERMINATED) RegexBudget::give_up();
    return result == HS_SCAN_TERMINATED;
  }

 private:
  std::unique_ptr<hs_database_t, HyperscanFree> database_;
  mutable Spare<hs_scratch_t, HyperscanFree> scratch_;
};

}  // namespace

std::unique_ptr<RegexMatcher> compile_hyperscan(const RegexTree& tree) {
  return std::make_unique<HyperscanMatcher>(translate_regex(tree, {.lookahead = false, .lookbehind = false}));
}

}  // namespace assay::backends
