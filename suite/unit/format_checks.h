// Checks strings against one format.
#pragma once

#include <string_view>

#include <assay/assay.h>
#include <assay/json.h>

namespace assay::test {

class FormatChecker {
 public:
  explicit FormatChecker(std::string_view format, Dialect dialect = Dialect::v1,
                         Formats formats = Formats::assert)
      : validator_(compile(R"({"format":)" + quote(format) + '}', options(dialect, formats))) {}

  bool operator()(std::string_view text) { return validator_.check(quote(text)) == Outcome::valid; }
  Validator& validator() { return validator_; }

 private:
  static Options options(Dialect dialect, Formats formats) {
    Options chosen;
    chosen.dialect = to_string(dialect);
    chosen.formats = formats;
    return chosen;
  }

  Validator validator_;
};

}  // namespace assay::test
