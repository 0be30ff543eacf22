// What counts as a JSON document, and where things are in it.
#include <random>

#include <gmock/gmock.h>

#include "library/support.h"

namespace assay::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

TEST(Text, MalformedTextIsNamedWithItsPlaceAndCause) {
  const struct {
    std::string text;
    std::size_t line;
    std::size_t column;
    std::string cause;
  } cases[] = {
      {"", 1, 1, "empty"},
      {" \r\n", 2, 1, "empty"},
      {"\xEF\xBB\xBF", 1, 1, "empty"},
      {"\xFF\xFE{\0}\0"s, 1, 1, "UTF-16"},
      {"\0{\0}"s, 1, 1, "UTF-16"},
      {"{\0}\0"s, 1, 1, "UTF-16"},
      {"{\n  // why\n}", 2, 3, "comment"},
      {"[1/* why */]", 1, 3, "comment"},
      {"1 // why", 1, 3, "comment"},
      {"[1,\r\n 2,\r\n]", 2, 3, "trailing comma"},
      {R"({"é": 1,})", 1, 8, "trailing comma"},
      {R"("\ud800")", 1, 2, "lone surrogate"},
      {R"(["\udc00"])", 1, 3, "lone surrogate"},
      {R"({"\ud800\u0041": 1})", 1, 3, "lone surrogate"},
      {R"(["\ud800\ud800"])", 1, 3, "lone surrogate"},
      {R"("C:\dir")", 1, 4, "escape"},
      {"\"caf\xE9\"", 1, 5, "UTF-8"},
      {"\"a\tb\"", 1, 3, "control character"},
      {"[\"a\n]", 1, 4, "line break"},
      {"[\"a", 1, 2, "not closed"},
      {"[1", 1, 3, "the end of the text"},
      {"[1}", 1, 3, R"(expected "," or "]")"},
      {"{a: 1}", 1, 2, "double quotes"},
      {R"({"a" 1})", 1, 6, R"(expected ":")"},
      {"{} {}", 1, 4, "the end of the document"},
      {"[NaN]", 1, 2, "NaN"},
      {"[01]", 1, 2, "01"},
      {"-", 1, 1, "a JSON value"},
      {"1.", 1, 1, "a JSON value"},
      {"truex", 1, 1, "truex"},
      {"falsx", 1, 1, "falsx"},
      {"null\0"s, 1, 1, "a JSON value"},
      {"[1e999, 1e]", 1, 9, "a JSON value"},
      {"\xEF\xBB\xBF\xEF\xBB\xBF{}", 1, 1, "byte-order mark"},
  };
  const Schema anything = compile("true");
  for (const auto& entry : cases) {
    SCOPED_TRACE(entry.text);
    expect_outcome(anything, entry.text, Outcome::malformed);
    const Report report = Validator{anything}.explain(entry.text);
    EXPECT_THAT(report.message, HasSubstr(entry.cause));
    EXPECT_EQ(report.position.line, entry.line);
    EXPECT_EQ(report.position.column, entry.column);
  }
}

TEST(Text, AByteOrderMarkIsSkipped) {
  const Schema schema = compile("\xEF\xBB\xBF{\"items\": {\"minimum\": 1}}");
  expect_outcome(schema, "\xEF\xBB\xBF[1, 1e400]\r\n", Outcome::valid);
  expect_outcome(schema, "\xEF\xBB\xBF[0.99999999999999999999]", Outcome::invalid);
}

TEST(Text, ARepeatedNameMustSuitBothReaders) {
  const std::string tagged = R"({"oneOf": [{"properties": {"t": {"const": "a"}, "n": {"type": "string"}}},
                                           {"properties": {"t": {"const": "b"}, "n": {"type": "number"}}}]})";
  const struct {
    std::string schema;
    std::string document;
    bool valid;
  } cases[] = {
      {R"({"properties": {"a": {"type": "string"}}})", R"({"a": "x", "a": "y"})", true},
      {R"({"properties": {"a": {"type": "string"}}})", R"({"a": 1, "a": "y"})", false},
      {R"({"properties": {"a": {"type": "string"}}})", R"({"a": "x", "\u0061": 1})", false},
      {R"({"properties": {"a": {"type": "string"}}})", R"({"a": "x", "a": 1, "a": "y"})", true},
      {R"({"not": {"properties": {"a": {"type": "string"}}}})", R"({"a": 1, "a": "y"})", false},
      {R"({"not": {"additionalProperties": {"type": "string"}}})", R"({"a": "x", "a": 1})", false},
      {R"({"not": {"patternProperties": {"a": {"type": "string"}}}})", R"({"a": 1, "a": "y"})", false},
      {R"({"required": ["a", "b"]})", R"({"a": 1, "a": 2})", false},
      {R"({"minProperties": 2})", R"({"a": 1, "a": 2})", false},
      {R"({"maxProperties": 1})", R"({"a": 1, "a": 2})", true},
      {R"({"const": {"a": 1}})", R"({"a": 1, "a": 1.0})", true},
      {R"({"const": {"a": 1, "b": 1}})", R"({"a": 1, "a": 1})", false},
      {R"({"uniqueItems": true})", R"([{"a": 1, "a": 2}, {"a": 2}])", false},
      {R"({"uniqueItems": true})", R"([{"a": 1, "a": 2}, {"a": 1}])", false},
      {R"({"uniqueItems": true})", R"([{"a": 1, "b": 0, "a": 2}, {"a": 1, "b": 0}])", false},
      {R"({"uniqueItems": true})", R"([{"a": 1, "a": 2}, {"a": 2, "a": 1}])", true},
      {R"({"additionalProperties": {"const": 1e400}})", R"({"a": 10e399, "a": 1, "a": 1e400})", true},
      {tagged, R"({"t": "a", "n": "x", "t": "b"})", false},
      {tagged, R"({"t": "a", "n": "x", "t": "b", "n": 1})", true},
  };
  for (const auto& entry : cases) {
    SCOPED_TRACE(entry.schema);
    expect_outcome(compile(entry.schema), entry.document, entry.valid ? Outcome::valid : Outcome::invalid);
  }
}

TEST(Text, PointersAreLocated) {
  const std::string text = "\xEF\xBB\xBF{\"é\": [1, {\"a/b\": \"]\"}],\r\n \"\\u0062\": null, \"\": {}}";
  const struct {
    std::string pointer;
    std::size_t line;
    std::size_t name_column;
    std::size_t value_column;
  } cases[] = {
      {"/b", 2, 2, 12},  {"", 1, 1, 1},    {"/é/1/a~1b", 1, 12, 19},
      {"/é/0", 1, 8, 8}, {"/", 2, 18, 22}, {"/é/7/missing", 1, 2, 7},
  };
  std::vector<std::string> pointers;
  for (const auto& entry : cases) pointers.push_back(entry.pointer);
  const std::vector<Place> places = locate(text, pointers);
  ASSERT_EQ(places.size(), pointers.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    SCOPED_TRACE(pointers[i]);
    EXPECT_EQ(places[i].value.line, cases[i].line);
    EXPECT_EQ(places[i].name.column, cases[i].name_column);
    EXPECT_EQ(places[i].value.column, cases[i].value_column);
  }
}

// Integer arithmetic on the digits says what the answer must be, however the two numbers are spelt.
TEST(Text, DecimalsFollowIntegerArithmetic) {
  std::mt19937_64 random(20270102);
  const auto spell = [&](std::uint64_t units, std::size_t places) {
    if (random() % 2 == 0) return std::to_string(units) + "e-" + std::to_string(places);
    std::string digits = std::to_string(units);
    if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
    return digits.insert(digits.size() - places, ".") + repeat("0", 1 + random() % 2 * 20);
  };
  for (int round = 0; round < 300; ++round) {
    const std::size_t places = random() % 25;
    const std::uint64_t step = 1 + (random() >> (30 + random() % 34));
    const std::uint64_t bound = step * (random() >> (35 + random() % 29));
    const std::string schema =
        R"({"multipleOf": )" + spell(step, places) + R"(, "minimum": )" + spell(bound, places) + "}";
    SCOPED_TRACE(schema);
    const Schema compiled = compile(schema);
    for (const std::uint64_t units :
         {bound, bound + 1, bound + step, bound - std::min(bound, step), bound / 2}) {
      const bool valid = units % step == 0 && units >= bound;
      expect_outcome(compiled, spell(units, places), valid ? Outcome::valid : Outcome::invalid);
    }
  }
}

}  // namespace
}  // namespace assay::test
