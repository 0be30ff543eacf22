// Strings made from patterns, judged by the backend `ecma`, which the generator does not use.
#include <gmock/gmock.h>

#include <set>

#include "assay/json.h"
#include "authoring/pattern_strings.h"
#include "kit/files.h"
#include "paths.h"
#include "support/text.h"

namespace assay::authoring {
namespace {

// "auto" answers where backtracking reaches a limit.
bool ecma_matches(std::string_view pattern, std::string_view text) {
  Options options;
  options.regex = "ecma";
  options.limits.work = 10;
  return Regex(pattern, options).matches(text).value_or(Regex(pattern).matches(text).value());
}

struct WantedStrings {
  const char* pattern;
  Lengths lengths{};
};

TEST(PatternStrings, MatchesAndMissesHaveTheWantedLengths) {
  const WantedStrings cases[] = {
      {R"(^[a-z]+-\d{2}$)"},
      {R"(^[a-z]+-\d{2}$)", {40, 40}},
      {"^(?:ab|c{5,}|d)$", {7, 9}},
      {"^x-", {30, 31}},
      {R"(\.json$)", {12, 12}},
      {"^(?:[a-z]{1,3}\\.)+[a-z]{2}$", {0, 4}},
      {"^a{3000}$"},
      {R"(^\p{Script=Greek}{2,}$)", {3, 3}},
      {R"(^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[!@#]).{8,}$)"},
      {R"(^(?=.{6,9}$)[a-z]+$)"},
      {R"(^(?!tmp_|[a-m])[a-z_]+(?<!_)$)"},
      {R"((?<=\$)\d+\b)"},
      {R"(^(['"])(\w{4})\1=\2$)"},
      {"^(?:a?){100000000000000}$"},
  };
  for (const auto& [pattern, lengths] : cases) {
    const PatternStrings strings(pattern);
    Random random(1);
    for (int i = 0; i < 10; ++i) {
      for (const bool matches : {true, false}) {
        const auto text = matches ? strings.match(random, lengths) : strings.near_miss(random, lengths);
        ASSERT_TRUE(text) << pattern << ' ' << matches;
        EXPECT_EQ(ecma_matches(pattern, *text), matches) << pattern << ' ' << quote(*text);
        EXPECT_THAT(count_code_points(*text),
                    testing::AllOf(testing::Ge(lengths.min), testing::Le(lengths.max)))
            << pattern;
      }
    }
  }
}

TEST(PatternStrings, GivesNothingWhereThereIsNothing) {
  Random random(1);
  for (const char* pattern : {"[]", "a^", "(?=a)b", "^x{100000000000000}$"}) {
    EXPECT_FALSE(PatternStrings(pattern).match(random)) << pattern;
    EXPECT_TRUE(PatternStrings(pattern).near_miss(random)) << pattern;
  }
  EXPECT_FALSE(PatternStrings("^a{5}$").match(random, {0, 4}));
  EXPECT_FALSE(PatternStrings("a*").near_miss(random));
}

TEST(PatternStrings, MatchesVary) {
  const PatternStrings strings("^(?:red|green|blue)$");
  Random random(1);
  std::set<std::string> seen;
  for (int i = 0; i < 50; ++i) seen.insert(strings.match(random).value());
  EXPECT_THAT(seen, testing::ElementsAre("blue", "green", "red"));
}

TEST(PatternStrings, RealPatternsThatHaveAMatchOrAMissGetOne) {
  const auto file = test::shared_path("regex/patterns.jsonl");
  if (!exists(file)) GTEST_SKIP() << file << " is missing";
  Random random(1);
  for (const std::string& line : read_lines(file)) {
    const json::Document document(line);
    const std::string_view pattern = document.root().find("pattern")->string();
    const PatternStrings strings(pattern);
    for (const bool matches : {true, false}) {
      if (document.root().find(matches ? "match" : "miss")->size() == 0) continue;
      const auto text = matches ? strings.match(random) : strings.near_miss(random);
      EXPECT_TRUE(text && ecma_matches(pattern, *text) == matches) << pattern << ' ' << matches;
    }
  }
}

}  // namespace
}  // namespace assay::authoring
