// Which errors a document gets, and how they read.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <stdexcept>
#include <string>

#include "assay/assay.h"
#include "assay/json.h"
#include "kit/files.h"
#include "paths.h"

namespace assay {
namespace {

using testing::HasSubstr;

// A case lists only the fields that it cares about.
void expect_error(const Error& error, Value expected) {
  const std::map<std::string_view, std::string> fields{
      {"instanceLocation", error.instanceLocation},
      {"keywordLocation", error.keywordLocation},
      {"absoluteKeywordLocation", error.absoluteKeywordLocation},
      {"keyword", error.keyword},
      {"code", error.code},
      {"message", error.message}};
  for (const Member& field : expected.members()) EXPECT_EQ(fields.at(field.name), field.value.string());
}

std::string list_errors(const Report& report) {
  std::string text;
  for (const Error& error : report.errors) text += error.instanceLocation + ": " + error.message + "\n";
  return text;
}

TEST(Errors, Cases) {
  const json::Document cases{read_file(test::source_path("suite/unit/report/errors.json"))};
  ASSERT_GT(cases.root().size(), 0U);
  for (const Value& row : cases.root().items()) {
    SCOPED_TRACE(row.find("description")->string());
    Validator validator{compile(row.find("schema")->to_json())};
    const Report report =
        validator.explain(row.find("data")->to_json(), {.all_errors = row.find("all_errors").has_value()});
    EXPECT_EQ(report.outcome, Outcome::invalid);
    EXPECT_FALSE(report.truncated);
    const Value errors = *row.find("errors");
    EXPECT_EQ(report.errors.size(), errors.size()) << list_errors(report);
    if (report.errors.size() != errors.size()) continue;
    std::size_t index = 0;
    for (const Value& expected : errors.items()) expect_error(report.errors[index++], expected);
  }
}

TEST(Errors, AreTruncatedOnlyPastTheLimit) {
  Options options;
  options.limits.errors = 2;
  Validator validator{compile(R"({"items": {"type": "string"}})", options)};
  EXPECT_FALSE(validator.explain(std::string{"[1, 2]"}).truncated);
  const Report report = validator.explain(std::string{"[1, 2, 3]"});
  EXPECT_EQ(report.errors.size(), 2U);
  EXPECT_TRUE(report.truncated);
}

TEST(Errors, NameTheReadingWhereATagRepeatsAName) {
  const Schema schema =
      compile(R"({"anyOf": [{"properties": {"v": {"const": {"a": 1}}}}, {"required": ["z"]}]})");
  const Report report = schema.explain(R"({"v": {"a": 2, "a": 1}})");
  ASSERT_EQ(report.errors.size(), 1U);
  EXPECT_EQ(report.errors[0].repeatedName, "a");
}

// The guided search looks for repeated names only where it reads.
TEST(Errors, OfADocumentThatRepeatsANameAreThoseOfTheReferenceWalk) {
  for (const char* keyword :
       {R"("maxProperties": 1)", R"("minProperties": 2)", R"("const": {"x": 2})", R"("enum": [{"x": 1}])",
        R"("type": "null")", R"("additionalProperties": {"maximum": 1})"}) {
    const Schema schema =
        compile(std::string(R"({"required": ["z"], "properties": {"a": {)") + keyword + "}}}");
    for (const char* text : {R"({"a": {"x": 1, "x": 2}})", R"({"a": {"x": 2, "x": 1}, "z": [0, 0, 0, 0]})",
                             R"({"a": 5, "a": {"x": 1}, "z": 0})", R"({"a": {}, "b": {"x": 1, "x": 2}})"}) {
      EXPECT_EQ(list_errors(schema.explain(text)), list_errors(schema.explain(text, {.plain_walk = true})))
          << keyword << " " << text;
    }
  }
}

// The plan, which guides the search, may try a keyword that the walk never comes to.
TEST(Errors, AreNotLostToAKeywordThatHasNoBearing) {
  const auto schema_with = [](const std::string& keyword) {
    return R"({"maxProperties": 1, "properties": {"z": {"type": "integer"},
               "a": {"not": {"maxItems": 1, "items": {)" +
           keyword + "}}}}}";
  };
  const std::string document = R"({"a": [")" + std::string(40, 'a') + R"(!", "x"], "z": "x"})";
  Options throwing;
  throwing.custom_keywords["x-throws"] = [](Value) {
    return [](Value) -> bool { throw std::logic_error("was called"); };
  };

  for (const Schema& schema : {compile(schema_with(R"("pattern": "^(a+)+\\1b$")")),
                               compile(schema_with(R"("x-throws": true)"), throwing)}) {
    const Report report = Validator{schema}.explain(document);
    ASSERT_EQ(report.errors.size(), 2U);
    EXPECT_EQ(report.errors[1].instanceLocation, "/z");
    EXPECT_FALSE(report.truncated);
  }
}

TEST(Errors, ACycleIsUndecidedOnlyWhereItBearsOnTheVerdict) {
  const struct {
    std::string schema;
    Outcome outcome;
  } cases[] = {
      {R"({"anyOf": [{"type": "number"}, {"$ref": "#"}]})", Outcome::valid},
      {R"({"anyOf": [{"type": "string"}, {"$ref": "#"}]})", Outcome::undecided},
      {R"({"not": {"$ref": "#"}})", Outcome::undecided},
      {R"({"if": {"$ref": "#"}})", Outcome::valid},
      {R"({"if": true, "then": {"$ref": "#"}})", Outcome::undecided},
      {R"({"allOf": [false, {"not": {"$ref": "#"}}]})", Outcome::invalid},
      {R"({"oneOf": [true, true, {"$ref": "#"}]})", Outcome::invalid},
  };
  for (const auto& row : cases) {
    Validator validator{compile(row.schema)};
    for (const OutputFormat format : {OutputFormat::basic, OutputFormat::verbose}) {
      const Report report = validator.explain(std::string{"1"}, {.output = format, .plain_walk = true});
      EXPECT_EQ(report.outcome, row.outcome) << row.schema;
      EXPECT_EQ(report.errors.empty(), row.outcome != Outcome::invalid) << row.schema;
      EXPECT_EQ(report.message.find("cycle") != std::string::npos, row.outcome == Outcome::undecided);
    }
  }
}

class A2uiErrors : public testing::Test {
 protected:
  void SetUp() override {
    const std::filesystem::path folder = test::shared_path("a2ui/v1_0_npm");
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "needs " << folder;
    Options options = Options::a2ui();
    options.registry["catalog.json"] = read_file(folder / "catalogs/basic/catalog.json");
    options.registry["common_types.json"] = read_file(folder / "json/common_types.json");
    validator_.emplace(compile(read_file(folder / "json/agent_to_renderer.json"), options));
  }

  Report explain(const std::string& component) {
    return validator_->explain(
        R"({"version": "1.0", "updateComponents": {"surfaceId": "s", "components": [)" + component + "]}}",
        {.plain_walk = true});
  }

  // The steps it takes to explain a check box whose value is `not(not(...(innermost)))`.
  std::uint64_t steps_for_calls(int depth, const std::string& innermost, std::size_t errors) {
    std::string value = innermost;
    for (int i = 0; i < depth; ++i) value.insert(0, R"({"args": {"value": )").append(R"(}, "@call": "not"})");
    const Report report =
        explain(R"({"id": "a", "component": "CheckBox", "label": "", "value": )" + value + "}");
    EXPECT_EQ(report.outcome, errors == 0 ? Outcome::valid : Outcome::invalid);
    EXPECT_EQ(report.errors.size(), errors) << list_errors(report);
    EXPECT_FALSE(report.truncated);
    return validator_->steps();
  }

  std::optional<Validator> validator_;
};

TEST_F(A2uiErrors, OneMistakeIsOneError) {
  const struct {
    std::string members, member, says;
  } cases[] = {
      {R"("component": "Text", "text": 5)", "/text", "expected string or object, got number 5"},
      {R"("component": "Text")", "", R"(missing required property "text")"},
      {R"("component": "Txet", "text": "")", "/component", R"(did you mean "Text"?)"},
      {R"("component": "Text", "txet": "")", "", R"(did you mean "text" instead of "txet"?)"},
      {R"("text": "")", "", R"("component", which must be one of "Text", "Image")"},
      {R"("component": "Text", "text": "", "varient": "body")", "/varient", R"(did you mean "variant"?)"},
      {R"("component": "Text", "text": "", "variant": "bodi")", "/variant", R"(did you mean "body"?)"},
      {R"("component": "Text", "text": {"@path": 1})", "/text/@path", "expected string"},
      {R"("component": "Text", "text": {"@call": "fromatDate"})", "/text/@call", R"(mean "formatDate"?)"},
      {R"("component": "Button", "child": "b", "action": {"event": {}})", "/action/event", R"("name")"},
  };
  for (const auto& row : cases) {
    const Report report = explain(R"({"id": "a", )" + row.members + "}");
    ASSERT_EQ(report.errors.size(), 1U) << row.members << "\n" << list_errors(report);
    EXPECT_EQ(report.errors[0].instanceLocation, "/updateComponents/components/0" + row.member);
    EXPECT_THAT(report.errors[0].message, HasSubstr(row.says));
  }
}

TEST_F(A2uiErrors, NestedCallsCostLinearWork) {
  for (const std::size_t errors : {0, 1}) {
    const std::string innermost = errors == 0 ? "true" : "5";
    steps_for_calls(1, innermost, errors);  // leaves out what is done once for a schema
    const std::uint64_t shallow = steps_for_calls(10, innermost, errors);
    EXPECT_LT(steps_for_calls(30, innermost, errors), 4 * shallow);
  }
}

}  // namespace
}  // namespace assay
