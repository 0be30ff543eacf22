// The official suite and the project's own cases: one test for each dialect and group.
#include <gtest/gtest.h>

#include "driver/forms.h"
#include "driver/locations.h"
#include "driver/report.h"

namespace assay::suite {
namespace {

struct Selection {
  Dialect dialect;
  std::optional<Group> group;
  std::size_t tests = 0;  // in the pinned suite
};

// ctest names each test after this.
void PrintTo(const Selection& selection, std::ostream* out) {
  *out << folder_name(selection.dialect);
  if (selection.group) *out << '.' << to_string(*selection.group);
}

// The counts make sure that no test goes missing unnoticed.
std::vector<Selection> official_selections() {
  // By dialect, then required, optional, format, proposals, annotations and output.
  constexpr std::size_t counts[7][6] = {
      {435, 22, 100, 0, 7, 0},      // draft3
      {618, 100, 219, 0, 13, 0},    // draft4
      {839, 106, 325, 0, 16, 0},    // draft6
      {927, 118, 676, 0, 24, 0},    // draft7
      {1259, 158, 757, 0, 43, 4},   // draft2019-09
      {1299, 162, 764, 0, 55, 4},   // draft2020-12
      {1133, 287, 758, 38, 55, 3},  // v1
  };
  std::vector<Selection> selections;
  for (const Dialect dialect : all_dialects) {
    int group = 0;
    for (const std::size_t tests : counts[static_cast<int>(dialect)]) {
      if (tests != 0) selections.push_back({dialect, static_cast<Group>(group), tests});
      ++group;
    }
  }
  return selections;
}

std::vector<Selection> whole_dialects() {
  std::vector<Selection> selections;
  for (const Dialect dialect : all_dialects) selections.push_back({dialect, std::nullopt});
  return selections;
}

// Returns how many tests passed.
std::size_t expect_no_failure(Suite suite, const Selection& selection) {
  Conformance conformance{"the tests", std::move(suite.cases), {{"assay", {}}}};
  std::erase_if(conformance.cases, [&](const Case& test_case) {
    return test_case.dialect != selection.dialect || (selection.group && test_case.group != selection.group);
  });
  Run& run = conformance.runs.front();
  for (const Case& test_case : conformance.cases)
    run.results.push_back(run_case(test_case, options_for(test_case), for_each_form));
  EXPECT_EQ(run.total().failed, 0) << write_text(conformance);
  return run.total().passed;
}

class OfficialTests : public testing::TestWithParam<Selection> {};
class OwnCases : public testing::TestWithParam<Selection> {};

TEST_P(OfficialTests, Pass) {
  const std::optional<OfficialSuite> official = find_official_suite();
  const bool in_older_copy = GetParam().group == Group::required && GetParam().dialect != Dialect::v1;
  if (!official || (!official->pinned && !in_older_copy)) {
    GTEST_SKIP() << "needs the pinned official suite: run scripts/fetch-suite";
  }
  const std::size_t passed = expect_no_failure(official->load(), GetParam());
  if (official->pinned) {
    EXPECT_EQ(passed, GetParam().tests);
  } else {
    EXPECT_GT(passed, GetParam().tests * 3 / 4);
  }
}

TEST_P(OwnCases, Pass) { EXPECT_GT(expect_no_failure(load_suite(own_cases_folder()), GetParam()), 0); }

INSTANTIATE_TEST_SUITE_P(Conformance, OfficialTests, testing::ValuesIn(official_selections()));
INSTANTIATE_TEST_SUITE_P(Conformance, OwnCases, testing::ValuesIn(whole_dialects()));

}  // namespace
}  // namespace assay::suite
