// The protocol's loop, for adapters written in C++. docs/protocol.md describes each message.
//
// An adapter is a class like this, and a `main` that calls `serve<Checker>(implementation)`:
//
//   struct Checker {
//     Checker(const std::string& dialect, const Json& schema, const Json& registry);  // may throw
//     bool accepts(const Json& instance);                                             // may throw
//   };
#pragma once

#include <algorithm>
#include <chrono>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <rapidjson/document.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace adapter {

using Json = rapidjson::Value;

inline rapidjson::Document parse(const char* text) {
  rapidjson::Document document;
  document.Parse<rapidjson::kParseFullPrecisionFlag>(text);
  if (document.HasParseError()) throw std::runtime_error("RapidJSON cannot read the text");
  return document;
}

inline std::string to_json(const Json& value) {
  rapidjson::StringBuffer text;
  rapidjson::Writer<rapidjson::StringBuffer> writer(text);
  value.Accept(writer);
  return text.GetString();
}

// Each `answer` gives the members of a reply, without the braces.
template <class Answer>
std::string or_error(Answer answer) {
  try {
    return answer();
  } catch (const std::exception& error) {
    return R"("errored":true,"context":{"message":)" + to_json(Json(rapidjson::StringRef(error.what()))) +
           '}';
  }
}

template <class Checker>
std::string run(const std::string& dialect, const Json& request) {
  if (request.HasMember("output") && request["output"] == "annotations") {
    return R"("skipped":true,"message":"the adapter reports no annotations")";
  }
  const Json& test_case = request["case"];
  const Json empty(rapidjson::kObjectType);
  Checker checker(dialect, test_case["schema"],
                  test_case.HasMember("registry") ? test_case["registry"] : empty);
  std::string results;
  for (const Json& test : test_case["tests"].GetArray()) {
    results += results.empty() ? "{" : ",{";
    results +=
        or_error([&] { return R"("valid":)" + to_json(Json(checker.accepts(test["instance"]))); }) + '}';
  }
  return R"("results":[)" + results + ']';
}

template <class Checker>
std::string time(const std::string& dialect, const Json& request) {
  using Clock = std::chrono::steady_clock;
  const Json empty(rapidjson::kObjectType);
  const rapidjson::Document schema = parse(request["schema"].GetString());
  Checker checker(dialect, schema, empty);
  const auto texts = request["documents"].GetArray();
  std::vector<rapidjson::Document> values;
  for (const Json& text : texts) values.push_back(parse(text.GetString()));

  const std::string mode = request["mode"].GetString();
  const auto end = Clock::now() + std::chrono::milliseconds(request["milliseconds"].GetInt());
  auto best = std::chrono::nanoseconds::max();
  int valid = 0;
  do {
    valid = 0;
    const auto start = Clock::now();
    if (mode == "compile") {
      const Checker again(dialect, parse(request["schema"].GetString()), empty);
    } else if (mode == "parsed") {
      for (const Json& value : values) valid += checker.accepts(value);
    } else {
      for (const Json& text : texts) valid += checker.accepts(parse(text.GetString()));
    }
    best = std::min<std::chrono::nanoseconds>(best, Clock::now() - start);
  } while (Clock::now() < end);
  return R"("nanoseconds":)" + std::to_string(best.count()) + R"(,"valid":)" + std::to_string(valid);
}

// `implementation` is the greeting's object of that name, as JSON text.
template <class Checker>
void serve(const char* implementation) {
  std::string dialect;
  for (std::string line; std::getline(std::cin, line);) {
    const rapidjson::Document request = parse(line.c_str());
    const std::string command = request["cmd"].GetString();
    if (command == "stop") return;
    std::cout << '{';
    if (command == "start") {
      std::cout << R"("version":1,"timing":["compile","text","parsed"],"implementation":)"
                << to_json(parse(implementation));
    } else if (command == "dialect") {
      dialect = request["dialect"].GetString();
      std::cout << R"("ok":true)";
    } else {
      std::cout << R"("seq":)" << to_json(request["seq"]) << ',' << or_error([&] {
        return command == "run" ? run<Checker>(dialect, request) : time<Checker>(dialect, request);
      });
    }
    std::cout << "}\n" << std::flush;
  }
}

}  // namespace adapter
