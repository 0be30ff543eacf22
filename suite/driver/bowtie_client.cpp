#include "driver/bowtie_client.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <stdexcept>
#include <system_error>

#include <fmt/format.h>

#include "assay/json.h"
#include "cases/fields.h"
#include "kit/platform.h"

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

// A virtual machine may need longer to start than any case does.
constexpr std::chrono::milliseconds shortest_start_timeout = std::chrono::seconds(10);

json::Document ask(Process& process, const Fields& request, std::chrono::milliseconds timeout) {
  process.send(json_object(request), timeout);
  const std::string line = process.receive(timeout);
  try {
    return json::Document(line);
  } catch (const json::Malformed& error) {
    // The line is not quoted, since it need not even be UTF-8.
    throw std::runtime_error(fmt::format("the answer is not JSON: {}", error.what()));
  }
}

// The suite keeps each dialect's remotes in a folder. A program may refuse those of other dialects, so they
// are sent only with a schema that names their folder.
bool is_foreign_remote(std::string_view uri, const Case& test_case) {
  constexpr std::string_view host = "http://localhost:1234/";
  const std::size_t slash = uri.find('/', host.size());
  if (!uri.starts_with(host) || slash == uri.npos) return false;
  const std::string_view folder = uri.substr(host.size(), slash - host.size());
  return (folder.starts_with("draft") || folder == "v1") && folder != folder_name(test_case.dialect) &&
         test_case.schema.find(uri.substr(0, slash + 1)) == std::string::npos;
}

// The expected results stay with us.
std::string write_case(const Case& test_case) {
  Fields registry;
  if (test_case.registry) {
    for (const auto& [uri, text] : *test_case.registry) {
      if (!is_foreign_remote(uri, test_case))
        registry.emplace_back(uri, json::Document(text).root().to_json());
    }
  }
  std::vector<std::string> tests;
  tests.reserve(test_case.tests.size());
  for (const Test& test : test_case.tests) {
    tests.push_back(json_object({{"description", quote(test.description)}, {"instance", test.data}}));
  }
  return json_object({{"description", quote(test_case.description)},
                      {"schema", test_case.schema},
                      {"registry", registry.empty() ? "" : json_object(registry)},
                      {"tests", json_array(tests)}});
}

std::optional<Reply> read_refusal(Value result) {
  if (is_true(result, "skipped")) {
    return Reply{Reply::Kind::skipped, string_or_empty(result, "message"), result.to_json()};
  }
  if (!is_true(result, "errored")) return std::nullopt;
  const Value context = result.find("context").value_or(Value());
  std::string message = string_or_empty(context, "message");
  if (message.empty()) message = context.to_json(200);
  return Reply{Reply::Kind::errored, message, result.to_json()};
}

Reply read_reply(Value result) {
  if (const auto refusal = read_refusal(result)) return *refusal;
  const bool valid = member(result, "valid", Type::boolean).boolean();
  return {valid ? Reply::Kind::valid : Reply::Kind::invalid, "", result.to_json()};
}

Result judge_reply(const Test& test, const Reply& reply) {
  if (reply.kind == Reply::Kind::skipped) return {Status::skipped, reply.message};
  if (reply.kind == Reply::Kind::errored) return no_answer("error: " + reply.message);
  if (reply.kind == Reply::Kind::broken) return no_answer(reply.message);
  std::string fault =
      find_verdict_fault(test, reply.kind == Reply::Kind::valid ? Outcome::valid : Outcome::invalid);
  if (fault.empty() && !test.assertions.empty()) {
    const json::Document raw(reply.raw);
    if (!raw.root().find("annotations")) return {Status::skipped, "it gives no annotations"};
    try {
      fault = find_annotation_fault(member(raw.root(), "annotations", Type::array), test.assertions);
    } catch (const std::runtime_error& error) {
      fault = error.what();
    }
  }
  return {fault.empty() ? Status::passed : Status::failed, fault};
}

}  // namespace

Process::Process(const std::string& command) {
  std::signal(SIGPIPE, SIG_IGN);
  for (const int signal_number : {SIGINT, SIGTERM}) std::signal(signal_number, end_with_children);
  const std::array<int, 2> to_child = kit::open_pipe();
  const std::array<int, 2> from_child = kit::open_pipe();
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

BowtieClient::BowtieClient(std::string command, double timeout_seconds)
    : command_(std::move(command)),
      timeout_(std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(timeout_seconds))) {
  try {
    connect(std::nullopt);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("cannot start {}: {}", quote(command_), error.what()));
  }
}

BowtieClient::~BowtieClient() {
  for (auto& [formats, connection] : connections_) {
    try {
      connection.process->send(R"({"cmd":"stop"})", timeout_);
    } catch (const std::runtime_error&) {
      continue;  // it has stopped already
    }
  }
}

BowtieClient::Connection& BowtieClient::connect(std::optional<Formats> formats) {
  if (const auto open = connections_.find(formats); open != connections_.end()) return open->second;
  const std::string environment =
      formats ? fmt::format("export ASSAY_FORMATS={}; ", to_string(*formats)) : "";
  auto process = std::make_unique<Process>(environment + command_);
  const json::Document response =
      ask(*process, {{"cmd", quote("start")}, {"version", "1"}}, std::max(timeout_, shortest_start_timeout));
  if (member(response.root(), "version").to_json() != "1") {
    throw std::runtime_error("it does not speak version 1 of the protocol");
  }
  const Value implementation = member(response.root(), "implementation", Type::object);
  greeting_ = response.root().to_json();
  name_ = string_member(implementation, "name");
  if (const std::string version = string_or_empty(implementation, "version"); !version.empty()) {
    name_.append(" ").append(version);
  }
  for (const Value uri : member(implementation, "dialects", Type::array).items()) {
    if (uri.type() != Type::string) continue;
    if (const auto dialect = find_dialect(uri.string())) dialects_[*dialect] = uri.string();
  }
  return connections_[formats] = {std::move(process), std::nullopt};
}

std::vector<Reply> BowtieClient::exchange(const Case& test_case) {
  Connection& connection = connect(test_case.formats);
  if (connection.dialect != test_case.dialect) {
    const Fields request = {{"cmd", quote("dialect")}, {"dialect", quote(dialects_[test_case.dialect])}};
    member(ask(*connection.process, request, timeout_).root(), "ok", Type::boolean);
    connection.dialect = test_case.dialect;
  }
  const std::string sequence = std::to_string(++sequence_);
  const Fields request = {{"cmd", quote("run")},
                          {"seq", sequence},
                          {"case", write_case(test_case)},
                          {"output", quote(test_case.group == Group::annotations ? "annotations" : "flag")}};
  const json::Document document = ask(*connection.process, request, timeout_);
  const Value response = document.root();
  if (member(response, "seq").to_json() != sequence)
    throw std::runtime_error("the answer is to another case");
  if (const auto refusal = read_refusal(response)) return std::vector(test_case.tests.size(), *refusal);

  std::vector<Reply> replies;
  for (const Value result : member(response, "results", Type::array).items())
    replies.push_back(read_reply(result));
  if (replies.size() == test_case.tests.size()) return replies;
  throw std::runtime_error(fmt::format("{} results for {} tests", replies.size(), test_case.tests.size()));
}

std::vector<Reply> BowtieClient::run(const Case& test_case) {
  if (!supports(test_case.dialect)) {
    return std::vector(test_case.tests.size(),
                       Reply{Reply::Kind::skipped, "the dialect is not supported", ""});
  }
  try {
    return exchange(test_case);
  } catch (const std::runtime_error& error) {
    connections_.erase(test_case.formats);
    return std::vector(test_case.tests.size(), Reply{Reply::Kind::broken, error.what(), ""});
  }
}

std::vector<Result> run_case(const Case& test_case, BowtieClient& client) {
  if (test_case.group == Group::output) {
    return std::vector(test_case.tests.size(), Result{Status::skipped, "the protocol has no output formats"});
  }
  const std::vector<Reply> replies = client.run(test_case);
  std::vector<Result> results;
  results.reserve(replies.size());
  for (std::size_t i = 0; i < replies.size(); ++i)
    results.push_back(judge_reply(test_case.tests[i], replies[i]));
  return results;
}

}  // namespace assay::suite
