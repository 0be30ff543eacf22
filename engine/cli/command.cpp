#include "cli/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "assay/assay.h"
#include "cli/outputs/console.h"

namespace assay::cli {
namespace {

constexpr const char* exit_statuses = R"(Exit status, the highest that applies:
  0 all valid   1 a document is invalid   2 wrong usage, unreadable or malformed input
  3 unusable schema   4 undecided, because of a limit)";

std::string expected_commands(std::span<const CommandEntry> commands) {
  std::vector<std::string_view> names;
  for (const CommandEntry& command : commands.first(commands.size() - 1)) names.emplace_back(command.name);
  return fmt::format("expected a command: {} or {}", fmt::join(names, ", "), commands.back().name);
}

}  // namespace

void CommandLine::argument(const std::string& name, std::string& into, const std::string& help) {
  command_->add_option(name, into, help)->type_name("")->required();
}

void CommandLine::arguments(const std::string& name, std::vector<std::string>& into,
                            const std::string& help) {
  command_->add_option(name, into, help)->type_name("");
}

void CommandLine::require(const std::string& name) { command_->get_option(name)->required(); }

void CommandLine::flag(const std::string& names, bool& into, const std::string& help) {
  command_->add_flag(names, into, help);
}

void CommandLine::text(const std::string& names, const std::string& shown, std::string& into,
                       const std::string& help) {
  command_->add_option(names, into, help)->type_name(shown);
}

void CommandLine::text(const std::string& names, const std::string& shown, std::optional<std::string>& into,
                       const std::string& help) {
  const auto take = [&into](const std::string& given) { into = given; };
  command_->add_option_function<std::string>(names, take, help)->type_name(shown);
}

void CommandLine::repeated(const std::string& names, const std::string& shown, std::vector<std::string>& into,
                           const std::string& help) {
  command_->add_option(names, into, help)->type_name(shown)->allow_extra_args(false);
}

void CommandLine::several(const std::string& names, const std::string& shown, std::vector<std::string>& into,
                          const std::string& help) {
  command_->add_option(names, into, help)->type_name(shown);
}

void CommandLine::count(const std::string& names, const std::function<void(std::uint64_t)>& take,
                        const std::string& help) {
  const auto convert = [name = names.substr(names.rfind(',') + 1), take](const std::string& digits) {
    if (digits.empty() || digits.size() > 18 || digits.find_first_not_of("0123456789") != std::string::npos) {
      throw CLI::ValidationError(name, "takes a whole number of up to 18 digits, not " + digits);
    }
    try {
      take(std::stoull(digits));
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  command_->add_option_function<std::string>(names, convert, help)->type_name("N");
}

void CommandLine::one_of(const std::string& names, const std::vector<std::string>& words,
                         const std::function<void(std::size_t)>& take, const std::string& help) {
  const auto look_up = [words, take](const std::string& word) {
    take(std::find(words.begin(), words.end(), word) - words.begin());
  };
  command_->add_option_function<std::string>(names, look_up, help)
      ->check(CLI::IsMember(words).description(""))
      ->type_name(fmt::format("{}", fmt::join(words, "|")));
}

void CommandLine::apply_defaults(const std::vector<std::pair<std::string, std::string>>& values,
                                 const std::string& source) {
  try {
    for (const auto& [name, value] : values) {
      CLI::Option& option = *command_->get_option(name);
      if (option.empty() || option.get_expected_max() > 1) option.add_result(value);
    }
    // All take effect again, in their order, since a profile undoes what came before it.
    for (CLI::Option* option : command_->get_options()) {
      if (!option->empty()) option->run_callback();
    }
  } catch (const CLI::Error& error) {
    throw std::invalid_argument(fmt::format("{}: {}", source, error.what()));
  }
}

void CommandLine::exclude(const std::string& name, std::initializer_list<const char*> others) {
  for (const char* other : others) command_->get_option(name)->excludes(other);
}

void CommandLine::heading(const std::string& title) { command_->option_defaults()->group(title); }

void CommandLine::examples(std::initializer_list<std::string_view> lines, std::string_view statuses) {
  if (statuses.empty()) statuses = exit_statuses;
  command_->footer(
      fmt::format("Examples:\n  {}\n\n{}", fmt::join(lines.begin(), lines.end(), "\n  "), statuses));
}

int run_command(std::span<const CommandEntry> commands, int argc, const char* const* argv) {
  CLI::App app("An exact and fast JSON Schema validator.", "assay");
  app.footer(
      fmt::format("Run `assay COMMAND --help` for a command's options and examples.\n\n{}", exit_statuses));
  app.set_version_flag("--version", "assay " + std::string(version()));
  app.require_subcommand(1);
  std::unique_ptr<Command> command;
  for (const CommandEntry& entry : commands) {
    CLI::App& added = *app.add_subcommand(entry.name, entry.summary);
    // Declaring options takes time, so only the command that is named does it.
    if (argc > 1 && std::string_view(argv[1]) == entry.name) command = entry.make(CommandLine(added));
  }
  try {
    app.parse(argc, argv);
    if (!command) throw CLI::RequiredError("a command");
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    app.exit(request, answer);
    write_output(answer.str());
    return 0;
  } catch (const CLI::ParseError& error) {
    complain(command ? error.what() : expected_commands(commands));
    write_error("Run `assay --help` or `assay COMMAND --help` for the options and examples.\n");
    return 2;
  }
  return command->run();
}

}  // namespace assay::cli
