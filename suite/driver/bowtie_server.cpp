#include "driver/bowtie_server.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <functional>
#include <istream>
#include <ostream>

#include <simdjson.h>

#include "assay/assay.h"
#include "assay/json.h"
#include "cases/fields.h"
#include "cases/runner.h"

namespace assay::suite {
namespace {

// The protocol requires a home page, a bug tracker and a source URL, and the project has published none.
constexpr std::string_view no_address = "about:blank";

std::string write_error(std::string_view message, const std::string& sequence = "") {
  return json_object(
      {{"seq", sequence}, {"errored", "true"}, {"context", json_object({{"message", quote(message)}})}});
}

std::string answer_start(Value request, bool offers_v1) {
  if (member(request, "version").to_json() != "1") throw std::runtime_error("only version 1 is spoken");
  std::vector<std::string> dialects;
  for (const Dialect dialect : all_dialects) {
    if (offers_v1 || dialect != Dialect::v1) dialects.push_back(quote(meta_schema_uri(dialect)));
  }
  const Fields implementation = {{"name", quote("assay")},        {"version", quote(version())},
                                 {"language", quote("c++")},      {"dialects", json_array(dialects)},
                                 {"homepage", quote(no_address)}, {"issues", quote(no_address)},
                                 {"source", quote(no_address)}};
  return json_object({{"version", "1"},
                      {"implementation", json_object(implementation)},
                      {"timing", R"(["compile","text","parsed","errors"])"}});
}

// The work of one "time" request. A pass returns how many documents were valid.
class Timer {
 public:
  Timer(Value request, Options options)
      : schema_(string_member(request, "schema")),
        options_(std::move(options)),
        validator_(compile(schema_, options_)) {
    for (const Value text : member(request, "documents", Type::array).items()) {
      if (text.type() != Type::string)
        throw std::runtime_error("each document must be a string of JSON text");
      texts_.emplace_back(text.string());
    }
  }

  std::function<std::size_t()> pass_for(std::string_view mode) {
    if (mode == "compile") {
      return [this] {
        compile(schema_, options_);
        return std::size_t{0};
      };
    }
    if (mode == "text") return [this] { return count_valid(texts_); };
    if (mode == "errors") {
      return [this] {
        return std::ranges::count_if(texts_, [this](const auto& text) {
          return validator_.explain(text, {.annotations = false}).outcome == Outcome::valid;
        });
      };
    }
    if (mode != "parsed") throw std::runtime_error(quote(mode) + " is not a mode");
    simdjson::dom::parser parser;
    for (const auto& text : texts_)
      elements_.push_back(parser.parse_into_document(tapes_.emplace_back(), text).value());
    return [this] { return count_valid(elements_); };
  }

 private:
  template <class Documents>
  std::size_t count_valid(const Documents& documents) {
    return std::ranges::count_if(
        documents, [this](const auto& each) { return validator_.check(each) == Outcome::valid; });
  }

  std::string schema_;
  Options options_;
  Validator validator_;
  std::vector<simdjson::padded_string> texts_;
  std::deque<simdjson::dom::document> tapes_;
  std::vector<simdjson::dom::element> elements_;
};

class BowtieServer {
 public:
  explicit BowtieServer(const ServerSettings& settings) : settings_(settings) {}

  // Empty for "stop". A request that cannot be answered gets an error, and the next is served as usual.
  std::string answer(const std::string& line) {
    std::string sequence = "null";
    try {
      const json::Document document(line);
      const Value request = document.root();
      sequence = request.find("seq").value_or(Value()).to_json();
      const std::string command = string_member(request, "cmd");
      if (command == "start") return answer_start(request, settings_.offers_v1);
      if (command == "dialect") return answer_dialect(request);
      if (command == "run") return json_object({{"seq", sequence}, {"results", run(request)}});
      if (command == "time") return time(request, sequence);
      if (command == "stop") return "";
      return write_error(quote(command) + " is not a command", sequence);
    } catch (const std::exception& error) {
      return write_error(error.what(), sequence);
    }
  }

 private:
  std::string answer_dialect(Value request) {
    const std::optional<Dialect> dialect = find_dialect(string_member(request, "dialect"));
    dialect_ = dialect.value_or(dialect_);
    return json_object({{"ok", dialect ? "true" : "false"}});
  }

  Options options_of(Value test_case) const {
    Options options;
    options.dialect = to_string(dialect_);
    options.formats = settings_.formats;
    options.assert_formats_up_to_draft7 = false;
    options.property_dependencies = dialect_ == Dialect::v1;
    if (test_case.find("registry")) {
      for (const auto& [uri, document] : member(test_case, "registry", Type::object).members()) {
        options.registry.emplace(uri, document.to_json());
      }
    }
    return options;
  }

  std::string run(Value request) const {
    const Value test_case = member(request, "case", Type::object);
    const std::string schema = member(test_case, "schema").to_json();
    const bool annotations = string_or_empty(request, "output") == "annotations";
    Validator validator(compile(schema, options_of(test_case)));
    std::vector<std::string> results;
    for (const Value test : member(test_case, "tests", Type::array).items()) {
      const Report report =
          validator.explain(member(test, "instance").to_json(), {.annotations = annotations});
      if (report.outcome != Outcome::valid && report.outcome != Outcome::invalid) {
        results.push_back(write_error(report.message));
        continue;
      }
      results.push_back(json_object(
          {{"valid", report.outcome == Outcome::valid ? "true" : "false"},
           {"annotations", annotations ? write_annotations(report.annotations, schema, dialect_) : ""}}));
    }
    return json_array(results);
  }

  std::string time(Value request, const std::string& sequence) const {
    using Clock = std::chrono::steady_clock;
    Timer timer(request, options_of(request));
    const auto pass = timer.pass_for(string_member(request, "mode"));
    const auto end = Clock::now() + std::chrono::duration<double, std::milli>(
                                        member(request, "milliseconds", Type::number).number());
    auto best = std::chrono::nanoseconds::max();
    std::size_t valid = 0;
    do {
      const auto start = Clock::now();
      valid = pass();
      best = std::min<std::chrono::nanoseconds>(best, Clock::now() - start);
    } while (Clock::now() < end);
    return json_object(
        {{"seq", sequence}, {"nanoseconds", std::to_string(best.count())}, {"valid", std::to_string(valid)}});
  }

  ServerSettings settings_;
  Dialect dialect_ = Dialect::draft2020_12;
};

}  // namespace

void serve_bowtie(std::istream& in, std::ostream& out, const ServerSettings& settings) {
  BowtieServer server(settings);
  for (std::string line; std::getline(in, line);) {
    if (line.find_first_not_of(" \t\r") == line.npos) continue;
    const std::string response = server.answer(line);
    if (response.empty()) return;
    out << response << '\n' << std::flush;
  }
}

}  // namespace assay::suite
