// Filling in defaults.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>

#include "assay/assay.h"
#include "assay/json.h"
#include "kit/files.h"
#include "paths.h"
#include "texts.h"

namespace assay {
namespace {

TEST(Defaults, Cases) {
  const json::Document cases{read_file(test::source_path("suite/unit/report/defaults.json"))};
  ASSERT_GT(cases.root().size(), 0U);
  for (const Value& row : cases.root().items()) {
    SCOPED_TRACE(row.find("description")->string());
    const Schema schema = compile(*row.find("schema"));
    const std::string_view text = row.find("text")->string();
    const Filled filled = schema.fill(text);
    EXPECT_EQ(filled.text, row.find("filled")->string());

    json::Writer errors;
    errors.open('[');
    for (const Error& error : filled.report.errors)
      errors.string(error.instanceLocation + (error.inDefault ? " in a default" : ""));
    EXPECT_EQ(errors.close(']').take(), row.find("errors") ? row.find("errors")->to_json() : "[]");
    EXPECT_EQ(filled.report.outcome, schema.check(filled.text));

    // The patch makes the same document in another implementation, from the text and from a value.
    auto patched = nlohmann::json::parse(text);
    filled.apply_to(patched);
    EXPECT_EQ(patched, nlohmann::json::parse(filled.text));
    if (json::repeats_a_name(json::Document(text).root())) continue;
    auto value = nlohmann::ordered_json::parse(text);
    schema.fill(value).apply_to(value);
    EXPECT_EQ(value, nlohmann::ordered_json::parse(filled.text));
  }
}

TEST(Defaults, FillThePartAtAPointer) {
  const Schema schema = compile(R"({"properties": {"days": {"default": 3}}})");
  const Filled filled = schema.fill(Input(R"({"params": {"arguments": {"a": 1}}})").at("/params/arguments"));
  EXPECT_EQ(filled.text, R"({"a":1,"days":3})");
  EXPECT_EQ(filled.patch, R"([{"op":"add","path":"/days","value":3}])");
  EXPECT_EQ(schema.fill("{}").text, R"({"days":3})");
  EXPECT_EQ(schema.fill(R"({"days": 1})").patch, "[]");
}

TEST(Defaults, AreNotGivenForMalformedTextOrPastALimit) {
  const Filled malformed = compile(R"({"properties": {"a": {"default": 1}}})").fill("{");
  EXPECT_EQ(malformed.report.outcome, Outcome::malformed);
  EXPECT_EQ(malformed.text + malformed.patch, "");

  // Each level doubles the filled document.
  constexpr std::string_view level =
      R"("{0}": {{"default": {{}}, "properties": {{"a": {{"$ref": "#/$defs/{1}"}}, "b": {{"$ref": "#/$defs/{1}"}}}}}})";
  Options options;
  options.limits.work = 20;
  const Filled huge =
      compile(R"({"$ref": "#/$defs/0", "$defs": {"60": {}, )" + test::sequence(60, level) + "}}", options)
          .fill("{}");
  EXPECT_EQ(huge.report.outcome, Outcome::undecided);
  EXPECT_EQ(huge.report.limit, "work");
  EXPECT_EQ(huge.text + huge.patch, "");
}

TEST(Defaults, AreGivenToEveryItemOfALongList) {
  const Schema schema = compile(R"({"items": {"properties": {"a": {"default": 1}}, "required": ["a"]}})");
  const Filled filled = schema.fill("[" + test::sequence(20'000, "{{}}") + "]");
  EXPECT_EQ(filled.report.outcome, Outcome::valid);
  EXPECT_EQ(json::Document(filled.patch).root().size(), 20'000U);
}

TEST(Defaults, DoNotDependOnEarlierDocuments) {
  const Schema schema = compile(
      R"({"$defs": {"big": {"properties": {)" + test::sequence(9000, R"("p{0}": {{"type": "string"}})") +
      R"(}}}, "properties": {
        "a": {"anyOf": [)" +
      test::sequence(
          32,
          R"({{"$ref": "#/$defs/big", "properties": {{"k": {{"const": {0}}}, "d": {{"default": 1}}}}}})") +
      R"(]},
        "b": {"oneOf": [{"required": ["k", "d"], "properties": {"k": {"const": "x"}, "d": {"default": 1}}},
                        {"required": ["k"], "properties": {"k": {"const": "y"}}}]}}})");
  EXPECT_EQ(schema.fill(R"({"a":{"k":0}})").report.outcome, Outcome::valid);
  EXPECT_EQ(schema.fill(R"({"b":{"k":"x"}})").text, R"({"b":{"k":"x","d":1}})");
}

}  // namespace
}  // namespace assay
