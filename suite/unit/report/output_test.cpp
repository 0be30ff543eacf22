// Annotations and the specification's output formats.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "assay/assay.h"
#include "assay/json.h"
#include "kit/files.h"
#include "paths.h"

namespace assay {
namespace {

const std::map<std::string_view, OutputFormat> formats{
    {"flag", OutputFormat::flag},         {"basic", OutputFormat::basic},
    {"detailed", OutputFormat::detailed}, {"verbose", OutputFormat::verbose},
    {"list", OutputFormat::list},         {"hierarchical", OutputFormat::hierarchical}};

TEST(Annotations, ComeFromWhatPasses) {
  const struct {
    std::string schema, document;
    std::vector<std::string> annotations;  // instance location, keyword location and value
  } cases[] = {
      {R"({"anyOf": [{"title": "a"}, {"title": "b", "type": "null"}, {"title": "c"}]})",
       "1",
       {R"( /anyOf/0/title "a")", R"( /anyOf/2/title "c")"}},
      {R"({"not": {"not": {"title": "a"}}, "x-n": 1e400})", "1", {" /x-n 1e400"}},
      {R"({"if": {"title": "a"}})", "1", {R"( /if/title "a")"}},
      {R"({"title": "a", "type": "null"})", "1", {}},
      {R"({"propertyNames": {"title": "a"}})", R"({"a": 1})", {}},
      {R"({"properties": {"a": {"default": 0}, "b": true}, "additionalProperties": true})",
       R"({"a": 1, "c": 1})",
       {R"( /properties ["a"])", "/a /properties/a/default 0", R"( /additionalProperties ["c"])"}},
      {R"({"patternProperties": {"a": true, "b": true}})", R"({"ab": 1})", {R"( /patternProperties ["ab"])"}},
      {R"({"prefixItems": [true], "items": true})", "[1, 2]", {" /prefixItems 0", " /items true"}},
      {R"({"prefixItems": [true], "items": true})", "[1]", {" /prefixItems true"}},
      {R"({"contains": {"const": 1}, "unevaluatedItems": true})",
       "[1, 2, 1]",
       {" /contains [0,2]", " /unevaluatedItems true"}},
  };
  for (const auto& row : cases) {
    std::vector<std::string> found;
    for (const Annotation& annotation :
         Validator{compile(row.schema)}.explain(row.document, {.annotations = true}).annotations) {
      found.push_back(annotation.instanceLocation + " " + annotation.keywordLocation + " " +
                      annotation.value);
    }
    EXPECT_THAT(found, testing::UnorderedElementsAreArray(row.annotations)) << row.schema;
  }
}

TEST(Output, Cases) {
  const json::Document cases{read_file(test::source_path("suite/unit/report/output.json"))};
  ASSERT_GT(cases.root().size(), 0U);
  for (const Value& row : cases.root().items()) {
    Validator validator{compile(row.find("schema")->to_json())};
    for (const Member& expected : row.find("output")->members()) {
      const Report report =
          validator.explain(row.find("data")->to_json(), {.output = formats.at(expected.name)});
      EXPECT_EQ(report.output, expected.value.to_json()) << row.find("description")->string();
    }
  }
}

// An output schema's root lets anything pass that has "valid", so each format is held to its own definition.
Validator output_validator(const std::filesystem::path& suite, std::string_view format) {
  const bool v1 = format == "list" || format == "hierarchical";
  Options options;
  options.formats = Formats::assert;
  options.fragment = "/$defs/" + std::string{format == "list" ? "basic" : format};
  const auto schema = suite / "output-tests" / (v1 ? "v1" : "draft2020-12") / "output-schema.json";
  return Validator{compile(read_file(schema), options)};
}

TEST(Output, FitsTheOfficialSchemasForEveryOfficialTest) {
  const std::filesystem::path suite = test::shared_path("JSON-Schema-Test-Suite");
  if (!std::filesystem::exists(suite)) GTEST_SKIP() << "needs " << suite;
  std::map<OutputFormat, Validator> checkers;
  for (const auto& [name, format] : formats) checkers.emplace(format, output_validator(suite, name));
  Options options;
  options.resolver = [&](const Reference& reference) {
    const std::string path = reference.uri.substr(std::string_view{"http://localhost:1234/"}.size());
    return ResolvedDocument{reference.uri, read_file(suite / "remotes" / path)};
  };

  std::size_t outputs = 0;
  for (const std::string dialect : {"3", "2020-12"}) {
    options.dialect = dialect;
    for (const auto& file : std::filesystem::directory_iterator(suite / "tests" / ("draft" + dialect))) {
      if (!file.is_regular_file()) continue;
      const json::Document groups{read_file(file.path())};
      for (const Value& group : groups.root().items()) {
        Validator validator{compile(group.find("schema")->to_json(), options)};
        const Value tests = *group.find("tests");
        for (const Value& row : tests.items()) {
          const bool valid = row.find("valid")->boolean();
          for (auto& [format, checker] : checkers) {
            const Report report =
                validator.explain(row.find("data")->to_json(), {.output = format, .plain_walk = true});
            EXPECT_EQ(checker.check(report.output), Outcome::valid) << report.output;
            EXPECT_TRUE(report.output.starts_with(valid ? R"({"valid":true)" : R"({"valid":false)"))
                << group.find("description")->string() << ": " << row.find("description")->string();
            EXPECT_EQ(report.errors.empty(), valid);
            ++outputs;
          }
        }
      }
    }
  }
  EXPECT_GT(outputs, 6000U);
}

}  // namespace
}  // namespace assay
