// Drives any program that speaks Bowtie's protocol on its standard input and output.
//
// The protocol cannot ask for formats to be asserted. So a case that says how to treat them goes to a second
// copy of the program, started with ASSAY_FORMATS=assert (or annotate, or ajv) in its environment.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cases/runner.h"

namespace assay::suite {

// A child program that answers each line with a line.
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

// What a program said about one test.
struct Reply {
  enum class Kind {
    valid,
    invalid,
    skipped,  // by the program, or because it does not have the dialect
    errored,  // the program reported an error
    broken,   // it crashed, hung or printed rubbish
  };
  Kind kind = Kind::broken;
  std::string message;  // for the last three
  // The test's entry in "results" as JSON text, or the whole response if that has none; empty without one.
  std::string raw;
};

class BowtieClient {
 public:
  // `command` is for /bin/sh, and the timeout is for each case. Throws std::runtime_error if it does not
  // start.
  explicit BowtieClient(std::string command, double timeout_seconds = 10);
  ~BowtieClient();

  const std::string& name() const { return name_; }  // with its version
  // Its reply to "start", as JSON text.
  const std::string& greeting() const { return greeting_; }
  bool supports(Dialect dialect) const { return dialects_.contains(dialect); }

  // One reply for each test. A program that breaks is started again for the next case.
  std::vector<Reply> run(const Case& test_case);
  // The next case goes to a new copy of the program.
  void restart() { connections_.clear(); }

 private:
  struct Connection {
    std::unique_ptr<Process> process;
    std::optional<Dialect> dialect;
  };

  Connection& connect(std::optional<Formats> formats);
  std::vector<Reply> exchange(const Case& test_case);

  std::string command_;
  std::chrono::milliseconds timeout_;
  std::string name_;
  std::string greeting_;
  std::map<Dialect, std::string> dialects_;  // with the program's own spelling of each URI
  std::map<std::optional<Formats>, Connection> connections_;
  long sequence_ = 0;
};

// One result for each test.
std::vector<Result> run_case(const Case& test_case, BowtieClient& client);

}  // namespace assay::suite
