// A child program that answers each line with a line.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>
#include <string_view>

namespace assay::suite {

class Process {
 public:
  // Runs a shell command in a process group of its own. Its standard error is ours.
  explicit Process(const std::string& command);
  // Closes its input, gives it a moment to end, and kills its group.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Both throw std::runtime_error if the program ends or takes too long.
  void send(std::string_view line, std::chrono::milliseconds timeout);
  // The first line that is not blank. Whatever came with it is dropped.
  std::string receive(std::chrono::milliseconds timeout);

 private:
  pid_t id_ = 0;
  int input_ = -1;
  int output_ = -1;
};

}  // namespace assay::suite
