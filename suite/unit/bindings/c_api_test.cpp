#include "assay/c_api.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>

namespace {

using testing::HasSubstr;
using SchemaHandle = std::unique_ptr<assay_schema, decltype(&assay_schema_free)>;
using ReportHandle = std::unique_ptr<assay_report, decltype(&assay_report_free)>;

SchemaHandle compile(std::string_view text, const char* options = nullptr,
                     assay_report** problems = nullptr) {
  return {assay_compile(text.data(), text.size(), options, problems), assay_schema_free};
}

ReportHandle own(assay_report* report) { return {report, assay_report_free}; }

TEST(CApi, OptionsDecideTheOutcome) {
  const struct {
    const char *schema, *options;
    std::string_view document;
    assay_outcome outcome;
  } cases[] = {
      {R"({"format": "date"})", nullptr, R"("x")", ASSAY_VALID},
      {R"({"format": "date"})", R"({"formats": "assert"})", R"("x")", ASSAY_INVALID},
      {R"({"format": "date"})", R"({"dialect": "7"})", R"("x")", ASSAY_INVALID},
      {R"({"format": "date"})", R"({"dialect": "7", "profile": "mcp"})", R"("x")", ASSAY_VALID},
      {R"({"$defs": {"a": false}})", R"({"fragment": "/$defs/a"})", "1", ASSAY_INVALID},
      {R"({"$ref": "urn:a"})", R"({"registry": {"urn:a": false}})", "1", ASSAY_INVALID},
      {R"({"$ref": "urn:a"})", R"({"registry": {"urn:a": "{\"const\": 1}"}})", "1", ASSAY_VALID},
      {"true", R"({"limits": {"document_depth": 1}})", "[[1]]", ASSAY_UNDECIDED},
      {"true", R"({"limits": {"document_size": 2}})", "[1]", ASSAY_UNDECIDED},
      {"true", "{}", "[1,", ASSAY_MALFORMED},
      {"true", "{}", {}, ASSAY_MALFORMED},
  };
  for (const auto& [text, options, document, outcome] : cases) {
    SCOPED_TRACE(options == nullptr ? text : options);
    const SchemaHandle schema = compile(text, options);
    ASSERT_NE(schema, nullptr);
    EXPECT_EQ(assay_check(schema.get(), document.data(), document.size()), outcome);
    const ReportHandle report = own(assay_explain(schema.get(), document.data(), document.size()));
    EXPECT_EQ(assay_report_outcome(report.get()), outcome);
    EXPECT_EQ(assay_report_error_count(report.get()) > 0, outcome == ASSAY_INVALID);
    EXPECT_EQ(*assay_report_message(report.get()) != 0, outcome > ASSAY_INVALID);
  }
}

TEST(CApi, SaysWhyThereIsNoSchema) {
  const struct {
    const char *schema, *options, *cause;
  } cases[] = {
      {R"({"required": true})", nullptr, R"("pointer":"/required")"},
      {R"({"$ref": "urn:a"})", nullptr, R"("missing_document":"urn:a")"},
      {"{", nullptr, R"("line":1)"},
      {"{}", "{", "options: line 1"},
      {"{}", R"({"format": "assert"})", "formats"},
      {"{}", R"({"regex": "none"})", "none"},
      {"{}", R"({"name": "a", "name": "b"})", "repeated"},
  };
  for (const auto& [schema, options, cause] : cases) {
    assay_report* problems = nullptr;
    EXPECT_EQ(compile(schema, options, &problems), nullptr);
    EXPECT_THAT(assay_report_error(own(problems).get(), 0, ASSAY_JSON, nullptr), HasSubstr(cause));
    EXPECT_EQ(compile(schema, options), nullptr);
  }
}

TEST(CApi, GivesFieldsWithTheirSizes) {
  const SchemaHandle schema = compile(R"({"additionalProperties": {"type": "null"}})");
  const std::string document = R"({"a\u0000b": 1})";
  const ReportHandle report = own(assay_explain(schema.get(), document.data(), document.size()));
  std::size_t size = 0;
  const char* location = assay_report_error(report.get(), 0, ASSAY_LOCATION, &size);
  EXPECT_EQ(std::string(location, size), std::string("/a\0b", 4));
  EXPECT_STREQ(assay_report_error(report.get(), 0, ASSAY_KEYWORD, nullptr), "type");
  EXPECT_EQ(assay_report_error(report.get(), 1, ASSAY_KEYWORD, &size), nullptr);
  EXPECT_EQ(assay_report_filled(report.get()), nullptr);
}

TEST(CApi, Fills) {
  const SchemaHandle schema = compile(R"({"properties": {"a": {"default": 1}}})");
  const ReportHandle report = own(assay_fill(schema.get(), "{}", 2));
  EXPECT_EQ(assay_report_outcome(report.get()), ASSAY_VALID);
  EXPECT_THAT(assay_report_filled(report.get()), HasSubstr(R"("a":)"));
  EXPECT_STREQ(assay_report_patch(report.get()), R"([{"op":"add","path":"/a","value":1}])");
}

TEST(CApi, TakesNoReportAsUndecided) {
  EXPECT_EQ(assay_report_outcome(nullptr), ASSAY_UNDECIDED);
  EXPECT_EQ(assay_report_error(nullptr, 0, ASSAY_MESSAGE, nullptr), nullptr);
}

}  // namespace
