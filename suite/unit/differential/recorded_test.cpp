// assay against ajv's recorded answers.
#include <unistd.h>

#include <sstream>

#include <gmock/gmock.h>

#include "differential/compare.h"
#include "differential/recording.h"
#include "differential/replay.h"
#include "driver/locations.h"
#include "kit/files.h"
#include "paths.h"

namespace assay::suite {
namespace {

using testing::HasSubstr;
using Verdict = Testimony::Verdict;

constexpr Dialect recorded_dialects[] = {Dialect::draft4, Dialect::draft6, Dialect::draft7,
                                         Dialect::draft2019_09, Dialect::draft2020_12};

std::string recording_text(Dialect dialect) {
  return read_file(test::source_path("suite/recorded") / (folder_name(dialect) + ".json"));
}

class RecordedAnswers : public testing::TestWithParam<Dialect> {};

TEST_P(RecordedAnswers, LeaveNothingUnexplained) {
  std::ostringstream report;
  EXPECT_EQ(diff_command({{}, {std::string(to_string(GetParam()))}}, report), 0) << report.str();
}

INSTANTIATE_TEST_SUITE_P(Dialects, RecordedAnswers, testing::ValuesIn(recorded_dialects),
                         [](const auto& info) {
                           return folder_name(info.param).substr(0, folder_name(info.param).find('-'));
                         });

// The replay goes on without the official suite. This test shows when it does.
TEST(Recordings, CoverTheOfficialSuite) {
  const auto official = find_official_suite();
  if (!official || !official->pinned) GTEST_SKIP() << "the official suite's share of the replay is skipped";
  const Recording recording = Recording::parse(recording_text(Dialect::draft2020_12));
  for (const Case& test_case : load_suite(official->folder / "tests" / "draft2020-12").cases) {
    EXPECT_TRUE(recording.sources.at("official").contains(hash_of(test_case))) << test_case.description;
  }
}

TEST(Recordings, AreManySmallAndOfThePinnedAjv) {
  const auto pinned = authoring::Tree::parse(read_file(test::source_path("package.json"))).at("dependencies");
  std::size_t bytes = 0;
  std::size_t generated = 0;
  for (const Dialect dialect : recorded_dialects) {
    const std::string text = recording_text(dialect);
    const Recording recording = Recording::parse(text);
    EXPECT_TRUE(recording.to_json() == text) << "reading and writing changes " << to_string(dialect);
    const auto packages = authoring::Tree::parse(recording.witness).at("configuration").at("packages");
    for (const char* name : {"ajv", "ajv-draft-04", "ajv-formats"}) {
      EXPECT_EQ(packages.at(name).text, pinned.at(name).text) << name << ": run scripts/record-ajv";
    }
    bytes += text.size();
    for (const auto& [hash, answers] : recording.sources.at("generated")) generated += answers.size();
  }
  EXPECT_GE(generated, 50'000U);
  EXPECT_LT(bytes, 2'000'000U);
}

TEST(Recordings, OfAnotherVersionOrDamagedAreRefused) {
  for (const char* text : {R"({"version":3,"witness":{},"sources":{},"keywords":[]})",
                           R"({"version":1,"witness":{},"sources":{"s":{"h":[false]}},"keywords":[]})",
                           R"({"version":1,"witness":{},"sources":{"s":{"h":[[0,0]]}},"keywords":[]})",
                           R"({"version":1,"witness":{},"sources":{"s":{"h":[tr)"}) {
    EXPECT_ANY_THROW(Recording::parse(text)) << text;
  }
}

class RecordingFolder : public testing::Test {
 protected:
  RecordingFolder() { create_directories(folder); }
  ~RecordingFolder() override { remove_all(folder); }

  std::string diff(const char* dialect, int expected_status) const {
    std::ostringstream report;
    EXPECT_EQ(diff_command({folder, {dialect}}, report), expected_status) << report.str();
    return report.str();
  }

  const std::filesystem::path folder = testing::TempDir() + "assay-replay-" + std::to_string(getpid());
  const std::string version_1 = read_file(test::source_path("suite/unit/differential/version-1/draft4.json"));
};

TEST_F(RecordingFolder, OfTheFirstReleaseReplaysWhole) {
  write_file(folder / "draft4.json", version_1);
  EXPECT_THAT(diff("4", 0), testing::ContainsRegex("generated +5000 "));
}

TEST_F(RecordingFolder, ReplaysCasesThatOnlyItHolds) {
  Case only_here;
  only_here.dialect = Dialect::draft4;
  only_here.schema = R"({"$ref":"urn:a"})";
  only_here.registry = std::make_shared<Registry>(Registry{{"urn:a", "{\n\"maximum\": 1}"}});
  only_here.tests = {{"", "1"}, {"", R"("\n")"}, {"", "2"}};
  Recording recording = Recording::parse(version_1);
  recording.version = 2;
  recording.sources["generated"] = {
      {hash_of(only_here), {{Verdict::valid}, {Verdict::valid}, {Verdict::invalid}}}};
  write_file(folder / "draft4.json", recording.to_json());
  EXPECT_THAT(diff("4", 1), HasSubstr("cannot read"));
  write_case_file(folder / "draft4.cases.bz2", {&only_here, 1});
  EXPECT_THAT(diff("4", 0), testing::ContainsRegex("generated +3 +3 "));
  resize_file(folder / "draft4.cases.bz2", 40);
  EXPECT_THAT(diff("4", 1), HasSubstr("not a whole bzip2 file"));
}

TEST_F(RecordingFolder, TakesAnyImplementationAndItsKnownFailures) {
  const std::string server = "'" + test::program_path("assay-suite").string() + "' bowtie";
  std::ostringstream out;
  EXPECT_THROW(record_command({}, server, out), std::invalid_argument);
  ReplayRequest request{folder / "new", {"3"}};
  record_command(request, server + R"( | sed -u '/"seq":1[0-9],/s/"valid":false/"valid":true/')", out);
  request.dialects = {};
  EXPECT_EQ(diff_command(request, out), 1);
  request.known_failures.write = folder / "known.txt";
  EXPECT_EQ(diff_command(request, out), 0);
  request.known_failures = {.read = folder / "known.txt", .write = ""};
  EXPECT_EQ(diff_command(request, out), 0);
  EXPECT_THAT(out.str(), HasSubstr("recorded from assay"));
}

TEST_F(RecordingFolder, FailsIfMissingIncompleteOrContradicting) {
  Recording recording = Recording::parse(version_1);
  recording.sources.at("own")["0000000000000000"] = {};
  for (Testimony& testimony : recording.sources.at("generated").begin()->second)
    testimony = {Verdict::crashed};
  write_file(folder / "draft4.json", recording.to_json());
  EXPECT_THAT(diff("4", 1),
              testing::AllOf(HasSubstr("1 own cases cannot be found"), HasSubstr("the other: crashed")));
  EXPECT_THAT(diff("7", 1), HasSubstr("cannot read"));
  recording.sources = {{"own", {}}};
  write_file(folder / "draft4.json", recording.to_json());
  EXPECT_THAT(diff("4", 1), HasSubstr("integer-spelling matches nothing"));
}

// Version 1 names its cases by hash and stores none, so these files are all that is left of them.
TEST(Recordings, TheReleasedCasesAreUnchanged) {
  Case digest;
  std::size_t generated = 0;
  for (const Dialect dialect : recorded_dialects) {
    const auto path = test::source_path("suite/recorded/released") / (folder_name(dialect) + ".cases.bz2");
    for (const Case& each : read_case_file(path)) {
      digest.schema += hash_of(each);
      if (each.file == "generated") generated += each.tests.size();
    }
  }
  EXPECT_EQ(generated, 50'000U);
  EXPECT_EQ(hash_of(digest), "1726a45e7e07e9d9");
}

TEST(Divergences, EachExplainsItsOwnExampleAndIsDocumented) {
  const std::string manual = read_file(test::source_path("docs/suite-reference.md"));
  for (const Divergence& divergence : ajv_divergences()) {
    const Case example = example_of(divergence);
    const Recording recording = Recording::parse(recording_text(example.dialect));
    const auto& answers = recording.sources.at("examples").at(hash_of(example));
    EXPECT_EQ(compare(example, answers, ajv_divergences())[0].detail, divergence.name);
    for (const std::string_view text : {divergence.name, divergence.schema, divergence.section}) {
      EXPECT_NE(manual.find(text), std::string::npos) << "the manual lacks " << text;
    }
  }
}

TEST(Divergences, OptionalBehaviourIsNotBlamedAndIsDocumented) {
  const std::string manual = read_file(test::source_path("docs/suite-reference.md"));
  for (const Divergence& optional : divergences_of("another 1.0")) {
    Testimony opposite{optional.valid ? Verdict::invalid : Verdict::valid};
    for (const char* refusal : {"lenient-patterns", "id-in-unknown-keyword", "loose-enum"}) {
      if (optional.name == refusal) opposite.verdict = Verdict::refused;
    }
    EXPECT_EQ(compare(example_of(optional), {&opposite, 1}, divergences_of("another 1.0"))[0].detail,
              optional.name);
    EXPECT_NE(manual.find(optional.name), std::string::npos) << optional.name;
  }
}

TEST(Comparison, SortsOutWhatTheOtherValidatorSays) {
  using Kind = Comparison::Kind;
  const char* closed = R"({"properties": {"a": {"type": "string"}}, "additionalProperties": false})";
  const struct {
    const char* schema;
    const char* data;
    Testimony testimony;
    Kind expected;
  } rows[] = {
      {closed, "{}", {Verdict::valid}, Kind::agreement},
      {closed, "{}", {Verdict::invalid}, Kind::verdicts_differ},
      {closed, "{}", {Verdict::refused}, Kind::no_answer},
      {closed, "{}", {Verdict::skipped}, Kind::skipped},
      {closed, R"({"a":1,"b":1})", {Verdict::invalid}, Kind::agreement},
      {closed,
       R"({"a":1,"b":1})",
       {Verdict::invalid, {{0, "additionalProperties"}, {1, "type"}}},
       Kind::agreement},
      {closed, R"({"a":1,"b":1})", {Verdict::invalid, {{1, "type"}}}, Kind::errors_differ},
      {closed, R"({"a":1})", {Verdict::invalid, {{0, "type"}}}, Kind::errors_differ},
      {closed, R"({"a":1})", {Verdict::invalid, {{1, "type"}, {1, "enum"}}}, Kind::errors_differ},
      {closed, R"({"a":1})", {Verdict::invalid, {{2, "type"}}}, Kind::errors_differ},
      // A divergence covers no more than its cause.
      {R"({"multipleOf": 0.01})", "19.99", {Verdict::invalid}, Kind::known_divergence},
      {R"({"multipleOf": 2})", "4", {Verdict::invalid}, Kind::verdicts_differ},
      {R"({"properties": {"a": {"multipleOf": 0.01}}})", "19.99", {Verdict::invalid}, Kind::verdicts_differ},
      {R"({"allOf": [{"properties": {"a": {}}}], "unevaluatedProperties": false})",
       R"({"a":1})",
       {Verdict::invalid},
       Kind::verdicts_differ},
      {R"({"$dynamicAnchor": "a", "type": "array", "items": {"$dynamicRef": "#a"}})",
       "[1]",
       {Verdict::valid},
       Kind::verdicts_differ},
      {R"({"format": "uri"})", R"("a:")", {Verdict::invalid}, Kind::known_divergence},
      {R"({"format": "uri"})", R"("https://example.com/")", {Verdict::invalid}, Kind::verdicts_differ},
      {R"({"format": "date-time"})", R"("yesterday")", {Verdict::valid}, Kind::verdicts_differ},
      {R"({"format": "iri"})", R"("https://example.com/")", {Verdict::invalid}, Kind::verdicts_differ},
      {R"({"type": 1})", "1", {Verdict::refused}, Kind::agreement},
      {R"({"type": 1})", "1", {Verdict::valid}, Kind::no_verdict},
  };
  for (const auto& row : rows) {
    Case test_case;
    test_case.schema = row.schema;
    test_case.formats = Formats::assert;
    test_case.tests = {{"", row.data}};
    const Comparison comparison = compare(test_case, {&row.testimony, 1}, ajv_divergences())[0];
    EXPECT_EQ(comparison.kind, row.expected) << row.schema << ' ' << row.data << ": " << comparison.detail;
  }
}

}  // namespace
}  // namespace assay::suite
