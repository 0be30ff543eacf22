#include <array>
#include <csignal>
#include <exception>

#include "cli/command.h"
#include "cli/outputs/console.h"

// The commands, in the order of the help. Each is defined as NAME_command in commands/NAME.cpp.
// clang-format off
#define ASSAY_COMMANDS(each) \
  each(validate) \
  each(scan) \
  each(fetch) \
  each(check) \
  each(lint) \
  each(test) \
  each(bundle) \
  each(fill) \
  each(generate) \
  each(compat) \
  /* the end of the list */
// clang-format on

namespace assay::cli {
#define ASSAY_DECLARE(name) extern const CommandEntry name##_command;
ASSAY_COMMANDS(ASSAY_DECLARE)
}  // namespace assay::cli

int main(int argc, char** argv) {
  using namespace assay::cli;
  std::signal(SIGPIPE, SIG_IGN);  // `write_output` deals with a closed pipe
  std::signal(SIGXFSZ, SIG_IGN);  // and a file that may not grow is a failed write
  reserve_standard_descriptors();
  try {
#define ASSAY_LIST(name) name##_command,
    return run_command(std::array{ASSAY_COMMANDS(ASSAY_LIST)}, argc, argv);
  } catch (const std::exception& error) {
    fail(error);
  }
}
