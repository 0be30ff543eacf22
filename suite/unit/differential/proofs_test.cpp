// `assay compat` and `assay generate` against generated schemas, and against the official suite's labels.
#include "differential/proofs.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <vector>

#include "authoring/compat.h"
#include "authoring/generator.h"
#include "cases/cases.h"
#include "differential/fuzz.h"
#include "driver/locations.h"
#include "kit/files.h"
#include "paths.h"

namespace assay::suite {
namespace {

// None without the pinned suite.
std::vector<Case> official_cases(Dialect dialect) {
  const std::optional<OfficialSuite> official = find_official_suite();
  if (!official || !official->pinned) return {};
  std::vector<Case> cases = official->load().cases;
  std::erase_if(cases,
                [&](const Case& one) { return one.group != Group::required || one.dialect != dialect; });
  return cases;
}

constexpr const char* needs_the_suite = "needs the pinned official suite: run scripts/fetch-suite";

TEST(Proofs, AreContradictedByNoGeneratedDocument) {
  std::ostringstream wrong;
  std::ostringstream summary;
  ProofsRequest request;
  request.pairs = 1'500;
  EXPECT_EQ(proofs_command(request, wrong, summary), 0) << wrong.str();
  EXPECT_THAT(summary.str(), testing::ContainsRegex(" [0-9]{3,} proved compatible, [0-9]{3,} refuted"));
}

TEST(Proofs, AreContradictedByNoTestOfTheOfficialSuite) {
  const std::vector<Case> cases = official_cases(Dialect::draft2020_12);
  if (cases.empty()) GTEST_SKIP() << needs_the_suite;
  std::vector<Schema> schemas;
  schemas.reserve(cases.size());
  for (const Case& one : cases) schemas.push_back(compile(one.schema, options_for(one)));
  std::size_t breaking = 0;
  std::size_t found = 0;
  for (std::size_t a = 0; a < cases.size(); ++a) {
    for (std::size_t b = 0; b < cases.size(); ++b) {
      const auto is_lost = [&](const suite::Test& test) {
        return test.valid == true && schemas[b].check(test.data) == Outcome::invalid;
      };
      if (cases[a].file != cases[b].file || std::ranges::none_of(cases[a].tests, is_lost)) continue;
      const authoring::Compatibility answer = authoring::CompatCheck(schemas[a], schemas[b]).finish();
      EXPECT_NE(to_string(answer.verdict), "compatible") << cases[a].schema << '\n' << cases[b].schema;
      ++breaking;
      found += answer.breaks.empty() ? 0 : 1;
    }
  }
  EXPECT_GE(found * 100, breaking * 98) << found << " of " << breaking;
  EXPECT_GT(breaking, 1'000U);
}

TEST(Generate, FindsADocumentWhereverTheOfficialSuiteHasOne) {
  for (const Dialect dialect : {Dialect::draft4, Dialect::draft2020_12}) {
    const std::vector<Case> cases = official_cases(dialect);
    if (cases.empty()) GTEST_SKIP() << needs_the_suite;
    for (const Case& one : cases) {
      if (std::ranges::none_of(one.tests, [](const suite::Test& test) { return test.valid == true; }))
        continue;
      EXPECT_TRUE(authoring::Generator(compile(one.schema, options_for(one))).valid()) << one.schema;
    }
  }
}

TEST(Fuzz, FindsWhatAValidatorGetsWrongOnAGivenSchema) {
  const std::filesystem::path file = std::filesystem::path(testing::TempDir()) / "fuzzed-schema.json";
  write_file(file, R"({"properties": {"a": {"items": {"maxLength": 70}}}})");
  FuzzRequest request;
  request.pairs = 500;
  request.schema = file;
  const std::string server = "'" + test::program_path("assay-suite").string() + "' bowtie";
  for (const bool is_faulty : {false, true}) {
    request.implementation = (is_faulty ? "sed -u s/maxLength/ignored/ | " : "") + server;
    std::ostringstream found;
    std::ostringstream summary;
    EXPECT_EQ(fuzz_command(request, found, summary), is_faulty ? 1 : 0) << summary.str();
    EXPECT_EQ(found.str().find(R"("maxLength":70)") != std::string::npos, is_faulty) << found.str();
  }
}

}  // namespace
}  // namespace assay::suite
