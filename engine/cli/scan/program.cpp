#include "cli/scan/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "kit/platform.h"

namespace assay::cli {

ProgramRun run_program(std::vector<std::string> arguments, std::size_t max_bytes,
                       std::initializer_list<std::string_view> hidden) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  std::vector<char*> environment;
  for (char** variable = kit::environment_variables(); *variable != nullptr; ++variable) {
    const std::string_view name(*variable, std::strcspn(*variable, "="));
    if (std::find(hidden.begin(), hidden.end(), name) == hidden.end()) environment.push_back(*variable);
  }
  environment.push_back(nullptr);

  const std::array<int, 2> ends = kit::open_pipe();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot run " + arguments[0]);
  }

  ProgramRun run;
  std::array<char, 1 << 14> block{};
  ssize_t count = 1;
  while (run.output.size() <= max_bytes && (count > 0 || (count < 0 && errno == EINTR))) {
    count = read(ends[0], block.data(), block.size());
    if (count > 0) run.output.append(block.data(), count);
  }
  if (count != 0) kill(child, SIGKILL);
  close(ends[0]);
  int status = 0;
  run.succeeded = waitpid(child, &status, 0) == child && status == 0 && count == 0;
  return run;
}

}  // namespace assay::cli
