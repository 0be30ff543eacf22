// Strings too long to be data. The verdicts on ordinary ones are in suite/cases.
#include <gtest/gtest.h>

#include "format_checks.h"

namespace assay::test {
namespace {

struct LongText {
  std::string_view format;
  std::string_view start;
  std::string_view repeated;
  std::string_view end;
  bool valid;
};

// A check that recursed or backtracked on these would not come back.
constexpr LongText long_texts[] = {
    {"date-time", "2024-01-01T00:00:59.", "9", "Z", true},
    {"duration", "P", "1", "D", true},
    {"email", "", "a.", "a@b", true},
    {"email", "a@", "b-", "", false},
    {"hostname", "", "a.", "a", false},
    {"idn-email", "a@", "ü", "", false},
    {"idn-hostname", "", "ü\u3002", "a", false},
    {"ipv6", "", "1:", ":1", false},
    {"iri", "a://", "é:", "@h", true},
    {"json-pointer", "/", "~0", "", true},
    {"uri", "a://", "%41", " ", false},
    {"uri-reference", "", "a", "/:", true},
    {"uri-template", "", "{a,b}", "{", false},
};

TEST(Formats, TakeLongTextInOnePass) {
  for (const LongText& row : long_texts) {
    std::string text(row.start);
    for (int i = 0; i < 1'000'000; ++i) text += row.repeated;
    text += row.end;
    EXPECT_EQ(FormatChecker(row.format)(text), row.valid) << row.format;
  }
}

TEST(Formats, JsonContentMayNestToAnyDepth) {
  Options options;
  options.dialect = "7";
  options.formats = Formats::assert;
  Validator validator(compile(R"({"contentMediaType": "application/json"})", options));
  EXPECT_EQ(validator.check(quote(std::string(100'000, '[') + std::string(100'000, ']'))), Outcome::valid);
  EXPECT_EQ(validator.check(quote(std::string(100'000, '['))), Outcome::invalid);
}

TEST(Formats, AreCheckedOnlyInTheirModes) {
  EXPECT_TRUE(FormatChecker("date", Dialect::v1, Formats::annotate)("no date"));
  EXPECT_FALSE(FormatChecker("date", Dialect::v1, Formats::ajv)("no date"));
  EXPECT_TRUE(FormatChecker("int32", Dialect::draft7, Formats::assert)("no number"));
}

}  // namespace
}  // namespace assay::test
