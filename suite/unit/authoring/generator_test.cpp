#include "authoring/generator.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>
#include <string>
#include <vector>

#include "kit/files.h"
#include "paths.h"

namespace assay::authoring {
namespace {

std::set<std::string> valid_documents(const Schema& schema, int count, std::uint64_t seed = 1) {
  Generator generator(schema, {.seed = seed});
  std::set<std::string> documents;
  for (int made = 0; made < count; ++made) {
    if (const std::optional<Tree> document = generator.valid()) documents.insert(document->to_json());
  }
  return documents;
}

TEST(Generate, GivesDifferentDocumentsAndNearMissesForDemandingSchemas) {
  for (const std::string& text : read_lines(test::source_path("suite/unit/authoring/demanding.jsonl"))) {
    SCOPED_TRACE(text);
    const Schema schema = compile(text);
    const std::set<std::string> documents = valid_documents(schema, 30);
    EXPECT_EQ(documents.size(), 30U);
    for (const std::string& document : documents)
      EXPECT_EQ(schema.check(document), Outcome::valid) << document;
    Generator generator(schema);
    for (int made = 0; made < 10; ++made) {
      const std::string document = generator.near_miss().value_or(Tree()).to_json();
      EXPECT_EQ(schema.explain(document).errors.size(), 1U) << document;
    }
  }
}

TEST(Generate, HonoursEveryFormatThatOnlyAnnotates) {
  Options asserting;
  asserting.formats = Formats::assert;
  for (const char* format : {"date", "date-time", "time", "duration", "email", "idn-email", "hostname",
                             "idn-hostname", "ipv4", "ipv6", "uri", "uri-reference", "iri", "iri-reference",
                             "uri-template", "uuid", "json-pointer", "relative-json-pointer", "regex"}) {
    const std::string text = fmt::format(R"({{"type": "string", "format": "{}"}})", format);
    const std::set<std::string> documents = valid_documents(compile(text), 20);
    EXPECT_EQ(documents.size(), 20U) << format;
    for (const std::string& document : documents)
      EXPECT_EQ(compile(text, asserting).check(document), Outcome::valid) << format << document;
  }
}

// Luck would take the innermost branch once in 2^20 documents.
TEST(Generate, SteersToWhatIsNotCovered) {
  std::string schema = R"({"const": "innermost"})";
  for (int level = 0; level < 20; ++level)
    schema = fmt::format(
        R"({{"anyOf": [{{"type": "string"}}, {{"type": "object", "properties": {{"a": {}}}}}]}})", schema);
  EXPECT_THAT(valid_documents(compile(schema), 25), testing::Contains(testing::HasSubstr("innermost")));
}

TEST(Generate, BreaksEachAssertionInTurn) {
  const Schema schema =
      compile(R"({"type": "object", "required": ["a", "b"], "additionalProperties": false, "properties": {
    "a": {"type": "array", "maxItems": 3, "uniqueItems": true, "items": {"minimum": 1, "multipleOf": 2}},
    "b": {"pattern": "^x", "maxLength": 9}, "c": {"enum": [1, 2]}}})");
  Generator generator(schema);
  std::set<std::string> broken;
  for (int made = 0; made < 24; ++made) {
    const Error error = schema.explain(generator.near_miss().value().to_json()).errors.at(0);
    broken.insert(error.keywordLocation + (error.keyword == "required" ? error.property : ""));
  }
  EXPECT_EQ(broken.size(), 12U) << testing::PrintToString(broken);
}

TEST(Generate, DependsOnTheSeedAlone) {
  const Schema schema = compile(R"({"type": "array", "items": {"type": "string"}})");
  EXPECT_EQ(valid_documents(schema, 10, 5), valid_documents(schema, 10, 5));
  EXPECT_NE(valid_documents(schema, 10, 5), valid_documents(schema, 10, 6));
}

TEST(Generate, StopsAtItsBudget) {
  Options options;
  options.limits.work = 100;
  for (const char* text :
       {R"({"type": "string", "minLength": 1e18})", R"({"type": "array", "minItems": 1e18})",
        R"({"type": "object", "minProperties": 1e18})",
        R"({"type": "array", "contains": true, "minContains": 1e18})",
        R"({"type": "array", "minItems": 9, "items": {"type": "array", "minItems": 1e5}})"}) {
    Generator generator(compile(text, options));
    EXPECT_FALSE(generator.valid()) << text;
    EXPECT_EQ(generator.obstacle().limit, "work") << text;
  }
}

}  // namespace
}  // namespace assay::authoring
