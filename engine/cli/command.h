// What a command of `assay` is, and how it declares its command line.
//
// To add one, write a file in commands/ and name the command in main.cpp. commands/bundle.cpp is the
// smallest: a class whose constructor binds options to its members, and whose `run` does the work with the
// help of
//
//   options.h                the options that commands share
//   inputs/schema_files.h    a schema and what it refers to, with its problems placed in their files
//   inputs/document.h        the documents of a file in any format, and the way from a pointer to a place
//   outputs/output.h         results in each form that --output names
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace CLI {
class App;
}

namespace assay::cli {

// Declares one command's options. It keeps CLI11, which is slow to compile, within one file. Options take
// effect in the order in which they are declared, wherever they stand on the command line.
class CommandLine {
 public:
  explicit CommandLine(CLI::App& command) : command_(&command) {}

  // Positional arguments.
  void argument(const std::string& name, std::string& into, const std::string& help);
  void arguments(const std::string& name, std::vector<std::string>& into, const std::string& help);
  void require(const std::string& name);

  // Options. `names` is like "-o,--output", and `shown` stands for the value in the help.
  void flag(const std::string& names, bool& into, const std::string& help);
  void text(const std::string& names, const std::string& shown, std::string& into, const std::string& help);
  void text(const std::string& names, const std::string& shown, std::optional<std::string>& into,
            const std::string& help);
  void repeated(const std::string& names, const std::string& shown, std::vector<std::string>& into,
                const std::string& help);
  // Like `repeated`, but it takes every word up to the next option, as a shell's `*` gives them.
  void several(const std::string& names, const std::string& shown, std::vector<std::string>& into,
               const std::string& help);
  // A whole number. `take` may throw std::invalid_argument.
  void count(const std::string& names, const std::function<void(std::uint64_t)>& take,
             const std::string& help);

  // One of a few names, each of which stands for a value that `take` is given.
  template <class Choice, class Take>
  void choice(const std::string& names, const std::vector<std::pair<std::string, Choice>>& choices, Take take,
              const std::string& help) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& choice : choices) words.push_back(choice.first);
    one_of(
        names, words, [choices, take](std::size_t index) { take(choices[index].second); }, help);
  }

  // Once the command line is read: gives each option, such as {"--formats", "assert"}, the value unless it
  // has one. A repeated option gets both. Throws std::invalid_argument, naming `source`, for a wrong one.
  void apply_defaults(const std::vector<std::pair<std::string, std::string>>& values,
                      const std::string& source);

  // Makes it wrong usage to give the option with any of the others.
  void exclude(const std::string& name, std::initializer_list<const char*> others);
  // Puts the options that follow under this heading of the help.
  void heading(const std::string& title);
  // Lines that the help ends with, and the exit statuses if they are not the usual ones.
  void examples(std::initializer_list<std::string_view> lines, std::string_view statuses = {});

 private:
  void one_of(const std::string& names, const std::vector<std::string>& words,
              const std::function<void(std::size_t)>& take, const std::string& help);

  CLI::App* command_;
};

class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  // Gives the exit status. An exception is wrong usage: its text is printed, and the status is 2.
  virtual int run() = 0;
};

struct CommandEntry {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)(CommandLine line);
};

template <class Kind>
std::unique_ptr<Command> make_command(CommandLine line) {
  return std::make_unique<Kind>(line);
}

// Runs the command that the arguments name, and gives the exit status.
int run_command(std::span<const CommandEntry> commands, int argc, const char* const* argv);

}  // namespace assay::cli
