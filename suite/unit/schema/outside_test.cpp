// Real schemas from the outside test data. Each test is skipped without it.
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "kit/files.h"
#include "schema/dialect.h"
#include "schema/helpers.h"

namespace assay::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

std::vector<json::Document> json_lines(const fs::path& path) {
  std::vector<json::Document> documents;
  for (const std::string& line : read_lines(path)) documents.emplace_back(line);
  return documents;
}

Outcome verdict_of(bool valid) { return valid ? Outcome::valid : Outcome::invalid; }

class Outside : public testing::Test {
  void SetUp() override {
    for (const char* folder : {"corpus", "mcp", "a2ui", "metaschemas", "JSON-Schema-Test-Suite"}) {
      if (!fs::exists(shared_path(folder))) GTEST_SKIP() << "there is no " << shared_path(folder);
    }
  }
};

TEST_F(Outside, NoCorpusOrMcpSchemaIsRefused) {
  std::size_t count = 0;
  for (const char* folder : {"corpus", "mcp/schema"}) {
    for (const fs::path& file : files_below(shared_path(folder))) {
      if (file.filename() != "schema.json") continue;
      EXPECT_NO_THROW(compile_bundle(read_file(file), {})) << file;
      EXPECT_EQ(refusal_of(read_file(file)), "") << file;
      ++count;
    }
  }
  EXPECT_GE(count, 27U);
}

TEST_F(Outside, McpToolSchemasCompileUnderTheProfile) {
  std::size_t count = 0;
  for (const json::Document& tool : json_lines(shared_path("mcp/tools.jsonl"))) {
    for (const char* name : {"inputSchema", "outputSchema"}) {
      const std::optional<Value> schema = tool.root().find(name);
      if (!schema) continue;
      EXPECT_EQ(refusal_of(schema->to_json(), Options::mcp()), "") << text_of(tool.root(), "name");
      ++count;
    }
  }
  EXPECT_GE(count, 117U);
}

TEST_F(Outside, McpExamplesAreValid) {
  const fs::path folder = shared_path("mcp/schema/2026-07-28");
  const std::string schema = read_file(folder / "schema.json");
  const std::vector<fs::path> examples = files_below(folder / "examples");
  EXPECT_EQ(examples.size(), 129U);
  for (const fs::path& example : examples) {
    Options options;
    options.fragment = "/$defs/" + example.parent_path().filename().string();
    Validator validator(compile(schema, options));
    EXPECT_EQ(validator.check(read_file(example)), Outcome::valid) << example;
  }
}

Options a2ui_options(const fs::path& revision, const std::string& catalog) {
  Options options = Options::a2ui();
  for (const fs::path& file : files_below(revision / "json"))
    options.registry[file.filename()] = read_file(file);
  options.registry["catalog.json"] = read_file(revision / catalog);
  return options;
}

TEST_F(Outside, NoA2uiSchemaIsRefused) {
  for (const fs::directory_entry& revision : fs::directory_iterator(shared_path("a2ui"))) {
    const Options options = a2ui_options(revision, "catalogs/basic/catalog.json");
    for (const auto& [name, text] : options.registry) {
      EXPECT_EQ(refusal_of(text, options), "") << revision << name;
    }
  }
}

TEST_F(Outside, A2uiMessagesGetTheirVerdicts) {
  struct Validators {
    Validator annotating, asserting, bundled;
  };
  std::size_t count = 0;
  for (const fs::directory_entry& revision : fs::directory_iterator(shared_path("a2ui"))) {
    std::map<std::pair<std::string, std::string>, Validators> by_binding;
    for (const json::Document& line : json_lines(revision.path() / "flat.jsonl")) {
      const Value test = line.root();
      const std::pair binding{text_of(test, "schema"), text_of(test, "catalog")};
      if (!by_binding.contains(binding)) {
        const std::string schema = read_file(revision.path() / binding.first);
        Options options = a2ui_options(revision, binding.second);
        Validator annotating(compile(schema, options));
        options.formats = Formats::assert;
        by_binding.emplace(binding, Validators{std::move(annotating), Validator(compile(schema, options)),
                                               Validator(compile_bundle(schema, options))});
      }
      SCOPED_TRACE(text_of(test, "file") + ": " + text_of(test, "description"));
      Validators& validators = by_binding.at(binding);
      const std::string data = member_of(test, "data").to_json();
      EXPECT_EQ(validators.annotating.check(data), verdict_of(flag_of(test, "validWithoutFormats")));
      EXPECT_EQ(validators.asserting.check(data), verdict_of(flag_of(test, "valid")));
      EXPECT_EQ(validators.bundled.check(data), verdict_of(flag_of(test, "valid")));
      ++count;
    }
  }
  EXPECT_EQ(count, 636U);
}

void expect_bundles_pass(const fs::path& file, const Options& options) {
  const json::Document cases(read_file(file));
  for (const Value group : cases.root().items()) {
    SCOPED_TRACE(file.string() + ": " + text_of(group, "description"));
    const std::string schema = member_of(group, "schema").to_json();
    std::optional<Validator> validator;
    EXPECT_NO_THROW(validator.emplace(compile_bundle(schema, options)));
    if (!validator) continue;
    std::optional<Validator> local;
    try {
      local.emplace(compile_bundle(schema, options, {.local_refs = true}));
    } catch (const UnusableSchema& unusable) {
      EXPECT_TRUE(unusable.problems()[0].message.ends_with("made local")) << unusable.what();
    }
    for (const Value test : member_of(group, "tests").items()) {
      const std::string data = member_of(test, "data").to_json();
      EXPECT_EQ(validator->check(data), verdict_of(flag_of(test, "valid")));
      EXPECT_EQ(local ? local->check(data) : validator->check(data), verdict_of(flag_of(test, "valid")));
    }
  }
}

TEST_F(Outside, BundlesPassTheOfficialTestsOfReferences) {
  const fs::path suite = shared_path("JSON-Schema-Test-Suite");
  Options options;
  for (const fs::path& file : files_below(suite / "remotes")) {
    options.registry["http://localhost:1234/" + fs::relative(file, suite / "remotes").string()] =
        read_file(file);
  }
  options.property_dependencies = true;
  const std::set<std::string> topics{"ref",
                                     "refRemote",
                                     "dynamicRef",
                                     "recursiveRef",
                                     "anchor",
                                     "id",
                                     "defs",
                                     "definitions",
                                     "vocabulary",
                                     "cross-draft",
                                     "format-assertion",
                                     "unknownKeyword",
                                     "refOfUnknownKeyword"};
  std::size_t count = 0;
  for (const std::string dialect : {"3", "4", "6", "7", "2019-09", "2020-12", "v1"}) {
    options.dialect = dialect;
    for (const fs::path& file :
         files_below(suite / "tests" / (dialect == "v1" ? dialect : "draft" + dialect))) {
      if (!topics.contains(file.stem())) continue;
      expect_bundles_pass(file, options);
      ++count;
    }
  }
  EXPECT_GT(count, 40U);
}

// Compact JSON without annotations. Under `properties` and its like, the same words are names.
std::string without_annotations(Value value, bool holds_names) {
  static const std::set<std::string_view> annotations{"title", "description", "$comment", "default",
                                                      "deprecated"};
  static const std::set<std::string_view> maps{"properties", "$defs", "definitions"};
  std::string text;
  if (value.type() == Type::array) {
    for (const Value item : value.items()) text += without_annotations(item, false) + ",";
    return "[" + text + "]";
  }
  if (value.type() != Type::object) return value.to_json();
  for (const Member& member : value.members()) {
    if (!holds_names && annotations.contains(member.name)) continue;
    text.append(member.name).append(":");
    text += without_annotations(member.value, !holds_names && maps.contains(member.name)) + ",";
  }
  return "{" + text + "}";
}

TEST_F(Outside, BuiltInMetaSchemasMatchThePublishedOnes) {
  std::size_t count = 0;
  for (const fs::path& file : files_below(shared_path("metaschemas"))) {
    if (file.filename() == "LICENSE") continue;
    const json::Document published(read_file(file));
    const schema::BuiltIn* built_in =
        schema::find_built_in(text_of(published.root(), "$id") + text_of(published.root(), "id"));
    ASSERT_NE(built_in, nullptr) << file;
    EXPECT_EQ(without_annotations(json::Document(built_in->text).root(), false),
              without_annotations(published.root(), false));
    ++count;
  }
  EXPECT_EQ(count, 21U);
}

}  // namespace
}  // namespace assay::test
