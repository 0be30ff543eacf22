#include <csignal>
#include <exception>

#include "cli/commands.h"
#include "cli/console.h"

int main(int argc, char** argv) {
  using namespace assay::cli;
  std::signal(SIGPIPE, SIG_IGN);  // `write_output` deals with a closed pipe
  reserve_standard_descriptors();
  try {
    const std::variant<Arguments, int> parsed = parse_arguments(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    const auto& arguments = std::get<Arguments>(parsed);
    switch (arguments.command) {
      case Command::validate: return run_validate(arguments);
      case Command::check: return run_check(arguments);
      case Command::bundle: return run_bundle(arguments);
    }
  } catch (const std::exception& error) {
    fail(error);
  }
}
