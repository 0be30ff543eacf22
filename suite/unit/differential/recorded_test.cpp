// assay against ajv's recorded answers.
#include <unistd.h>

#include <fstream>
#include <sstream>

#include <gmock/gmock.h>

#include "differential/compare.h"
#include "differential/recording.h"
#include "differential/replay.h"
#include "driver/locations.h"
#include "paths.h"
#include "support/files.h"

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
  EXPECT_EQ(diff_command({{}, std::string(to_string(GetParam())), false}, report), 0) << report.str();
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
  const auto pinned = generate::Tree::parse(read_file(test::source_path("package.json"))).at("dependencies");
  std::size_t bytes = 0;
  std::size_t generated = 0;
  for (const Dialect dialect : recorded_dialects) {
    const std::string text = recording_text(dialect);
    const Recording recording = Recording::parse(text);
    EXPECT_TRUE(recording.to_json() == text) << "reading and writing changes " << to_string(dialect);
    const auto packages = generate::Tree::parse(recording.witness).at("configuration").at("packages");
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
  for (const char* text : {R"({"version":2,"witness":{},"sources":{},"keywords":[]})",
                           R"({"version":1,"witness":{},"sources":{"s":{"h":[false]}},"keywords":[]})",
                           R"({"version":1,"witness":{},"sources":{"s":{"h":[[0,0]]}},"keywords":[]})",
                           R"({"version":1,"witness":{},"sources":{"s":{"h":[tr)"}) {
    EXPECT_ANY_THROW(Recording::parse(text)) << text;
  }
}

TEST(Replay, FailsOnMissingStaleAndContradictingRecordings) {
  Recording recording = Recording::parse(recording_text(Dialect::draft4));
  recording.sources.at("own")["0000000000000000"] = {};
  Recording::Cases& generated = recording.sources.at("generated");
  generated.erase(generated.begin());
  for (Testimony& testimony : generated.begin()->second) testimony = {Verdict::crashed};

  const auto folder = std::filesystem::temp_directory_path() / ("assay-replay-" + std::to_string(getpid()));
  create_directories(folder);
  std::ofstream(folder / "draft4.json") << recording.to_json();
  std::ostringstream report;
  EXPECT_EQ(diff_command({folder, "4", false}, report), 1);
  EXPECT_EQ(diff_command({folder, "7", false}, report), 1);
  remove_all(folder);
  for (const char* text : {"1 own cases are stale", "1 generated cases are missing", "the other: crashed",
                           "cannot read", "matches nothing"}) {
    EXPECT_THAT(report.str(), HasSubstr(text));
  }
}

TEST(Divergences, EachExplainsItsOwnExampleAndIsDocumented) {
  const std::string manual = read_file(test::source_path("docs/differential.md"));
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
      {closed, "{}", {Verdict::refused}, Kind::verdicts_differ},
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
      {R"({"type": 1})", "1", {Verdict::valid}, Kind::no_verdict},
  };
  for (const auto& row : rows) {
    Case test_case;
    test_case.schema = row.schema;
    test_case.tests = {{"", row.data}};
    const Comparison comparison = compare(test_case, {&row.testimony, 1}, ajv_divergences())[0];
    EXPECT_EQ(comparison.kind, row.expected) << row.schema << ' ' << row.data << ": " << comparison.detail;
  }
}

}  // namespace
}  // namespace assay::suite
