#include "driver/bowtie_server.h"

#include <istream>
#include <ostream>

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

std::string answer_start(Value request) {
  if (member(request, "version").to_json() != "1") throw std::runtime_error("only version 1 is spoken");
  std::vector<std::string> dialects;
  for (const Dialect dialect : all_dialects) dialects.push_back(quote(meta_schema_uri(dialect)));
  const Fields implementation = {{"name", quote("assay")},        {"version", quote(version())},
                                 {"language", quote("c++")},      {"dialects", json_array(dialects)},
                                 {"homepage", quote(no_address)}, {"issues", quote(no_address)},
                                 {"source", quote(no_address)}};
  return json_object({{"version", "1"}, {"implementation", json_object(implementation)}});
}

class BowtieServer {
 public:
  explicit BowtieServer(std::optional<Formats> formats) : formats_(formats) {}

  // Empty for "stop". A request that cannot be answered gets an error, and the next is served as usual.
  std::string answer(const std::string& line) {
    std::string sequence = "null";
    try {
      const json::Document document(line);
      const Value request = document.root();
      sequence = request.find("seq").value_or(Value()).to_json();
      const std::string command = string_member(request, "cmd");
      if (command == "start") return answer_start(request);
      if (command == "dialect") return answer_dialect(request);
      if (command == "run") return json_object({{"seq", sequence}, {"results", run(request)}});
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
    options.formats = formats_;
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

  std::optional<Formats> formats_;
  Dialect dialect_ = Dialect::draft2020_12;
};

}  // namespace

void serve_bowtie(std::istream& in, std::ostream& out, std::optional<Formats> formats) {
  BowtieServer server(formats);
  for (std::string line; std::getline(in, line);) {
    if (line.find_first_not_of(" \t\r") == line.npos) continue;
    const std::string response = server.answer(line);
    if (response.empty()) return;
    out << response << '\n' << std::flush;
  }
}

}  // namespace assay::suite
