// Runs the shell transcripts in this folder's Markdown files, and those in docs/.
//
// Each section of a file is a test with an empty folder of its own. In a `console` block, "$ " starts a
// command. The lines below it are what it must print, on either stream, and then "[N]" if its exit status is
// not 0; "…" stands for any text within a line. `$ cat NAME` of a file that is not there yet creates it.
#include <gtest/gtest.h>

#include <cctype>
#include <set>
#include <sstream>
#include <vector>

#include "cli/shell.h"
#include "kit/files.h"
#include "paths.h"

namespace assay::test {
namespace {

namespace fs = std::filesystem;

struct Step {
  std::string command;
  std::string output;
};

struct Transcript {
  std::string name;
  std::vector<Step> steps;
};

void PrintTo(const Transcript& transcript, std::ostream* out) { *out << transcript.name; }

void read_transcripts(const fs::path& file, std::vector<Transcript>& transcripts) {
  std::istringstream lines(read_file(file));
  std::string section = file.stem();
  bool in_console = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      in_console = line == "```console";
    } else if (!in_console && line.starts_with("## ")) {
      section = file.stem().string() + line.substr(2);
      for (char& c : section) c = std::isalnum(static_cast<unsigned char>(c)) != 0 ? c : '_';
    } else if (in_console && line.starts_with("$ ")) {
      if (transcripts.empty() || transcripts.back().name != section) transcripts.push_back({section, {}});
      transcripts.back().steps.push_back({line.substr(2), ""});
    } else if (in_console) {
      transcripts.back().steps.back().output += line + "\n";
    }
  }
}

std::vector<Transcript> all_transcripts() {
  std::set<fs::path> files;
  for (const char* folder : {"docs", "suite/unit/cli"}) {
    for (const fs::path& file : fs::directory_iterator(source_path(folder))) {
      if (file.extension() == ".md") files.insert(file);
    }
  }
  std::vector<Transcript> transcripts;
  for (const fs::path& file : files) read_transcripts(file, transcripts);
  return transcripts;
}

bool fits_pattern(std::string_view text, std::string_view pattern) {
  constexpr std::string_view wildcard = "…";
  const std::size_t literal = pattern.find(wildcard);
  if (literal == std::string_view::npos) return text == pattern;
  if (!text.starts_with(pattern.substr(0, literal))) return false;
  for (std::size_t end = literal; end <= std::min(text.find('\n', literal), text.size()); ++end) {
    if (fits_pattern(text.substr(end), pattern.substr(literal + wildcard.size()))) return true;
  }
  return false;
}

class CommandLine : public testing::TestWithParam<Transcript> {};

TEST_P(CommandLine, Prints) {
  if (!fs::exists(program_path("assay"))) GTEST_SKIP() << "the assay command is not built";
  const Sandbox sandbox;
  for (const Step& step : GetParam().steps) {
    const bool shows_file = step.command.starts_with("cat ") && step.command.rfind(' ') == 3;
    if (shows_file && !fs::exists(sandbox.folder() / step.command.substr(4))) {
      sandbox.write(step.command.substr(4), step.output);
      continue;
    }
    auto [output, status] = sandbox.run(step.command);
    if (status != 0) output += "[" + std::to_string(status) + "]\n";
    EXPECT_TRUE(fits_pattern(output, step.output)) << "$ " << step.command << "\n"
                                                   << output << "Expected:\n"
                                                   << step.output;
  }
}

INSTANTIATE_TEST_SUITE_P(Cli, CommandLine, testing::ValuesIn(all_transcripts()),
                         [](const auto& test) { return test.param.name; });

TEST(Transcripts, WildcardStaysWithinItsLine) {
  EXPECT_TRUE(fits_pattern("a: b: c\nd\n", "a…: c\nd…\n"));
  EXPECT_FALSE(fits_pattern("a: b\n[1]\n", "a…\n"));
  EXPECT_FALSE(fits_pattern("a: b\n", "a…c\n"));
}

}  // namespace
}  // namespace assay::test
