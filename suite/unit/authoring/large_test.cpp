// Comparing and generating on large schemas, with a budget that is too small for work that grows with their
// square. A schema of large.json is written as `expand` takes it, and is wider with 9 for each ? than with 8.
#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "authoring/compat.h"
#include "authoring/generator.h"
#include "expand.h"
#include "kit/files.h"
#include "paths.h"

namespace assay::authoring {
namespace {

std::vector<Tree> large_cases() {
  return Tree::parse(read_file(test::source_path("suite/unit/authoring/large.json"))).children;
}

Schema compile_large(std::string text, char digit) {
  std::ranges::replace(text, '?', digit);
  Options options;
  options.limits.work = 200;
  options.limits.errors = 2;
  return compile(test::expand(text, 4'000), options);
}

TEST(LargeSchemas, AreProvedWiderAndShownNarrower) {
  for (const Tree& one : large_cases()) {
    SCOPED_TRACE(one.at("name").text);
    const Schema narrow = compile_large(one.at("schema").text, '8');
    const Schema wide = compile_large(one.at("schema").text, '9');
    EXPECT_EQ(to_string(CompatCheck(narrow, wide).finish().verdict), "compatible");
    EXPECT_EQ(to_string(CompatCheck(wide, narrow).finish().verdict), "breaking");
  }
}

TEST(LargeSchemas, GetDocuments) {
  for (const Tree& one : large_cases()) {
    SCOPED_TRACE(one.at("name").text);
    const Schema schema = compile_large(one.at("schema").text, '8');
    const std::optional<Tree> document = Generator(schema).valid();
    ASSERT_TRUE(document);
    EXPECT_EQ(schema.check(document->to_json()), Outcome::valid);
  }
}

TEST(LargeSchemas, AreNotProvedWhereANewBranchSharesATag) {
  const std::string start =
      R"({'type': 'object', 'oneOf': [<{'required': ['k'], 'properties': {'k': {'const': %}}}>)";
  for (const char* added : {"{'properties': {'k': {'enum': [-1, 3999]}}}", "{'required': ['x']}"}) {
    CompatCheck check(compile_large(start + "]}", '8'), compile_large(start + "," + added + "]}", '8'));
    EXPECT_EQ(to_string(check.finish().verdict), "breaking") << added;
  }
}

// With the whole of `work` for every byte, the padding would pay for the string.
TEST(LargeSchemas, GetLittleMoreBudgetForTheirSize) {
  Options options;
  options.limits.work = 20;
  const std::string padding(1'000'000, 'a');
  Generator generator(
      compile(R"({"type": "string", "minLength": 5e6, "title": ")" + padding + "\"}", options));
  EXPECT_FALSE(generator.valid());
  EXPECT_EQ(generator.obstacle().limit, "work");
}

}  // namespace
}  // namespace assay::authoring
