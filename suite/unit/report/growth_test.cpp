// Schemas and documents that make a careless walk exponential or quadratic.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "assay/assay.h"
#include "texts.h"

namespace assay {
namespace {

using test::nested_arrays, test::sequence;

std::string definitions(int count, std::string_view each, std::string_view last,
                        std::string_view beside = "") {
  return fmt::format(R"({{"$ref": "#/$defs/0", {} "$defs": {{ {}, "{}": {} }} }})", beside,
                     sequence(count, each), count, last);
}

constexpr std::string_view doubling =
    R"("{0}": {{"allOf": [{{"$ref": "#/$defs/{1}"}}, {{"$ref": "#/$defs/{1}"}}]}})";
constexpr std::string_view doubling_union =
    R"("{0}": {{"anyOf": [{{"$ref": "#/$defs/{1}"}}, {{"$ref": "#/$defs/{1}"}}]}})";
constexpr std::string_view chain = R"("{0}": {{"$ref": "#/$defs/{1}"}})";
constexpr const char* overlapping = R"({"anyOf": [{"type": "array", "items": {"$ref": "#"}},
                                                  {"type": "array", "items": {"$ref": "#"}, "minItems": 1}]})";

struct Texts {
  std::string schema, document;
};

struct Growth {
  const char* name;
  int size;
  std::size_t errors;
  std::function<Texts(int size)> make;
};

const Growth growths[] = {
    {"overlapping arrays", 60, 1,
     [](int n) {
       return Texts{overlapping, nested_arrays(n, "1")};
     }},
    {"doubling, valid", 60, 0,
     [](int n) {
       return Texts{definitions(n, doubling, "true"), "1"};
     }},
    {"doubling, invalid", 60, 1,
     [](int n) {
       return Texts{definitions(n, doubling, "false"), "1"};
     }},
    {"doubling unions", 60, 1,
     [](int n) {
       return Texts{definitions(n, doubling_union, R"({"minimum": 2})"), "1"};
     }},
    {"doubling under unevaluatedProperties", 60, 1,
     [](int n) {
       return Texts{definitions(n, doubling_union, R"({"properties": {"a": true}})",
                                R"("unevaluatedProperties": false,)"),
                    R"({"a": 1, "b": 2})"};
     }},
    {"a chain", 2000, 1,
     [](int n) {
       return Texts{definitions(n, chain, R"({"type": "null"})"), "1"};
     }},
    {"many members", 5000, 0,
     [](int n) {
       return Texts{
           R"({"allOf": [{"patternProperties": {"0$": true}}], "unevaluatedProperties": {"minimum": 0}})",
           "{" + sequence(n, R"("{0}": {0})") + "}"};
     }},
    {"many required properties", 1000, 0,
     [](int n) {
       return Texts{R"({"additionalProperties": false, "required": [)" + sequence(n, R"("{0}")") +
                        R"(], "properties": {)" + sequence(n, R"("{0}": true)") + "}}",
                    "{" + sequence(n, R"("{0}": {0})") + "}"};
     }},
    {"many errors", 5000, 100,
     [](int n) {
       return Texts{R"({"items": false})", "[" + sequence(n, "{0}") + "]"};
     }},
    {"a large enum", 2000, 0,
     [](int n) {
       const std::string values = "[" + sequence(n, R"("v{0}")") + "]";
       return Texts{R"({"items": {"enum": )" + values + "}}", values};
     }},
};

TEST(ExplainGrowth, TenTimesTheInputTakesAboutTenTimesTheSteps) {
  for (const Growth& growth : growths) {
    SCOPED_TRACE(growth.name);
    const auto steps = [&](int size, bool plain_walk) {
      const Texts texts = growth.make(size);
      Validator validator{compile(texts.schema)};
      const Report report =
          validator.explain(texts.document, {.annotations = true, .plain_walk = plain_walk});
      EXPECT_EQ(report.outcome, growth.errors == 0 ? Outcome::valid : Outcome::invalid) << report.message;
      EXPECT_EQ(report.errors.size(), growth.errors);
      return validator.steps();
    };
    for (const bool plain_walk : {false, true}) {
      EXPECT_LT(steps(10 * growth.size, plain_walk), 15 * steps(growth.size, plain_walk))
          << "plain walk: " << plain_walk;
    }
  }
}

// The steps that finding a document's one error takes, as a share of the plain walk's.
double share_of_plain_steps(std::string_view schema, const std::string& document) {
  Validator validator{compile(schema)};
  EXPECT_EQ(validator.explain(document, {.plain_walk = true}).errors.size(), 1U);
  const auto plain = static_cast<double>(validator.steps());
  EXPECT_EQ(validator.explain(document).errors.size(), 1U);
  return static_cast<double>(validator.steps()) / plain;
}

constexpr std::string_view lists_of_integers = R"({"type": ["array", "integer"], "items": {"$ref": "#"}})";

TEST(ExplainGrowth, PartsWithNothingWrongAreNotWalked) {
  const std::string list = "[" + sequence(100, "{0}") + "]";
  EXPECT_LT(share_of_plain_steps(lists_of_integers, "[" + sequence(100, list) + ", null]"), 0.5);
}

TEST(ExplainGrowth, ADeepErrorIsNotSoughtAgainFromEachLevel) {
  constexpr std::size_t depth = 500;
  const std::string document = test::repeat("[" + sequence(50, "{0}") + ",", depth);
  EXPECT_LT(share_of_plain_steps(lists_of_integers, document + "null" + std::string(depth, ']')), 3);
}

TEST(ExplainGrowth, AnnotationsDoNotDoubleWithEachLevel) {
  for (const Texts& texts :
       {Texts{definitions(30, doubling, R"({"title": "t"})"), "1"}, {overlapping, nested_arrays(30, "")}}) {
    const Report report = Validator{compile(texts.schema)}.explain(texts.document, {.annotations = true});
    EXPECT_FALSE(report.truncated);
    EXPECT_GT(report.annotations.size(), 0U);
    EXPECT_LT(report.annotations.size(), 1000U);
  }
}

TEST(ExplainGrowth, AnExponentialReportIsCutAndKeepsItsVerdict) {
  const struct {
    Texts texts;
    ExplainOptions options;
    Outcome outcome;
  } cases[] = {
      {{R"({"items": {"title": "t"}})", "[" + sequence(50'000, "{0}") + "]"},
       {.output = OutputFormat::list},
       Outcome::valid},
      {{R"({"additionalProperties": {"items": {"title": "t"}}})",
        "{\"" + test::repeat("\\u0001", 2000) + "\": [" + sequence(5000, "{0}") + "]}"},
       {.output = OutputFormat::basic},
       Outcome::valid},
      {{definitions(60, doubling, "true"), "1"}, {.output = OutputFormat::verbose}, Outcome::valid},
      {{overlapping, nested_arrays(60, "1")}, {.output = OutputFormat::hierarchical}, Outcome::invalid},
      {{overlapping, nested_arrays(60, "1")},
       {.all_errors = true, .output = OutputFormat::detailed},
       Outcome::invalid},
      {{definitions(2000, chain, "false"), "1"}, {.output = OutputFormat::verbose}, Outcome::invalid},
      {{R"({"items": {"enum": [)" + sequence(5000, R"("value {0}")") + "]}}",
        "[" + sequence(5000, R"("valeu {0}")") + "]"},
       {},
       Outcome::invalid},
  };
  Options options;
  options.limits.errors = SIZE_MAX;
  options.limits.report_size = 1 << 20;
  options.limits.document_depth = 10'000;
  Validator well_formed{compile(R"({"required": ["valid"]})", options)};
  for (const auto& row : cases) {
    const Report report =
        Validator{compile(row.texts.schema, options)}.explain(row.texts.document, row.options);
    EXPECT_EQ(report.outcome, row.outcome);
    EXPECT_TRUE(report.truncated);
    EXPECT_LE(report.output.size(), options.limits.report_size);
    EXPECT_LT(report.annotations.size() + report.errors.size(), 10'000U);
    if (row.options.output) {
      EXPECT_EQ(well_formed.check(report.output), Outcome::valid);
    }
  }
}

TEST(ExplainGrowth, ReadsALargeValueOnceForAllTheConstantsOfAUnion) {
  Validator validator{compile(R"({"oneOf": [)" + sequence(2000, R"({{"const": {0}}})") + "]}")};
  const Report report = validator.explain("[" + sequence(10'000, "[]") + "]");
  EXPECT_EQ(report.errors.at(0).reason, Reason::value);
  EXPECT_LT(validator.steps(), 200'000U);
}

TEST(ExplainGrowth, ChargesTheSearchForALongSecretName) {
  Options options;
  options.limits.work = 10;
  const std::string name = std::string(10'000, 'a') + "b";
  const Schema schema =
      compile(R"({"type": "object", "properties": {")" + name + R"(": {"writeOnly": true}}})", options);
  EXPECT_EQ(schema.explain('"' + std::string(100'000, 'a') + '"').limit, "work");
}

TEST(ExplainGrowth, StopsOnceTheErrorsAreCut) {
  std::string schema = R"({"allOf": [true)";
  for (int i = 0; i < 5'000; ++i) schema += R"(,{"maxLength":)" + std::to_string(i) + "}";
  Validator validator{compile(schema + "]}")};
  EXPECT_TRUE(validator.explain('"' + std::string(16'000, 'a') + '"').truncated);
  EXPECT_LT(validator.steps(), 200'000U);
}

}  // namespace
}  // namespace assay
