// Strings too long to be data. The verdicts on ordinary ones are in suite/cases.
#include <gtest/gtest.h>

#include "format/formats.h"

namespace assay::format {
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
    EXPECT_EQ(find(row.format, Dialect::v1, Formats::assert)(text), row.valid) << row.format;
  }
}

TEST(Formats, JsonContentMayNestToAnyDepth) {
  const Check is_json = find_content_media_type("application/json", "");
  EXPECT_TRUE(is_json(std::string(100'000, '[') + std::string(100'000, ']')));
  EXPECT_FALSE(is_json(std::string(100'000, '[')));
}

TEST(Formats, AreCheckedOnlyInTheirModes) {
  EXPECT_EQ(find("date", Dialect::v1, Formats::annotate), nullptr);
  EXPECT_NE(find("date", Dialect::v1, Formats::ajv), nullptr);
  EXPECT_EQ(find("email", Dialect::v1, Formats::ajv), nullptr);
  EXPECT_EQ(find("int32", Dialect::v1, Formats::assert), nullptr);
}

}  // namespace
}  // namespace assay::format
