// The calls that a gateway makes: on a part of a message, on JSON Lines, on values, and without exceptions.
#include <random>

#include <gmock/gmock.h>
#include <simdjson.h>
#include <nlohmann/json.hpp>

#include "assay/json.h"
#include "library/allocations.h"
#include "library/support.h"

namespace assay::test {
namespace {

using testing::HasSubstr;

TEST(Part, IsValidOnlyIfItIsSoForBothReaders) {
  const Schema schema = compile(R"({"required": ["n"], "properties": {"n": {"maximum": 9007199254740992}}})");
  const struct {
    const char* text;
    const char* pointer;
    const char* if_absent;
    Outcome outcome;
  } cases[] = {
      {R"({"p": {"a": {"n": 1}}})", "/p/a", "", Outcome::valid},
      {R"({"x": 1e400, "p": {"a": {"n": 9007199254740992.1}}})", "/p/a", "", Outcome::invalid},
      {R"({"a/b": [0, {"n": 1}]})", "/a~1b/1", "", Outcome::valid},
      {R"({"n": 1})", "", "", Outcome::valid},
      {R"({"p": {"a": {}}, "p": {"a": {"n": 1}}})", "/p/a", "", Outcome::invalid},
      {R"({"p": {"a": {"n": 1}, "\u0061": {}}})", "/p/a", "", Outcome::invalid},
      {R"({"p": {"a": {"n": 1}, "a": {"n": 2}}})", "/p/a", "", Outcome::valid},
      {R"({"p": {"a": {"n": 1e30, "n": 1}}})", "/p/a", "", Outcome::invalid},
      {R"({"p": {}, "p": {"a": {"n": 1}}})", "/p/a", "{}", Outcome::invalid},
      {R"({"p": {}, "p": {"a": {"n": 1}}})", "/p/a", "", Outcome::malformed},
      {R"({"p": {}})", "/p/a", R"({"n": 1})", Outcome::valid},
      {R"({"p": {}})", "/p/a", "", Outcome::malformed},
      {R"([{"n": 1}])", "/00", "", Outcome::malformed},
      {R"({"p": {}})", "p", R"({"n": 1})", Outcome::malformed},
      {R"({"p": {"n": 1}, "q": })", "/p", "", Outcome::malformed},
  };
  for (const auto& entry : cases) {
    SCOPED_TRACE(entry.text);
    const Input part = Input(entry.text).at(entry.pointer, entry.if_absent);
    EXPECT_EQ(schema.check(part), entry.outcome);
    for (const bool plain_walk : {false, true}) {
      ExplainOptions options;
      options.plain_walk = plain_walk;
      const Report report = schema.explain(part, options);
      EXPECT_EQ(report.outcome, entry.outcome);
      EXPECT_EQ(report.errors.size(), entry.outcome == Outcome::invalid ? 1U : 0U);
    }
  }
}

TEST(Part, HasItsErrorsLocatedWithinIt) {
  const nlohmann::json message = nlohmann::json::parse(R"({"params": {"days": 30}})");
  const Report report =
      compile(R"({"properties": {"days": {"maximum": 14}}})").explain(Input(message).at("/params"));
  ASSERT_EQ(report.errors.size(), 1U);
  EXPECT_EQ(report.errors[0].instanceLocation, "/days");
}

TEST(Incomplete, IsEveryProperStartOfADocumentAndNothingElse) {
  const Schema schema = compile("true");
  Report why;
  const std::string whole = R"( {"a\n": [true, false, null, -1.5e+10, "\u00e9\ud83d\ude00 é€😀)"
                            "\xE0\xA0\x80\xED\x9F\xBF"
                            R"("], "b": {}})";
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_EQ(schema.check(whole.substr(0, size), why), Outcome::malformed);
    EXPECT_TRUE(why.incomplete) << whole.substr(0, size);
  }
  for (const char* hopeless :
       {"[1,]", "[tru ", "[trx", "{tr", "[01", R"([1 "a)", R"({"a" "b)", R"("a" "b)", R"(["\x)", R"(["\udc)",
        R"(["\ud800x)", R"(["\ud800\u00)", "[\"\xFF", "[\"\xC0", "[\xC3", "{} {", "]"}) {
    EXPECT_EQ(schema.check(hopeless, why), Outcome::malformed);
    EXPECT_FALSE(why.incomplete) << hopeless;
  }
}

TEST(Check, TellsWhyItIsUndecided) {
  Options options;
  options.limits.document_depth = 2;
  const Schema schema = compile("true", options);
  Report why;
  EXPECT_EQ(schema.check("[[[]]]", why), Outcome::undecided);
  EXPECT_EQ(why.limit, "document_depth");
  EXPECT_THAT(why.message, HasSubstr("nests deeper"));
  EXPECT_EQ(schema.check("[[]]", why), Outcome::valid);
  EXPECT_EQ(why.message, "");
}

TEST(Check, KeepsEachSchemasOwnLimits) {
  std::vector<Schema> schemas;
  for (std::size_t depth = 1; depth <= 7; ++depth) {
    Options options;
    options.limits.document_depth = depth;
    schemas.push_back(compile("true", options));
  }
  std::mt19937 random(1);
  for (int i = 0; i < 200; ++i) {
    const std::size_t limit = 1 + random() % 7;
    const std::size_t depth = 1 + random() % 7;
    EXPECT_EQ(schemas[limit - 1].check(nested_arrays(depth, "")),
              depth <= limit ? Outcome::valid : Outcome::undecided);
  }
}

TEST(Check, MayBeCalledFromACustomKeyword) {
  const Schema inner = compile(R"({"items": {"type": "integer"}})");
  Options options;
  options.custom_keywords["embedded"] = [&](Value) {
    return [&](Value instance) {
      return (instance.type() == Type::string ? inner.check(instance.string()) : inner.check(instance)) ==
             Outcome::valid;
    };
  };
  const Schema outer = compile(R"({"items": {"embedded": true}})", options);
  expect_outcome(outer, R"(["[1, 2]", [3], "[4]"])", Outcome::valid);
  expect_outcome(outer, R"(["[1, 2]", [3.5], "[4]"])", Outcome::invalid);
  expect_outcome(outer, R"(["[1, 2]", [3], "[null]"])", Outcome::invalid);
}

TEST(Memory, IsSharedBySchemasAndGivenBackAfterAHugeDocument) {
  const auto allocations_for = [](const Schema& schema, const std::string& text) {
    const std::size_t before = allocations;
    EXPECT_EQ(schema.check(text), Outcome::valid);
    return allocations - before;
  };
  const Schema one = compile(R"({"items": {"type": "string"}})");
  const Schema other = compile(R"({"maxItems": 1})");
  const std::string usual = "[\"" + std::string(100'000, 'x') + "\"]";
  allocations_for(one, usual);
  EXPECT_EQ(allocations_for(other, usual), 0U);
  allocations_for(one, "[\"" + std::string(5'000'000, 'x') + "\"]");
  EXPECT_GT(allocations_for(one, usual), 0U) << "the huge document's memory was kept";
  EXPECT_EQ(allocations_for(one, usual), 0U);
  release_memory();
  EXPECT_GT(allocations_for(one, usual), 0U);
}

TEST(Lines, GiveWhatCheckGivesForEachRow) {
  Options options;
  options.limits.document_depth = 4;
  const Schema schema =
      compile(R"({"items": {"maximum": 1}, "properties": {"a": {"type": "integer"}}})", options);
  const std::vector<std::string> sound = {"[1]",
                                          "[2]",
                                          R"({"a": 1})",
                                          R"({"a": "é"})",
                                          " [0, 1]\r",
                                          "{}",
                                          "",
                                          " \t\r",
                                          "1",
                                          "null",
                                          R"("s")",
                                          "[1.00000000000000000001]",
                                          "[1e400]",
                                          R"({"a": 0.5, "a": 1})",
                                          "[[[[]]]]",
                                          "[[[[[]]]]]",
                                          "[[[[1]]]]",
                                          "[" + std::string(9'000, ' ') + "2]"};
  const std::vector<std::string> broken = {
      "[",  "[[[",   "]",    "[1,", "1]",        "] [1]",      "[1] [1]",    "[1],",         R"({"a":)",
      "1}", "[tru]", "[1]x", "\\",  R"(["open)", R"(close"])", "[\"\xFF\"]", R"(["\ud800"])"};
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    // The last few kinds of broken row spoil a whole batch, so most rounds go without them.
    const std::size_t kinds_broken = round % 3 == 0 ? broken.size() : broken.size() - 4;
    std::string text = round % 2 == 0 ? "" : "\xEF\xBB\xBF";
    std::vector<std::pair<std::size_t, Outcome>> expected;
    for (std::size_t line = 1, lines = random() % 80; line <= lines; ++line) {
      const std::string& row =
          random() % 3 == 0 ? broken[random() % kinds_broken] : sound[random() % sound.size()];
      text += row + (line < lines || round % 5 != 0 ? "\n" : "");
      if (row.find_first_not_of(" \t\r") != row.npos) expected.emplace_back(line, schema.check(row));
    }
    std::vector<std::pair<std::size_t, Outcome>> found;
    for (const Row& row : schema.check_lines(text)) found.emplace_back(row.line, row.outcome);
    ASSERT_EQ(found, expected) << "round " << round;
  }
}

TEST(Compile, TakesValuesForTheSchemaAndTheRegistry) {
  Options options;
  options.add_document("cents", nlohmann::json{{"multipleOf", 0.01}});
  const std::string listed = R"({"inputSchema": {"items": {"$ref": "cents"}}})";
  const json::Document document(listed);
  simdjson::dom::parser parser;
  for (const Schema& schema : {compile(nlohmann::json::parse(listed)["inputSchema"], options),
                               compile(parser.parse(listed)["inputSchema"], options),
                               compile(*document.root().find("inputSchema"), options),
                               compile(Input(listed).at("/inputSchema"), options)}) {
    EXPECT_EQ(schema.check("[19.99]"), Outcome::valid);
    EXPECT_EQ(schema.check("[19.995]"), Outcome::invalid);
  }
}

TEST(Compile, CanReturnItsProblems) {
  EXPECT_TRUE(try_compile("{}").schema);
  Options no_such_dialect;
  no_such_dialect.dialect = "5";
  for (const CompileResult& result :
       {try_compile(R"({"required": true})"), try_compile("{"), try_compile("{}", no_such_dialect),
        try_compile(nlohmann::json{{"maximum", NAN}})}) {
    EXPECT_FALSE(result.schema);
    EXPECT_EQ(result.problems.size(), 1U);
  }
}

}  // namespace
}  // namespace assay::test
