#include "driver/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <system_error>

#include <fmt/format.h>

namespace assay::suite {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr std::size_t longest_reply = std::size_t{64} << 20;

// A terminal's interrupt does not reach other process groups, so a hung program would outlive us.
std::array<std::atomic<pid_t>, 64> live_groups;

void replace_live_group(pid_t from, pid_t to) {
  for (std::atomic<pid_t>& slot : live_groups) {
    if (pid_t expected = from; slot.compare_exchange_strong(expected, to)) return;
  }
}

void end_with_children(int signal_number) {
  for (const std::atomic<pid_t>& slot : live_groups) {
    if (const pid_t group = slot; group != 0) kill(-group, SIGKILL);
  }
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

void check_call(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot start a program");
}

void await(int descriptor, short event, SteadyClock::time_point start, std::chrono::milliseconds timeout) {
  pollfd request{descriptor, event, 0};
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(start + timeout - SteadyClock::now());
    if (left.count() <= 0) throw std::runtime_error(fmt::format("no answer within {} ms", timeout.count()));
    if (poll(&request, 1, static_cast<int>(left.count())) > 0) return;
  }
}

}  // namespace

Process::Process(const std::string& command) {
  std::signal(SIGPIPE, SIG_IGN);
  for (const int signal_number : {SIGINT, SIGTERM}) std::signal(signal_number, end_with_children);
  int to_child[2];
  int from_child[2];
  check_call(pipe2(to_child, O_CLOEXEC));
  check_call(pipe2(from_child, O_CLOEXEC));
  id_ = fork();
  check_call(id_);
  // Both sides make the group, so that it exists whichever of them runs first.
  setpgid(id_, id_);
  if (id_ == 0) {
    std::signal(SIGPIPE, SIG_DFL);
    dup2(to_child[0], STDIN_FILENO);
    dup2(from_child[1], STDOUT_FILENO);
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
  }
  replace_live_group(0, id_);
  close(to_child[0]);
  close(from_child[1]);
  input_ = to_child[1];
  output_ = from_child[0];
  fcntl(input_, F_SETFL, O_NONBLOCK);
}

Process::~Process() {
  close(input_);
  pollfd hang_up{output_, 0, 0};
  poll(&hang_up, 1, 200);
  close(output_);
  kill(-id_, SIGKILL);
  replace_live_group(id_, 0);
  waitpid(id_, nullptr, 0);
}

void Process::send(std::string_view line, std::chrono::milliseconds timeout) {
  const auto start = SteadyClock::now();
  const std::string text = std::string(line) + '\n';
  for (std::string_view rest = text; !rest.empty();) {
    await(input_, POLLOUT, start, timeout);
    const ssize_t written = write(input_, rest.data(), rest.size());
    if (written < 0 && errno != EAGAIN) throw std::runtime_error("the program ended without an answer");
    if (written > 0) rest.remove_prefix(written);
  }
}

std::string Process::receive(std::chrono::milliseconds timeout) {
  const auto start = SteadyClock::now();
  std::string line;
  std::array<char, 1 << 16> buffer;
  while (line.size() < longest_reply) {
    await(output_, POLLIN, start, timeout);
    const ssize_t size = read(output_, buffer.data(), buffer.size());
    if (size <= 0) throw std::runtime_error("the program ended without an answer");
    std::string_view piece(buffer.data(), size);
    if (line.empty()) piece.remove_prefix(std::min(piece.find_first_not_of(" \t\r\n"), piece.size()));
    const std::size_t end = piece.find('\n');
    line += piece.substr(0, end);
    if (end != piece.npos) return line;
  }
  throw std::runtime_error(fmt::format("the answer is longer than {} MiB", longest_reply >> 20));
}

}  // namespace assay::suite
