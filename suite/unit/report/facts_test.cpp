// Errors as data, and the values that they leave out.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "assay/assay.h"
#include "assay/json.h"
#include "kit/files.h"
#include "paths.h"
#include "texts.h"

namespace assay {
namespace {

using testing::HasSubstr, testing::Not;

TEST(Facts, Cases) {
  const json::Document cases{read_file(test::source_path("suite/unit/report/facts.json"))};
  ASSERT_GT(cases.root().size(), 0U);
  for (const Value& row : cases.root().items()) {
    json::Writer facts;
    facts.open('[');
    for (const Error& error : compile(*row.find("schema")).explain(*row.find("data")).errors) {
      write_facts(error, facts.open('{'));
      facts.close('}');
    }
    EXPECT_EQ(facts.close(']').take(), row.find("facts")->to_json()) << row.find("description")->string();
  }
}

TEST(Facts, HoldEveryAllowedValueAndTheStartOfALongActualOne) {
  const Schema schema = compile(R"({"enum": [)" + test::sequence(500, R"("v{0}")") + "]}");
  const Report report = schema.explain("[" + test::sequence(500, "{0}") + "]");
  const Error& error = report.errors.at(0);
  ASSERT_EQ(error.expected->values.size(), 500U);
  EXPECT_EQ(error.expected->values.back(), R"("v499")");
  EXPECT_LT(error.message.size(), 500U);
  const json::Document written(to_json(error));
  EXPECT_THAT(std::string(written.root().find("actualStart")->string()), testing::StartsWith("[0,1,2,"));
}

TEST(Facts, ACustomKeywordCanSupplyItsMessage) {
  Options options;
  options.custom_keywords["even"] = [](Value) { return [](Value) { return false; }; };
  options.custom_messages["even"] = [](Value keyword_value, Value instance) {
    return keyword_value.boolean() ? instance.to_json() + " is odd" : "";
  };
  const auto message = [&](std::string_view schema) {
    return compile(schema, options).explain("3").errors.at(0).message;
  };
  EXPECT_EQ(message(R"({"even": true})"), "3 is odd");
  EXPECT_EQ(message(R"({"even": false})"), R"(expected a value that satisfies "even": false, got 3)");
  EXPECT_THAT(message(R"({"even": true, "writeOnly": true})"), testing::EndsWith("got a hidden number"));
}

TEST(Secrets, AppearInNoFormOfAReport) {
  const json::Document cases{read_file(test::source_path("suite/unit/report/secrets.json"))};
  ASSERT_GT(cases.root().size(), 0U);
  for (const Value& row : cases.root().items()) {
    SCOPED_TRACE(row.find("description")->string());
    const Schema schema = compile(*row.find("schema"));
    const Value data = *row.find("data");
    const bool hide_values = row.find("hide_values").has_value();
    EXPECT_EQ(schema.has_secrets(), !hide_values);
    std::string messages;
    for (const Error& error : schema.explain(data, {.hide_values = hide_values}).errors)
      messages += error.message;
    EXPECT_THAT(messages, HasSubstr(row.find("says")->string()));

    for (const bool all_errors : {false, true}) {
      for (const OutputFormat format :
           {OutputFormat::basic, OutputFormat::verbose, OutputFormat::hierarchical}) {
        const Report report =
            schema.explain(data, {.all_errors = all_errors, .output = format, .hide_values = hide_values});
        std::string all = report.output;
        for (const Error& error : report.errors) all += to_json(error);
        EXPECT_THAT(all, Not(HasSubstr("hunter2")));
        EXPECT_TRUE(report.holds_secrets);
      }
    }
  }
}

TEST(Secrets, StayOutOfTheReportsOfValidMalformedAndAmbiguousDocuments) {
  const Schema schema =
      compile(R"({"properties": {"key": {"writeOnly": true, "not": {"maxLength": 1}}, "n": {"const": 1}}})");
  const Report valid = schema.explain(R"({"key": "hunter2"})", {.output = OutputFormat::verbose});
  EXPECT_THAT(valid.output, testing::AllOf(HasSubstr("a hidden string"), Not(HasSubstr("hunter2"))));

  const Report malformed = schema.explain(R"({"key": hunter2})");
  EXPECT_EQ(malformed.message, "line 1, column 9: expected a JSON value, found (hidden)");
  EXPECT_EQ(malformed.cause, "expected a JSON value, found (hidden)");
  EXPECT_TRUE(malformed.holds_secrets);
  EXPECT_THAT(compile("{}").explain("[hunter2]", {.hide_values = true}).message, Not(HasSubstr("hunter2")));

  EXPECT_TRUE(schema.explain(R"({"n": {"key": "hunter2"}, "n": 2})").holds_secrets);
  EXPECT_FALSE(schema.explain(R"({"n": 2})").holds_secrets);
}

}  // namespace
}  // namespace assay
