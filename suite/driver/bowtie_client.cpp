#include "driver/bowtie_client.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "assay/json.h"
#include "driver/fields.h"
#include "support/text.h"

namespace assay::suite {
namespace {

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
  return std::ranges::any_of(all_dialects, [&](Dialect dialect) {
    if (dialect == test_case.dialect) return false;
    const std::string folder = fmt::format("http://localhost:1234/{}/", folder_name(dialect));
    return uri.starts_with(folder) && test_case.schema.find(folder) == std::string::npos;
  });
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

}  // namespace

BowtieClient::BowtieClient(std::string command, std::chrono::milliseconds timeout)
    : command_(std::move(command)), timeout_(timeout) {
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

}  // namespace assay::suite
