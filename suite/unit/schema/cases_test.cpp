// Runs suite/cases/preflight.json, dialects.json and references.json. A case has a `schema`, options by their
// names, and `usable`. An unusable one has the first problem's `keyword` and `pointer`, and perhaps its
// `document` and part of its `message`. A usable one may list `valid`, `invalid` and `undecided` documents,
// which its bundle must judge alike.
#include <gmock/gmock.h>

#include "kit/files.h"
#include "schema/helpers.h"

namespace assay::test {
namespace {

Options options_of_case(Value test) {
  const std::string profile = text_of(test, "profile");
  Options options = profile == "mcp" ? Options::mcp() : profile == "a2ui" ? Options::a2ui() : Options{};
  if (test.find("dialect")) options.dialect = text_of(test, "dialect");
  if (text_of(test, "formats") == "assert") options.formats = Formats::assert;
  if (text_of(test, "formats") == "ajv") options.formats = Formats::ajv;
  if (test.find("direction"))
    options.direction = text_of(test, "direction") == "request" ? Direction::request : Direction::response;
  options.name = text_of(test, "name");
  options.fragment = text_of(test, "fragment");
  options.root = text_of(test, "root");
  options.match_basename |= flag_of(test, "match_basename");
  options.property_dependencies = flag_of(test, "property_dependencies");
  if (const auto registry = test.find("registry")) {
    for (const Member& entry : registry->members())
      options.registry.emplace(entry.name, entry.value.to_json());
  }
  return options;
}

void expect_case_verdicts(Value test, const Schema& schema) {
  Validator validator(schema);
  for (const Outcome expected : {Outcome::valid, Outcome::invalid, Outcome::undecided}) {
    const std::optional<Value> documents = test.find(to_string(expected));
    if (!documents) continue;
    for (const Value document : documents->items()) {
      const std::string text = document.to_json();
      EXPECT_EQ(validator.check(text), expected) << text;
      EXPECT_EQ(validator.explain(text, {.plain_walk = true}).outcome, expected) << text;
    }
  }
}

void run_case(Value test) {
  const std::string schema = member_of(test, "schema").to_json();
  const Options options = options_of_case(test);
  if (flag_of(test, "usable")) {
    ASSERT_EQ(refusal_of(schema, options), "");
    expect_case_verdicts(test, compile(schema, options));
    SCOPED_TRACE("bundled");
    EXPECT_NO_THROW(expect_case_verdicts(test, compile_bundle(schema, options)));
    return;
  }
  const std::vector<Problem> problems = problems_of(schema, options);
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_EQ(problems[0].keyword, text_of(test, "keyword"));
  EXPECT_EQ(problems[0].pointer, text_of(test, "pointer"));
  EXPECT_EQ(problems[0].document, text_of(test, "document"));
  EXPECT_THAT(problems[0].message, testing::HasSubstr(text_of(test, "message")));
  EXPECT_THROW(bundle(schema, options), UnusableSchema);
}

void run_case_file(const std::string& name) {
  const json::Document cases(read_file(source_path("suite/cases") / name));
  ASSERT_GT(cases.root().size(), 0U);
  for (const Value test : cases.root().items()) {
    SCOPED_TRACE(text_of(test, "description"));
    run_case(test);
  }
}

TEST(SchemaCases, Preflight) { run_case_file("preflight.json"); }
TEST(SchemaCases, Dialects) { run_case_file("dialects.json"); }
TEST(SchemaCases, References) { run_case_file("references.json"); }

}  // namespace
}  // namespace assay::test
