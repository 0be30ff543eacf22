// SchemaStore's own samples, under default options. Skipped without the outside test data.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <iterator>
#include <map>
#include <string>

#include "cli/shell.h"
#include "paths.h"

namespace assay::test {
namespace {

// Some samples are labelled by what ajv does, against the specification. These are the right summaries.
const std::map<std::string, std::string> corrections = {
    // Both schemas declare draft 4, which has no `const`, so the branches of a `oneOf` that only `const`
    // tells
    // apart all match (core, section 5.6: keywords that are not supported are ignored).
    {"valid/function", "23 documents: 23 invalid"},
    {"valid/web-manifest", "7 documents: 6 valid, 1 invalid"},
    // local-missing-entry.json breaks only a `required` beside a `$ref`, which draft 7 ignores (core,
    // section 8.3).
    {"invalid/pre-commit-config", "4 documents: 1 valid, 3 invalid"}};

// The outcomes of the samples in the subfolders of `valid` or `invalid`, each named for its schema.
void expect_samples_are(const std::string& outcome) {
  const std::filesystem::path store = shared_path("schemastore");
  if (!std::filesystem::exists(store) || !std::filesystem::exists(program_path("assay")))
    GTEST_SKIP() << "there is no " << store << ", or the assay command is not built";
  const Sandbox sandbox;
  std::filesystem::create_directory_symlink(std::filesystem::absolute(store), sandbox.folder() / "store");
  for (const auto& folder : std::filesystem::directory_iterator(store / outcome)) {
    const std::string name = folder.path().filename();
    const ShellRun run = sandbox.run(
        fmt::format("assay validate --ref https://json.schemastore.org/=store/schemas "
                    "--ref https://www.schemastore.org/=store/schemas store/schemas/{0}.json store/{1}/{0}",
                    name, outcome));
    const auto count = std::distance(std::filesystem::directory_iterator(folder), {});
    const auto corrected = corrections.find(fmt::format("{}/{}", outcome, name));
    const std::string summary =
        corrected != corrections.end()
            ? corrected->second
            : fmt::format("{0} document{1}: {0} {2}", count, count == 1 ? "" : "s", outcome);
    EXPECT_NE(run.output.find(summary + "\n"), std::string::npos) << name << "\n" << run.output;
  }
}

TEST(SchemaStore, ValidSamplesPass) { expect_samples_are("valid"); }
TEST(SchemaStore, InvalidSamplesFail) { expect_samples_are("invalid"); }

TEST(SchemaStore, ScanFindsEachPlantedMistakeAndNothingElse) {
  const std::filesystem::path store = std::filesystem::absolute(shared_path("schemastore"));
  if (!std::filesystem::exists(store) || !std::filesystem::exists(program_path("assay")))
    GTEST_SKIP() << "there is no " << store << ", or the assay command is not built";
  const struct {
    std::string name;
    std::string text;  // "@" stands for `right` or `wrong`
    std::string right;
    std::string wrong;
    std::string place;  // of the error; empty for a file that is not to be checked
  } files[] = {
      {".github/workflows/ci.yml",
       "on: [push]\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make\n        @: "
       "bash\n",
       "shell", "shel", "7:9"},
      {"notes.yaml", "on: @\n", "1", "[", ""},
      {"package.json", "{\n  \"name\": \"shop\",\n  \"private\": @\n}\n", "true", "1", "3:14"},
      {"pyproject.toml", "[project]\nname = \"shop\"\nversion = \"1.0\"\n[tool.ruff]\nline-length = @\n",
       "100", "\"long\"", "5:15"},
      {"web/node_modules/left/package.json", "{\"name\": @}", "1", "2", ""},
      {"web/tsconfig.json", "{\n  // Strict.\n  \"compilerOptions\": {\"strict\": @,},\n}\n", "true",
       "\"yes\"", "3:33"},
  };
  const Sandbox sandbox;
  sandbox.write(".gitignore", "node_modules/\n");
  const std::string scan = fmt::format(
      "assay scan --catalog '{0}/catalog.json' --ref '{0}/schemas' 2>/dev/null | grep -v '|' | cut -d : -f "
      "1-3",
      store.native());
  for (const bool has_mistakes : {false, true}) {
    std::string expected;
    for (const auto& [name, text, right, wrong, place] : files) {
      sandbox.write(name, std::string(text).replace(text.find('@'), 1, has_mistakes ? wrong : right));
      if (has_mistakes && !place.empty()) expected += fmt::format("{}:{}\n", name, place);
    }
    expected += fmt::format("4 documents: 4 {}\n1 file had no schema (see --list)\n",
                            has_mistakes ? "invalid" : "valid");
    EXPECT_EQ(sandbox.run(scan).output, expected);
  }
}

}  // namespace
}  // namespace assay::test
