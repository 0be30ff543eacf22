#include "authoring/compat.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "authoring/tree.h"
#include "kit/files.h"
#include "paths.h"

namespace assay::authoring {
namespace {

std::vector<Tree> compat_cases(std::string_view group) {
  return Tree::parse(read_file(test::source_path("suite/unit/authoring/compat.json"))).at(group).children;
}

// Also holds each witness to both schemas.
Compatibility checked_answer(const std::string& before, const std::string& after,
                             const CompatOptions& options = {}) {
  const Schema old_schema = compile(before);
  const Schema new_schema = compile(after);
  Compatibility answer = CompatCheck(old_schema, new_schema, options).finish();
  for (const Break& found : answer.breaks) {
    EXPECT_EQ(old_schema.check(found.witness), Outcome::valid) << found.witness;
    EXPECT_EQ(new_schema.check(found.witness), Outcome::invalid) << found.witness;
  }
  return answer;
}

std::string_view outcome_of(const Tree& before, const Tree& after, const CompatOptions& options = {}) {
  const Compatibility answer = checked_answer(before.to_json(), after.to_json(), options);
  return !answer.breaks.empty() && answer.breaks[0].is_new_property ? "new-property"
                                                                    : to_string(answer.verdict);
}

TEST(Compat, ProvesAWiderSchemaAndRefutesANarrowerOne) {
  for (const Tree& one : compat_cases("wider")) {
    SCOPED_TRACE(one.at("name").text);
    EXPECT_EQ(outcome_of(one.at("old"), one.at("new")), "compatible");
    EXPECT_THAT(outcome_of(one.at("new"), one.at("old")), testing::AnyOf("breaking", "new-property"));
  }
}

TEST(Compat, ProvesEqualSchemasBothWays) {
  for (const Tree& one : compat_cases("equal")) {
    SCOPED_TRACE(one.at("name").text);
    EXPECT_EQ(outcome_of(one.at("old"), one.at("new")), "compatible");
    EXPECT_EQ(outcome_of(one.at("new"), one.at("old")), "compatible");
  }
}

TEST(Compat, TellsCausesAndPlacesApart) {
  for (const Tree& one : compat_cases("other")) {
    SCOPED_TRACE(one.at("name").text);
    EXPECT_EQ(outcome_of(one.at("old"), one.at("new")), one.at("outcome").text);
    EXPECT_EQ(outcome_of(one.at("old"), one.at("new"), {.allow_new_properties = true}),
              one.at(one.has("allowingNewProperties") ? "allowingNewProperties" : "outcome").text);
    if (!one.has("places")) continue;
    const Compatibility answer = checked_answer(one.at("old").to_json(), one.at("new").to_json());
    std::vector<std::string> places;
    for (const Break& found : answer.breaks) places.push_back(found.place.pointer);
    for (const SchemaPlace& place : answer.unsettled) places.push_back(place.pointer);
    std::ranges::sort(places);
    EXPECT_EQ(Tree::strings(places).to_json(), one.at("places").to_json());
  }
}

TEST(Compat, ProvesAChangeThatEveryBranchOfAWideUnionShares) {
  std::string branches;
  for (int tag = 0; tag < 200; ++tag)
    branches += fmt::format(
        R"({}{{"required": ["t"], "properties": {{"t": {{"const": {}}}, "x": {{"$ref": "#/$defs/x"}}}}}})",
        tag > 0 ? "," : "", tag);
  const auto with_type = [&](const char* type) {
    return fmt::format(R"({{"type": "object", "oneOf": [{}], "$defs": {{"x": {{"type": "{}"}}}}}})", branches,
                       type);
  };
  EXPECT_EQ(checked_answer(with_type("integer"), with_type("number")).verdict,
            Compatibility::Verdict::compatible);
}

TEST(Compat, ProvesNothingOfACustomKeyword) {
  Options options;
  options.custom_keywords["odd"] = [](Value) {
    return [](Value value) { return value.to_json() != "123456789"; };
  };
  EXPECT_EQ(CompatCheck(compile("{}"), compile(R"({"odd": true})", options)).finish().verdict,
            Compatibility::Verdict::unknown);
}

TEST(Compat, ShrinksASampleToItsCause) {
  Tree sample = Tree::array();
  for (std::size_t i = 0; i < 2'000; ++i)
    sample.children.push_back(Tree::object({{"a", Tree::count(i)}, {"b", Tree()}}));
  CompatCheck check(compile(R"({"type": "array"})"),
                    compile(R"({"items": {"properties": {"a": {"not": {"const": 777}}}}})"));
  EXPECT_EQ(check.try_sample("1"), Outcome::invalid);
  EXPECT_EQ(check.try_sample(sample.to_json()), Outcome::valid);
  const Compatibility answer = check.finish();
  ASSERT_EQ(answer.breaks.size(), 1U);
  EXPECT_EQ(answer.breaks[0].witness, R"([{"a":777}])");
}

// No object can put 13 pigeons into 12 holes, but neither a proof by cases nor a search gets to the end of
// that.
TEST(Compat, StopsAtItsBudget) {
  std::string parts;
  for (int pigeon = 0; pigeon <= 12; ++pigeon) {
    std::string holes;
    for (int hole = 0; hole < 12; ++hole)
      holes += fmt::format(R"({}{{"required": ["{}"], "properties": {{"{}": {{"const": {}}}}}}})",
                           hole > 0 ? "," : "", hole, hole, pigeon);
    parts += fmt::format(R"({}{{"anyOf": [{}]}})", pigeon > 0 ? "," : "", holes);
  }
  Options options;
  options.limits.work = 50;
  const Schema pigeons = compile(fmt::format(R"({{"type": "object", "allOf": [{}]}})", parts), options);
  const Compatibility answer = CompatCheck(pigeons, compile("false")).finish();
  EXPECT_EQ(answer.verdict, Compatibility::Verdict::unknown);
  EXPECT_EQ(answer.limit, "work");
}

}  // namespace
}  // namespace assay::authoring
