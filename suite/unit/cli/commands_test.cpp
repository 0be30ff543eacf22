// Runs the cases in commands.json, each as a test that is named for its `description`.
//
// A case has the `files` to write (a text, or `text` with the `encoding` "utf-16"), the `args` of `assay`,
// the exit `status`, strings that the `output` must hold, and strings that must be `absent` from it.
#include <gtest/gtest.h>

#include <cctype>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "cli/shell.h"
#include "paths.h"

namespace assay::test {
namespace {

struct CommandCase {
  nlohmann::json fields;
};

void PrintTo(const CommandCase& test, std::ostream* out) { *out << test.fields.at("description"); }

std::vector<CommandCase> command_cases() {
  std::ifstream file(source_path("suite/unit/cli/commands.json"));
  std::vector<CommandCase> cases;
  for (const nlohmann::json& fields : nlohmann::json::parse(file)) cases.push_back({fields});
  return cases;
}

std::string case_name(const testing::TestParamInfo<CommandCase>& test) {
  std::string name = test.param.fields.at("description");
  for (char& c : name) c = std::isalnum(static_cast<unsigned char>(c)) != 0 ? c : '_';
  return name;
}

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

// Little-endian with a byte-order mark, as PowerShell writes it.
std::string to_utf16(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char16_t unit : std::filesystem::path(text).u16string()) {
    bytes += {static_cast<char>(unit & 0xFF), static_cast<char>(unit >> 8)};
  }
  return bytes;
}

class Commands : public testing::TestWithParam<CommandCase> {};

TEST_P(Commands, Case) {
  if (!std::filesystem::exists(program_path("assay"))) GTEST_SKIP() << "the assay command is not built";
  const nlohmann::json& test = GetParam().fields;
  const Sandbox sandbox;
  for (const auto& [name, file] : test.at("files").items()) {
    ASSERT_TRUE(file.is_string() || file.at("encoding") == "utf-16");
    sandbox.write(name, file.is_string() ? file.get<std::string>() : to_utf16(file.at("text")));
  }
  std::string command = "assay";
  for (const nlohmann::json& argument : test.at("args")) command += " " + shell_word(argument);

  const ShellRun run = sandbox.run(command);
  SCOPED_TRACE("$ " + command + "\n" + run.output);
  EXPECT_EQ(run.status, test.at("status").get<int>());
  for (const std::string& text : test.value("output", std::vector<std::string>())) {
    EXPECT_NE(run.output.find(text), std::string::npos) << "missing: " << text;
  }
  for (const std::string& text : test.value("absent", std::vector<std::string>())) {
    EXPECT_EQ(run.output.find(text), std::string::npos) << "unwanted: " << text;
  }
}

INSTANTIATE_TEST_SUITE_P(Cli, Commands, testing::ValuesIn(command_cases()), case_name);

}  // namespace
}  // namespace assay::test
