// What cases as data cannot say: problems in detail, callbacks, limits and growth.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <thread>

#include "schema/helpers.h"
#include "texts.h"

namespace assay::test {
namespace {

using testing::AllOf, testing::ElementsAre, testing::Field, testing::HasSubstr, testing::Not;

std::string nested_items(std::size_t depth) {
  return repeat(R"({"items":)", depth) + "{}" + repeat("}", depth);
}

TEST(Dialects, NamesAndUrisLeadBack) {
  for (const std::string_view name : {"3", "4", "6", "7", "2019-09", "2020-12", "v1"}) {
    const std::optional<Dialect> dialect = find_dialect(name);
    ASSERT_TRUE(dialect) << name;
    EXPECT_EQ(to_string(*dialect), name);
    EXPECT_EQ(find_dialect(meta_schema_uri(*dialect)), dialect);
    Options options;
    options.dialect = name;
    const std::string meta = fmt::format(R"({{"$ref": "{}"}})", compile("{}", options).meta_schema());
    EXPECT_EQ(outcome_of(meta, options, R"({"items": {"minLength": 1}})"), Outcome::valid) << name;
    EXPECT_EQ(outcome_of(meta, options, R"({"items": {"minLength": -1}})"), Outcome::invalid) << name;
  }
  EXPECT_FALSE(find_dialect("5"));
  EXPECT_FALSE(find_dialect(""));
}

TEST(Dialects, OptionsThatNameNothingAreInvalidArguments) {
  Options options;
  options.dialect = "5";
  EXPECT_THAT([&] { compile("{}", options); },
              testing::ThrowsMessage<std::invalid_argument>(HasSubstr("7, 2019-09, 2020-12")));
  options = {};
  options.regex = "absent";
  EXPECT_THROW(compile("{}", options), std::invalid_argument);
  options = {};
  options.root = "absent.json";
  EXPECT_THROW(compile("{}", options), std::invalid_argument);
}

TEST(Problems, AllAreReportedWithTheirPlaces) {
  Options options;
  options.name = "main.json";
  const auto problems = problems_of(
      "\xEF\xBB\xBF{\r\n  \"minimum\": \"0\",\r\n  \"properties\": {\"a\": 1, \"b\": {\"$ref\": \"#/c\"}}}",
      options);
  ASSERT_THAT(problems,
              ElementsAre(Field(&Problem::pointer, "/minimum"), Field(&Problem::pointer, "/properties"),
                          Field(&Problem::pointer, "/properties/b/$ref")));
  EXPECT_EQ(problems[0].message, R"("minimum" must be a number, not "0")");
  EXPECT_EQ(problems[0].document, "main.json");
  EXPECT_EQ(problems[0].position.line, 2U);
  EXPECT_EQ(problems[0].position.column, 3U);
}

TEST(Problems, StopAtTheErrorCap) {
  const std::string schema = R"({"allOf": [)" + sequence(200, R"({{"type": {0}}})") + "]}";
  Options options;
  EXPECT_EQ(problems_of(schema, options).size(), 100U);
  options.limits.errors = 0;
  EXPECT_EQ(problems_of(schema, options).size(), 1U);
}

TEST(Problems, QuotedTextIsClippedAndEscaped) {
  const std::string text = "\\u001b" + std::string(1000, 'x');
  for (const std::string_view form :
       {R"({{"type": "{}"}})", R"({{"minimum": ["{}"]}})", R"({{"pattern": "({}"}})", R"({{"$ref": "#/{}"}})",
        R"({{"properties": {{"{}": 1}}}})"}) {
    EXPECT_THAT(refusal_of(fmt::format(fmt::runtime(form), text)),
                AllOf(HasSubstr("xxx..."), Not(HasSubstr(std::string(65, 'x'))), Not(HasSubstr("\x1b"))));
  }
}

TEST(Problems, TextThatIsNotJson) {
  Options options;
  options.registry["a.json"] = "{\n  \"type\": 1,\n}";
  const auto problems = problems_of(R"({"anyOf": [{"$ref": "a.json"}, {"$ref": "a.json#/b"}]})", options);
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_EQ(problems[0].document, "a.json");
  EXPECT_GE(problems[0].position.line, 2U);
  EXPECT_THAT(refusal_of(R"({"$ref": "urn:example:a"})", options), HasSubstr(R"(mend "a.json")"));
  EXPECT_THAT(refusal_of(""), HasSubstr("not JSON"));
}

TEST(Problems, RepeatedNames) {
  EXPECT_THAT(refusal_of(R"({"not": {"type": "null", "type": "null"}})"), HasSubstr("/not/type: "));
  EXPECT_THAT(refusal_of(R"({"enum": [0, {"a": 1, "a": 2}]})"), HasSubstr("/enum/1/a: "));
}

TEST(Resolver, IsAskedOnceForWhatTheRegistryLacks) {
  std::vector<std::string> asked;
  Options options;
  options.name = "file:///s/main.json";
  options.registry["held.json"] = "true";
  options.resolver = [&](const Reference& reference) -> std::optional<ResolvedDocument> {
    asked.push_back(reference.uri + " " + reference.written + " " + reference.from);
    if (reference.written == "main.json") return ResolvedDocument{options.name, "false"};
    return ResolvedDocument{"file:///s/a.json", R"({"$ref": "main.json#/$defs/n"})"};
  };
  const std::string schema = R"({"$id": "https://example.com/m", "$defs": {"n": {"const": 1}},
      "allOf": [{"$ref": "held.json"}, {"$ref": "a.json"}, {"$ref": "a.json#"}]})";
  EXPECT_EQ(outcome_of(schema, options, "1"), Outcome::valid);
  EXPECT_THAT(asked, ElementsAre("https://example.com/a.json a.json file:///s/main.json"));
  EXPECT_EQ(outcome_of(schema, options, "2"), Outcome::invalid);
  EXPECT_THAT(bundle(schema, options), Not(HasSubstr("file:")));
}

TEST(LazyRegistry, IsAskedForKeysFirstAndForEachIdentifierOnce) {
  using Entry = LazyRegistry::Entry;
  std::vector<std::string> searched;
  Options options;
  options.lazy_registry.with_key = [](std::string_view key) -> std::optional<Entry> {
    if (key != "urn:low") return std::nullopt;
    return Entry{"urn:low", R"({"minimum": 1})"};
  };
  options.lazy_registry.may_declare = [&](const Reference& reference) -> std::vector<Entry> {
    searched.push_back(reference.uri);
    return {{"a.json", R"({"$defs": {"x": {"$id": "urn:high", "maximum": 2}, "y": {"$id": "urn:low"}}})"}};
  };
  const std::string schema =
      R"({"allOf": [{"$ref": "urn:high"}, {"$ref": "urn:high"}, {"$ref": "urn:low"}]})";
  EXPECT_EQ(outcome_of(schema, options, "1"), Outcome::valid);
  EXPECT_THAT(searched, ElementsAre("urn:high"));
  EXPECT_EQ(outcome_of(schema, options, "0"), Outcome::invalid);
  EXPECT_EQ(outcome_of(schema, options, "3"), Outcome::invalid);
}

TEST(Resolver, ItsExceptionBecomesAProblem) {
  Options options;
  options.resolver = [](const Reference&) -> std::optional<ResolvedDocument> {
    throw std::runtime_error("locked");
  };
  EXPECT_THAT(refusal_of(R"({"$ref": "a.json"})", options), AllOf(HasSubstr("a.json"), HasSubstr("locked")));
}

TEST(Resolver, AnEndlessSupplyOfDocumentsMeetsALimit) {
  Options options;
  options.limits.subschemas = 50;
  options.resolver = [count = 0](const Reference& reference) mutable {
    return ResolvedDocument{reference.uri, fmt::format(R"({{"$ref": "{}.json"}})", ++count)};
  };
  EXPECT_THAT(refusal_of(R"({"$ref": "0.json"})", options), HasSubstr("limits.subschemas"));
}

TEST(Extension, FormatsAreCheckedWhereFormatsAreAsserted) {
  Options options;
  options.custom_formats["date"] = [](std::string_view text) { return text == "today"; };
  const std::string schema = R"({"format": "date"})";
  EXPECT_EQ(outcome_of(schema, options, R"("2020-01-01")"), Outcome::valid);
  options.formats = Formats::assert;
  EXPECT_EQ(outcome_of(schema, options, R"("2020-01-01")"), Outcome::invalid);
  EXPECT_EQ(outcome_of(schema, options, R"("today")"), Outcome::valid);
}

TEST(Extension, KeywordsCheckTheirShapeAndOutliveTheOptions) {
  Options options;
  options.custom_keywords["sameType"] = [](Value expected) -> KeywordCheck {
    if (expected.type() == Type::null) throw std::invalid_argument("must not be null");
    return [expected](Value instance) { return instance.type() == expected.type(); };
  };
  EXPECT_EQ(refusal_of(R"({"not": {"sameType": null}})", options),
            R"(/not/sameType: "sameType" must not be null)");
  Validator validator(compile(R"({"items": {"sameType": "a"}})", Options(options)));
  EXPECT_EQ(validator.check(R"(["b"])"), Outcome::valid);
  EXPECT_THAT(validator.explain("[1]").errors, ElementsAre(Field(&Error::keyword, "sameType")));

  options.custom_keywords["type"] = options.custom_keywords["sameType"];
  EXPECT_THROW(compile(R"({"type": "null"})", options), std::invalid_argument);
}

TEST(SchemaLimits, Depth) {
  EXPECT_EQ(refusal_of(nested_items(64), Options::mcp()), "");
  EXPECT_THAT(refusal_of(nested_items(65), Options::mcp()), HasSubstr("limits.schema_depth"));
  EXPECT_EQ(refusal_of(nested_items(256)), "");
  EXPECT_THAT(refusal_of(nested_items(257)), HasSubstr("limits.schema_depth"));
  EXPECT_THAT(refusal_of(nested_items(100'000)), HasSubstr("limits.schema_depth"));
  Options deep;
  deep.limits.schema_depth = SIZE_MAX;
  EXPECT_EQ(refusal_of(nested_items(20'000), deep), "");
}

TEST(SchemaLimits, Subschemas) {
  const auto schema = [](std::size_t count) { return R"({"anyOf": [)" + sequence(count - 1, "true") + "]}"; };
  EXPECT_EQ(refusal_of(schema(2'000), Options::mcp()), "");
  EXPECT_THAT(refusal_of(schema(2'001), Options::mcp()),
              AllOf(HasSubstr("/anyOf"), HasSubstr("limits.subschemas")));
}

TEST(SchemaLimits, Size) {
  Options options = Options::mcp();
  const std::string large = "{}" + std::string(options.limits.document_size - 1, ' ');
  EXPECT_THAT(refusal_of(large, options), HasSubstr("limits.document_size"));
  options.registry["large"] = large;
  EXPECT_THAT(refusal_of(R"({"$ref": "large"})", options), HasSubstr("limits.document_size"));
  options.limits.document_size = 1;
  EXPECT_EQ(outcome_of(R"({"const": 1})", options, "1"), Outcome::valid);
}

TEST(SchemaLimits, PatternLengthHoldsForTheFormatRegex) {
  Options options;
  options.formats = Formats::assert;
  options.limits.pattern_length = 3;
  const std::string schema = R"({"not": {"format": "regex"}})";
  EXPECT_EQ(outcome_of(schema, options, R"("ééé")"), Outcome::invalid);
  EXPECT_EQ(outcome_of(schema, options, R"("éé(")"), Outcome::valid);
  EXPECT_EQ(outcome_of(schema, options, R"("aaaa")"), Outcome::undecided);
}

TEST(SchemaLimits, Deadline) {
  Options options;
  options.limits.deadline = std::chrono::milliseconds{1};
  options.custom_keywords["slow"] = [](Value) {
    std::this_thread::sleep_for(std::chrono::microseconds{100});
    return KeywordCheck{};
  };
  EXPECT_THAT(refusal_of(R"({"allOf": [)" + sequence(2'000, R"({{"slow": 1}})") + "]}", options),
              HasSubstr("limits.deadline"));
}

TEST(SchemaLimits, LongIdentifiersCannotMultiplyMemory) {
  const std::string schema = fmt::format(R"({{"$id": "https://example.com/{}/", "allOf": [{}]}})",
                                         std::string(50'000, 'a'), sequence(10'000, R"({{"$id": "{0}"}})"));
  Options options;
  options.limits.work = 10;
  EXPECT_THAT(refusal_of(schema, options), HasSubstr("limits.work"));
}

// A budget of a few dozen steps for each byte allows only linear work.
TEST(SchemaLimits, LargeSchemasTakeLinearWork) {
  constexpr std::size_t count = 100'000;
  Options options;
  options.limits.work = 30;
  options.fusing = 0;
  const std::string schemas[] = {
      fmt::format(R"({{"$ref": "#/$defs/0", "$defs": {{{}, "{}": true}}}})",
                  sequence(count, R"("{0}": {{"$ref": "#/$defs/{1}"}})"), count),
      fmt::format(R"({{"$ref": "#/x/0", "x": [{}, true]}})", sequence(count, R"({{"$ref": "#/x/{1}"}})")),
      fmt::format(R"({{"anyOf": [{}, {{"$anchor": "a{}"}}]}})",
                  sequence(count, R"({{"$anchor": "a{0}", "$ref": "#a{1}"}})"), count),
      fmt::format(R"({{"required": [{}]}})", sequence(count, R"("{0}")")),
  };
  for (const std::string& schema : schemas)
    EXPECT_EQ(refusal_of(schema, options), "") << schema.substr(0, 40);
}

TEST(Bundle, KeepsExactNumbersAndUris) {
  Options options;
  options.registry["https://example.com/a"] = R"({"const": 1.00000000000000000000001})";
  const std::string text = bundle(R"({"$ref": "https://example.com/a"})", options);
  EXPECT_THAT(text,
              AllOf(HasSubstr("1.00000000000000000000001"), HasSubstr(R"("$id": "https://example.com/a")")));
  EXPECT_EQ(bundle(text), text);
}

}  // namespace
}  // namespace assay::test
