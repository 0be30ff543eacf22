// The generator, and the plan against the plain walk on what it makes.
#include <unistd.h>

#include <set>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "assay/assay.h"
#include "assay/json.h"
#include "authoring/shrink.h"
#include "differential/compare.h"
#include "differential/findings.h"
#include "differential/fuzz.h"
#include "generate/generate.h"
#include "kit/plan_text.h"
#include "paths.h"

namespace assay::suite {
namespace {

using authoring::Pair;
using authoring::Reach;
using authoring::Tree;
using testing::HasSubstr;

void expect_agreement(const Case& test_case, Counts& counts) {
  const std::vector<Comparison> comparisons = compare(test_case);
  for (std::size_t i = 0; i < comparisons.size(); ++i) {
    counts.add(comparisons[i]);
    ASSERT_FALSE(comparisons[i].unexplained())
        << test_case.file << ", " << test_case.description << ": " << comparisons[i].detail
        << "\nschema: " << test_case.schema.substr(0, 4'000) << "\ndata: " << test_case.tests[i].data;
  }
}

class GeneratedCases : public testing::TestWithParam<Dialect> {};

TEST_P(GeneratedCases, GetOneVerdictFromBothWalksAndAreAboutHalfValid) {
  const std::uint64_t first = 1'000'000;  // past the seeds that are recorded
  const std::uint64_t schemas = GetParam() == Dialect::draft2020_12 ? 3'000 : 600;
  Counts counts;
  for (std::uint64_t seed = first; seed < first + schemas; ++seed) {
    ASSERT_NO_FATAL_FAILURE(
        expect_agreement(generated_case(seed, GetParam(), Reach::everything, 25), counts));
  }
  EXPECT_GE(counts.valid * 100, counts.pairs * 30);
  EXPECT_LE(counts.valid * 100, counts.pairs * 70);
  EXPECT_LE(counts.without_plan * 100, counts.pairs);
}

TEST(Counts, TellThePairsOfASchemaWithoutAPlan) {
  Case test_case;
  test_case.schema = R"({"anyOf": [{"type": "null"}, {"type": "string", "not": {"$ref": "#"}}]})";
  test_case.tests = {{"", "null"}};
  Counts counts;
  counts.add(compare(test_case)[0]);
  EXPECT_EQ(counts.without_plan, 1U);
}

INSTANTIATE_TEST_SUITE_P(Dialects, GeneratedCases, testing::ValuesIn(all_dialects), [](const auto& info) {
  return folder_name(info.param).substr(0, folder_name(info.param).find('-'));
});

TEST(Generator, UsesEveryKeywordThatAssertsOrApplies) {
  std::set<std::string> seen;
  for (const Dialect dialect : all_dialects) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      Tree schema = generate(seed, dialect, Reach::portable, 0).schema;
      for (const Tree* node : schema.nodes()) seen.insert(node->names.begin(), node->names.end());
    }
  }
  std::istringstream keywords(
      "$ref $id id $anchor $dynamicRef $dynamicAnchor $recursiveRef $recursiveAnchor allOf anyOf oneOf not "
      "if "
      "then else dependentSchemas dependentRequired dependencies propertyDependencies prefixItems items "
      "additionalItems contains minContains maxContains properties patternProperties additionalProperties "
      "propertyNames unevaluatedItems unevaluatedProperties type const enum multipleOf minimum maximum "
      "exclusiveMinimum exclusiveMaximum minLength maxLength pattern format minItems maxItems uniqueItems "
      "minProperties maxProperties required extends disallow divisibleBy");
  for (std::string keyword; keywords >> keyword;) EXPECT_TRUE(seen.contains(keyword)) << keyword;
}

TEST(Generator, ReachesEveryShapeOfRule) {
  std::string plans;
  for (std::uint64_t seed = 0; seed < 1'000; ++seed) {
    const Case test_case = generated_case(seed, Dialect::v1, Reach::everything, 0);
    plans += plan::describe(compile(test_case.schema, options_for(test_case)));
  }
  for (const std::string_view shape : plan::shape_names)
    EXPECT_NE(plans.find(" " + std::string(shape) + "\n"), std::string::npos) << shape;
}

TEST(Generator, MakesSchemasThatAreValidAgainstTheirMetaSchema) {
  for (const Dialect dialect : all_dialects) {
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
      const Case made = generated_case(seed, dialect, seed % 2 == 0 ? Reach::portable : Reach::everything, 0);
      ASSERT_TRUE(satisfies_meta_schema(made)) << to_string(dialect) << ' ' << made.schema;
    }
  }
}

TEST(Generator, KeepsRepeatedNamesAndLongNumbersOutOfPortableCases) {
  const auto is_long = [](const Tree& node) { return node.type == Type::number && node.text.size() > 17; };
  for (const Reach reach : {Reach::portable, Reach::everything}) {
    bool repeats = false;
    bool long_numbers = false;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
      for (const Tree& document : generate(seed, Dialect::draft2020_12, reach, 10).documents) {
        repeats = repeats || json::repeats_a_name(json::Document(document.to_json()).root());
        long_numbers = long_numbers || document.any(is_long);
      }
    }
    EXPECT_EQ(repeats, reach == Reach::everything);
    EXPECT_EQ(long_numbers, reach == Reach::everything);
  }
}

TEST(MutatedRealDocuments, GetOneVerdictFromBothWalks) {
  const auto folder = test::shared_path("corpus");
  if (!exists(folder)) GTEST_SKIP() << "needs " << folder;
  Counts counts;
  for (const Corpus& corpus : Corpus::load(folder)) {
    ASSERT_NO_FATAL_FAILURE(expect_agreement(corpus.mutated_case(1, Reach::everything, 500), counts));
  }
  EXPECT_GE(counts.valid * 100, counts.pairs * 20);
  EXPECT_LE(counts.valid * 100, counts.pairs * 80);
}

TEST(Shrink, KeepsOnlyWhatTheFaultNeeds) {
  const Pair large = {
      Tree::parse(
          R"({"type": "object", "properties": {"a": {"allOf": [{}, {"minimum": 1, "maximum": 2}]}}})"),
      Tree::parse(R"({"b": [1, 2], "a": 3})")};
  const Pair small = shrink(large, [](const Pair& pair) {
    Case test_case;
    test_case.schema = pair.schema.to_json();
    test_case.tests = {{"", pair.document.to_json()}};
    return compare(test_case)[0].outcome == Outcome::invalid &&
           test_case.schema.find("maximum") != std::string::npos;
  });
  EXPECT_EQ(small.schema.to_json(), R"({"maximum":2})");
  EXPECT_EQ(small.document.to_json(), "3");
}

struct Fuzzed {
  int status;
  std::string cases;
  std::string summary;
};

// Against assay's own Bowtie server, with its replies and its requests passed through filters.
Fuzzed fuzz_against(const std::string& replies, const std::string& requests = "cat",
                    FuzzRequest request = {}) {
  if (request.pairs == 0) request.pairs = 500;
  if (request.dialects.empty()) request.dialects = {"2020-12"};
  request.implementation =
      fmt::format("{} | '{}' bowtie | {}", requests, test::program_path("assay-suite").string(), replies);
  std::ostringstream out;
  std::ostringstream err;
  const int status = fuzz_command(request, out, err);
  return {status, out.str(), err.str()};
}

TEST(Fuzz, FindsNothingAgainstAValidatorThatIsRight) {
  const Fuzzed fuzzed = fuzz_against("cat");
  EXPECT_EQ(fuzzed.status, 0);
  EXPECT_EQ(fuzzed.cases, "[]\n");
  EXPECT_THAT(fuzzed.summary, HasSubstr("500 agree"));
}

TEST(Fuzz, WritesAMinimalCaseAgainstAValidatorThatAcceptsEverything) {
  const Fuzzed fuzzed = fuzz_against(R"(sed -u 's/"valid":false/"valid":true/g')");
  EXPECT_EQ(fuzzed.status, 1);
  const Tree found = Tree::parse(fuzzed.cases).children.at(0);
  const Tree& test = found.at("tests").children.at(0);
  EXPECT_TRUE(test.at("valid").is_false());
  EXPECT_LE(found.at("schema").to_json().size(), 120U) << fuzzed.cases;
  Validator validator(compile(found.at("schema").to_json()));
  EXPECT_EQ(validator.check(test.at("data").to_json()), Outcome::invalid);
}

// A validator that does not know the keyword.
std::string ignoring(std::string_view keyword) {
  return fmt::format(R"(sed -u 's/"{0}":/"no-{0}":/g')", keyword);
}

TEST(Fuzz, GroupsByCauseAndIsGreenUntilANewCauseShows) {
  const std::filesystem::path list = testing::TempDir() + fmt::format("assay-known-{}", getpid());
  FuzzRequest request;
  request.pairs = 1'000;
  request.known_failures.write = list;
  const Fuzzed first = fuzz_against("cat", ignoring("required"), request);
  EXPECT_EQ(first.status, 0);
  EXPECT_EQ(Tree::parse(first.cases).children.size(), 1U) << first.cases;
  EXPECT_THAT(first.summary, testing::ContainsRegex("[2-9]  wrong verdict: required\n"));

  request.known_failures = {.read = list, .write = ""};
  request.seed = 2;
  request.findings = 1;
  EXPECT_EQ(fuzz_against("cat", ignoring("required"), request).status, 0);
  EXPECT_EQ(fuzz_against("cat", ignoring("type"), request).status, 1);
  EXPECT_THAT(fuzz_against("cat", "cat", request).summary, HasSubstr("required (it may be mended)"));
  remove(list);
}

TEST(Fuzz, BlamesAMissedTargetOnTheReferenceAlone) {
  FuzzRequest request;
  request.pairs = 2'500;
  const Fuzzed fuzzed = fuzz_against("cat", R"(sed -u 's/"$dynamicRef":/"$ref":/g')", request);
  EXPECT_EQ(Tree::parse(fuzzed.cases).children.size(), 1U) << fuzzed.summary;
  EXPECT_THAT(fuzzed.summary, testing::ContainsRegex("[2-9]  wrong verdict: .*dynamicRef"));
}

TEST(Fuzz, LeavesExcludedKeywordsOut) {
  FuzzRequest request;
  request.excluded_keywords = {"required", "requried"};
  const Fuzzed fuzzed = fuzz_against("cat", ignoring("required"), request);
  EXPECT_EQ(fuzzed.status, 0) << fuzzed.cases;
  EXPECT_THAT(fuzzed.summary, HasSubstr("no schema had the excluded keyword requried"));
}

TEST(Fuzz, KeepsTheOtherValidatorsErrorText) {
  const Fuzzed fuzzed = fuzz_against("cat", R"(sed -u 's/"required":/"required":1,"was":/')");
  EXPECT_THAT(fuzzed.cases, testing::ContainsRegex("the other: refused: .*required"));
  EXPECT_EQ(Tree::parse(fuzzed.cases).children.size(), 1U) << fuzzed.cases;
}

TEST(Fuzz, DoesNotReportWhatDoesNotHappenAgainAlone) {
  // A new copy of the program answers its first case rightly.
  const Fuzzed fuzzed = fuzz_against(R"(sed -u '1,3!s/"valid":false/"valid":true/g')");
  EXPECT_EQ(fuzzed.cases, "[]\n");
  EXPECT_THAT(fuzzed.summary, HasSubstr("did not happen again alone"));
}

TEST(Testimony, BlamesTheOneDocumentThatBreaksAProgram) {
  BowtieClient client("sed -un '/fatal/q;p' | '" + test::program_path("assay-suite").string() + "' bowtie");
  Case test_case;
  test_case.schema = "{}";
  test_case.tests = {{"", "1"}, {"", R"("fatal")"}, {"", "2"}};
  std::vector<std::string_view> verdicts;
  for (const Testimony& testimony : hear(client, test_case)) verdicts.push_back(to_string(testimony.verdict));
  EXPECT_THAT(verdicts, testing::ElementsAre("valid", "crashed", "skipped"));
}

}  // namespace
}  // namespace assay::suite
