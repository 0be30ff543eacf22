// Holds the readers to the YAML test suite and to toml-test's list for TOML 1.1, if those are at hand.
//
// Each file that has a value goes through the command, with that value as the schema's `const`.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "cli/shell.h"
#include "paths.h"

namespace assay::test {
namespace {

using Json = nlohmann::json;

// The outcome of each document of the file, in order.
std::vector<std::string> outcomes_of(const std::string& output) {
  std::vector<std::string> outcomes;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) outcomes.push_back(Json::parse(line).at("outcome"));
  return outcomes;
}

// The command leaves out the empty documents of a stream, and reads a stream with no other as null.
std::vector<Json> yaml_documents(const std::string& concatenated) {
  std::vector<Json> documents;
  for (std::istringstream in(concatenated); !(in >> std::ws).eof();) {
    Json document;
    in >> document;
    if (!document.is_null()) documents.push_back(document);
  }
  if (documents.empty()) documents.emplace_back(nullptr);
  return documents;
}

void expect_yaml_documents(const Sandbox& sandbox, const std::vector<Json>& documents) {
  for (std::size_t i = 0; i < documents.size(); ++i) {
    sandbox.write("schema.json", Json{{"const", documents[i]}}.dump());
    const std::string output = sandbox.run("assay validate schema.json case.yaml -o json").output;
    const std::vector<std::string> outcomes = outcomes_of(output);
    ASSERT_EQ(outcomes.size(), documents.size()) << output;
    EXPECT_EQ(outcomes[i], "valid") << output;
  }
}

TEST(FileFormats, YamlTestSuite) {
  std::ifstream cases(shared_path("file-formats/yaml-test-suite.jsonl"));
  if (!cases || !std::filesystem::exists(program_path("assay")))
    GTEST_SKIP() << "needs the suite and the command";
  const Sandbox sandbox;
  sandbox.write("true.json", "true");
  int count = 0;
  for (std::string line; std::getline(cases, line); ++count) {
    const Json test = Json::parse(line);
    const std::string yaml = test.at("yaml");
    SCOPED_TRACE(test.at("name").get<std::string>() + "\n" + yaml);
    sandbox.write("case.yaml", yaml);
    if (test.at("error") == false && test.contains("json")) {
      expect_yaml_documents(sandbox, yaml_documents(test.at("json")));
      continue;
    }
    // Valid YAML without a JSON value may be read, with its keys as strings, or refused.
    const int status = sandbox.run("assay validate -q true.json case.yaml").status;
    EXPECT_TRUE(status == 2 || (status == 0 && test.at("error") == false)) << status;
  }
  EXPECT_GT(count, 0);
}

// A schema for one of toml-test's values, whose scalars are {"type": ..., "value": text}. It is written as
// text, so that numbers keep their digits.
std::string toml_schema(const Json& value) {
  if (value.is_object() && value.size() == 2 && value.contains("value") && value.at("value").is_string()) {
    const std::string type = value.at("type");
    const std::string text = value.at("value");
    if (type == "string") return Json{{"const", text}}.dump();
    if (type == "bool" || type == "integer" || type == "float") {
      return R"({"const":)" + text.substr(text.starts_with('+') ? 1 : 0) + "}";
    }
    // The expected times pad their fractions with zeros, and have a capital Z.
    std::string pattern = std::regex_replace(text, std::regex(R"((\.\d*?)0*(?!\d))"), "$010*");
    pattern =
        std::regex_replace(std::regex_replace(pattern, std::regex("[.+]"), "[$&]"), std::regex("Z"), "[Zz]");
    return Json{{"type", "string"}, {"pattern", "^" + pattern + "$"}}.dump();
  }
  std::string children;
  for (const auto& [name, child] : value.items()) {
    children += (children.empty() ? "" : ",") + (value.is_object() ? Json(name).dump() + ":" : "") +
                toml_schema(child);
  }
  const std::string size = std::to_string(value.size());
  if (value.empty()) return Json{{"const", value}}.dump();
  if (value.is_array())
    return R"({"type":"array","items":false,"minItems":)" + size + R"(,"prefixItems":[)" + children + "]}";
  return R"({"type":"object","additionalProperties":false,"minProperties":)" + size + R"(,"properties":{)" +
         children + "}}";
}

TEST(FileFormats, TomlTest) {
  const std::filesystem::path folder = shared_path("file-formats/toml-test");
  std::ifstream list(folder / "files-toml-1.1.0");
  if (!list || !std::filesystem::exists(program_path("assay")))
    GTEST_SKIP() << "needs toml-test and the command";
  const Sandbox sandbox;
  const std::regex infinite(R"("value":"[-+]?(inf|nan)\")");
  std::size_t refusable = 0;
  std::filesystem::create_directory(sandbox.folder() / "refused");
  for (std::string name; std::getline(list, name);) {
    if (!name.ends_with(".toml")) continue;
    const std::filesystem::path file = folder / name;
    std::ifstream expected(std::filesystem::path(file).replace_extension(".json"));
    const Json value = name.starts_with("valid/") ? Json::parse(expected) : Json();
    if (value.is_null() || std::regex_search(value.dump(), infinite)) {
      std::filesystem::copy(
          file, sandbox.folder() / "refused" / (std::to_string(refusable++) + file.filename().string()));
      continue;
    }
    sandbox.write("schema.json", toml_schema(value));
    const ShellRun run = sandbox.run("assay validate schema.json '" + file.string() + "'");
    EXPECT_EQ(run.status, 0) << run.output;
  }
  const std::string output = sandbox.run("echo true | assay validate - refused -o json").output;
  EXPECT_GT(refusable, 0);
  EXPECT_EQ(outcomes_of(output).size(), refusable);
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);)
    EXPECT_EQ(Json::parse(line).at("outcome"), "malformed") << line;
}

}  // namespace
}  // namespace assay::test
