// Runs git and curl. As libraries, they would slow the start of every command.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace assay::cli {

struct ProgramRun {
  std::string output;
  bool succeeded = false;
};

// Runs a program from the PATH, with no shell and no input, and waits for it. It is stopped once its output
// passes `max_bytes`. It shares our standard error, and our environment but for the `hidden` variables.
// Throws std::runtime_error if it cannot be started.
ProgramRun run_program(std::vector<std::string> arguments, std::size_t max_bytes,
                       std::initializer_list<std::string_view> hidden = {});

}  // namespace assay::cli
