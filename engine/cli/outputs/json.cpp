// Results for programs: one line of JSON for each document or schema.
#include "assay/json.h"
#include "cli/outputs/printer.h"
#include "kit/display.h"

namespace assay::cli {
namespace {

// Appends the members of a JSON object.
class Members {
 public:
  explicit Members(std::string& out) : out_(out) {}

  // Starts a member whose value the caller appends.
  std::string& name(std::string_view name) {
    out_ += separator_;
    separator_ = ',';
    return out_.append("\"").append(name).append("\":");
  }
  void add(std::string_view key, std::string_view text) { append_json_string(name(key), text); }
  void add(std::string_view key, std::size_t number) { name(key) += std::to_string(number); }
  void add(Position position) {
    if (position.line == 0) return;
    add("line", position.line);
    add("column", position.column);
  }

  void add_facts(const Error& error) {
    json::Writer facts(0, std::move(out_ += ','));
    write_facts(error, facts);
    out_ = facts.take();
  }

  template <class Describe>
  void add(std::string_view key, const std::vector<Finding>& findings, Describe describe) {
    name(key) += '[';
    for (const Finding& finding : findings) {
      if (&finding != findings.data()) out_ += ',';
      Members members(out_);
      describe(members, finding);
      members.add("message", finding.error.message);
      members.add(finding.location.position);
      if (finding.error.expected != nullptr) members.add_facts(finding.error);
      out_ += '}';
    }
    out_ += ']';
  }

 private:
  std::string& out_;
  char separator_ = '{';
};

void add_problems(Members& members, const Result& result) {
  members.add("problems", result.findings, [](Members& problem, const Finding& finding) {
    problem.add("keyword", finding.error.keyword);
    problem.add("pointer", finding.error.instanceLocation);
    problem.add("file", finding.location.file);
  });
}

void describe_document(Members& members, const Result& result, Subject subject) {
  members.add("line", result.line);
  if (result.column > 0) members.add("column", result.column);
  if (result.item) members.add("item", *result.item);
  if (!result.title.empty()) members.add("test", result.title);
  members.add("outcome",
              status_name(result.status == Status::unreadable ? Status::malformed : result.status, subject));
  if (result.status == Status::valid || result.status == Status::invalid) {
    members.add("errors", result.findings, [](Members& error, const Finding& finding) {
      error.add("instanceLocation", finding.error.instanceLocation);
      error.add("keywordLocation", finding.error.keywordLocation);
      error.add("keyword", finding.error.keyword);
      error.add("code", finding.error.code);
    });
    return;
  }
  members.name("errors") += "[]";
  const Finding& cause = result.findings.front();
  const Position position = cause.location.position;
  const std::string place =
      "line " + std::to_string(position.line) + ", column " + std::to_string(position.column);
  members.add("message", position.column > 0 ? place + ": " + cause.error.message : cause.error.message);
  if (result.status == Status::unusable) add_problems(members, result);
}

void describe_schema(Members& members, const Result& result) {
  members.name("usable") += result.status == Status::valid ? "true" : "false";
  add_problems(members, result);
}

void describe_lint(Members& members, const Result& result) {
  const bool is_usable = result.status <= Status::invalid || result.status == Status::undecided;
  if (!is_usable) return describe_schema(members, result);
  members.name("usable") += "true";
  members.add("findings", result.findings, [&](Members& entry, const Finding& finding) {
    entry.add("rule", rule_of(result, finding));
    entry.add("keyword", finding.error.keyword);
    entry.add("pointer", finding.error.instanceLocation);
  });
}

class JsonPrinter : public Printer {
 public:
  explicit JsonPrinter(Subject subject) : subject_(subject) {}

  void print(const Result& result, std::string& out) const override {
    if (!result.standard_output.empty()) {
      out.append(result.standard_output).append("\n");
      return;
    }
    Members members(out);
    members.add("file", result.file);
    if (subject_ == Subject::schemas) {
      describe_schema(members, result);
    } else if (subject_ == Subject::lint) {
      describe_lint(members, result);
    } else {
      describe_document(members, result, subject_);
    }
    if (result.truncated) members.name("truncated") += "true";
    out += "}\n";
  }

  bool shows_valid() const override { return true; }

 private:
  Subject subject_;
};

}  // namespace

std::unique_ptr<Printer> json_printer(Subject subject) { return std::make_unique<JsonPrinter>(subject); }

}  // namespace assay::cli
