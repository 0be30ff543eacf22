// Boost.Regex, over code points: backtracking, without lookbehind of varying length. It throws when its own
// count of states or its memory runs out.
#include <boost/regex.hpp>
#include <stdexcept>
#include <string>

#include "backends/backends.h"
#include "backends/more/libraries.h"

namespace assay::backends {
namespace {

class BoostMatcher : public RegexMatcher {
 public:
  explicit BoostMatcher(const std::string& text) try : regex_(widen(text)) {
  } catch (const boost::regex_error& error) {
    const std::string message = error.what();
    throw RegexDeclined(message.substr(0, message.find("  The error occurred")));
  }

  bool matches(std::string_view subject, RegexBudget& /*budget*/) const override {
    try {
      return boost::regex_search(widen(subject), regex_);
    } catch (const std::runtime_error&) {
      RegexBudget::give_up();
    }
  }

 private:
  boost::wregex regex_;
};

}  // namespace

std::unique_ptr<RegexMatcher> compile_boost(const RegexTree& tree) {
  const std::string text = translate_regex(tree, {.ascii_word_boundary = false});
  decline_counted_assertions(tree);
  // After a leading repeat fails, 1.74 skips what it read, and so misses .{2,4}$ in five characters.
  return std::make_unique<BoostMatcher>(text.starts_with("\\A") ? text
                                                                : std::string("(?:|(?!))").append(text));
}

}  // namespace assay::backends
