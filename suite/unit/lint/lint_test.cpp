// The library's `lint`. A case of rules.json has a `schema`, perhaps options by their names, and all its
// `findings` in order, each as "RULE POINTER" or "RULE POINTER: part of the message".
#include "assay/lint.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <set>

#include "../authoring/expand.h"
#include "assay/json.h"
#include "kit/files.h"
#include "paths.h"

namespace assay::test {
namespace {

using testing::HasSubstr;

std::string text_in(Value object, std::string_view name, std::string_view otherwise = {}) {
  const std::optional<Value> value = object.find(name);
  return std::string(value ? value->string() : otherwise);
}

std::vector<std::string> texts_in(Value object, std::string_view name) {
  std::vector<std::string> texts;
  if (const std::optional<Value> list = object.find(name)) {
    for (const Value item : list->items()) texts.emplace_back(item.string());
  }
  return texts;
}

TEST(Lint, GivesEachCaseItsFindings) {
  const json::Document cases(read_file(source_path("suite/unit/lint/rules.json")));
  std::set<std::string> rules_seen;
  for (const Value each : cases.root().items()) {
    const std::string schema = each.find("schema").value_or(Value{}).to_json();
    SCOPED_TRACE(schema);
    Options options;
    options.dialect = text_in(each, "dialect", "2020-12");
    options.fragment = text_in(each, "fragment");
    if (const std::optional<Value> registry = each.find("registry")) {
      for (const auto& [name, document] : registry->members())
        options.add_document(std::string(name), document);
    }
    LintOptions lint_options{texts_in(each, "disabled")};
    const std::vector<LintFinding> findings = lint(schema, options, lint_options).findings;

    std::vector<std::string> found, expected = texts_in(each, "findings");
    for (std::size_t i = 0; i < findings.size(); ++i) {
      found.push_back(findings[i].rule + " " + findings[i].pointer);
      rules_seen.insert(findings[i].rule);
      lint_options.disabled.push_back(findings[i].rule);
      const std::size_t colon = i < expected.size() ? expected[i].find(": ") : std::string::npos;
      if (colon == std::string::npos) continue;
      EXPECT_THAT(findings[i].message, HasSubstr(expected[i].substr(colon + 2)));
      expected[i].resize(colon);
    }
    EXPECT_EQ(found, expected);
    EXPECT_TRUE(lint(schema, options, lint_options).findings.empty()) << "with those rules switched off";
  }
  EXPECT_EQ(rules_seen.size(), lint_rules().size());
}

TEST(Lint, EveryRuleIsDocumented) {
  const std::string page = read_file(source_path("docs/lint.md"));
  for (const LintRule& rule : lint_rules()) EXPECT_THAT(page, HasSubstr(fmt::format("| `{}` |", rule.name)));
}

TEST(Lint, PlacesFindingsInTextButNotInValues) {
  const std::string schema = "{\"type\": \"string\",\n \"default\": 0}";
  const LintFinding finding = lint(schema).findings.at(0);
  EXPECT_EQ(finding.keyword, "default");
  EXPECT_EQ(finding.position.line, 2U);
  EXPECT_EQ(finding.position.column, 13U);

  const json::Document document(schema);
  const LintFinding of_value = lint(document.root()).findings.at(0);
  EXPECT_EQ(of_value.pointer, "/default");
  EXPECT_EQ(of_value.position.line, 0U);
}

TEST(Lint, KnowsCustomKeywordsAndFormats) {
  const std::string schema = R"({"types": "string", "format": "url"})";
  EXPECT_EQ(lint(schema).findings.size(), 2U);
  Options options;
  options.custom_keywords["types"] = [](Value) { return [](Value) { return true; }; };
  options.custom_formats["url"] = [](std::string_view) { return true; };
  EXPECT_TRUE(lint(schema, options).findings.empty());
}

TEST(Lint, RefusesUnusableSchemasAndUnknownRules) {
  EXPECT_THROW(lint(R"({"minimum": "1"})"), UnusableSchema);
  EXPECT_THROW(lint("{}", {}, {{"crossed"}}), std::invalid_argument);
}

std::string repeat(std::size_t count, const std::function<std::string(std::size_t)>& item) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += (i > 0 ? "," : "") + item(i);
  return text;
}

TEST(Lint, KeepsOnlySoManyFindings) {
  Options options;
  options.limits.errors = 3;
  const auto with = [&](std::size_t count) {
    return lint(R"({"type": "string", "examples": [)" + repeat(count, [](auto) { return "1"; }) + "]}",
                options);
  };
  EXPECT_FALSE(with(3).truncated);
  EXPECT_TRUE(with(4).truncated);
  EXPECT_EQ(with(4).findings.size(), 3U);
}

// Each example goes through every branch, so the work grows with the square of the schema.
TEST(Lint, StopsAtItsBudgetAndKeepsWhatItFound) {
  const std::string schema = fmt::format(R"({{"tpye": "number", "allOf": [{}], "examples": [{}]}})",
                                         repeat(500, [](auto) { return R"({"minimum":0})"; }),
                                         repeat(500, [](auto) { return "1"; }));
  Options options;
  options.limits.work = 20;
  const LintReport report = lint(schema, options);
  EXPECT_EQ(report.limit, "work");
  EXPECT_THAT(report.message, HasSubstr(R"(linting stopped at "#")"));
  EXPECT_EQ(report.findings.size(), 1U);
}

// With the whole of `work` for every byte, the padding would pay for all the examples.
TEST(Lint, RefusesALargeSchemaEarlyAndStillRunsTheCheapRules) {
  Options options;
  options.limits.work = 20;
  const LintReport report =
      lint(expand(R"({"allOf": [<{"minimum": 0}>], "examples": [<1>], "items": {"tpye": "null"}, "title": ")",
                  1500) +
               std::string(1'000'000, 'a') + "\"}",
           options);
  EXPECT_EQ(report.limit, "work");
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].rule, "keyword-typo");
}

// The budget is too small for work that grows with the square of these, and each has one slip at its far end.
TEST(Lint, TakesLinearWorkOnLargeSchemas) {
  const json::Document cases(read_file(source_path("suite/unit/lint/large.json")));
  Options options;
  options.limits.work = 100;
  for (const Value each : cases.root().items()) {
    SCOPED_TRACE(text_in(each, "name"));
    const LintReport report = lint(expand(text_in(each, "schema"), 5'000), options);
    EXPECT_EQ(report.message, "");
    ASSERT_EQ(report.findings.size(), 1U);
    EXPECT_EQ(report.findings[0].rule + " " + report.findings[0].pointer, text_in(each, "finding"));
  }
}

// Each level doubles the paths through the schema, and the chain is too long for the caller's stack.
TEST(Lint, TakesLinearWorkOnLongChainsOfSharedDefinitions) {
  constexpr std::size_t levels = 3000;
  const std::string chain = repeat(levels, [](std::size_t i) {
    return fmt::format(R"("{0}": {{"allOf": [{{"$ref": "#/$defs/{1}"}}, {{"$ref": "#/$defs/{1}"}}]}})", i,
                       i + 1);
  });
  Options options;
  options.limits.work = 100;
  const LintReport report =
      lint(fmt::format(R"({{"oneOf": [{{"$ref": "#/$defs/0"}}, {{"type": "null"}}], "default": 1,
                           "$defs": {{{}, "{}": {{"type": "string"}}}}}})",
                       chain, levels),
           options);
  EXPECT_EQ(report.message, "");
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].rule, "invalid-default");
}

}  // namespace
}  // namespace assay::test
