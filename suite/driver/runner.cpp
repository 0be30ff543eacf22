#include "driver/runner.h"

#include <fmt/format.h>

#include "assay/assay.h"
#include "assay/json.h"
#include "driver/annotations.h"
#include "driver/fields.h"
#include "driver/forms.h"
#include "support/text.h"

namespace assay::suite {
namespace {

// Each `find_..._fault` says what is wrong, and is empty if nothing is.

std::string find_verdict_fault(const Test& test, Outcome outcome) {
  if (!test.valid) return "";
  const Outcome expected = *test.valid ? Outcome::valid : Outcome::invalid;
  if (outcome == expected) return "";
  // Either way of rejecting a document with a repeated name is right.
  if (outcome == Outcome::malformed && !*test.valid && has_repeated_name(test.data)) return "";
  return fmt::format("expected {}, got {}", to_string(expected), to_string(outcome));
}

std::optional<OutputFormat> find_output_format(std::string_view name) {
  constexpr std::string_view names[] = {"flag", "basic", "detailed", "verbose", "list", "hierarchical"};
  for (std::size_t i = 0; i < std::size(names); ++i) {
    if (names[i] == name) return static_cast<OutputFormat>(i);
  }
  return std::nullopt;
}

class CaseRunner {
 public:
  // Throws UnusableSchema.
  CaseRunner(const Case& test_case, Options options)
      : case_(test_case), options_(std::move(options)), validator_(compile(test_case.schema, options_)) {}

  Result run(const Test& test) {
    Result result;
    for_each_form(test.data, [&](const Form& form) {
      if (result.status == Status::failed) return;
      const std::string fault =
          form.input != nullptr ? find_fault(test, *form.input) : "the parser refused it";
      if (fault.empty()) return;
      result.excused = !form.faithful;
      if (form.faithful) result = {Status::failed, fmt::format("{}, from {}", fault, form.name)};
    });
    return result;
  }

 private:
  std::string find_fault(const Test& test, const Input& input) {
    for (const bool plain_walk : {false, true}) {
      const ExplainOptions walk{.plain_walk = plain_walk};
      std::string fault = find_verdict_fault(
          test, plain_walk ? validator_.explain(input, walk).outcome : validator_.check(input));
      if (fault.empty() && !test.assertions.empty()) fault = find_assertion_fault(test, input, walk);
      for (const OutputCheck& check : test.outputs) {
        if (fault.empty()) fault = find_output_fault(check, input, walk);
      }
      if (!fault.empty()) return fmt::format("{}, by {}", fault, plain_walk ? "the plain walk" : "the plan");
    }
    return "";
  }

  std::string find_assertion_fault(const Test& test, const Input& input, const ExplainOptions& walk) {
    const Report report = validator_.explain(input, walk);
    if (report.outcome != Outcome::valid && report.outcome != Outcome::invalid) return report.message;
    const json::Document annotations(write_annotations(report.annotations, case_.schema, case_.dialect));
    return find_annotation_fault(annotations.root(), test.assertions);
  }

  std::string find_output_fault(const OutputCheck& check, const Input& input, ExplainOptions walk) {
    walk.output = find_output_format(check.format);
    if (!walk.output) return fmt::format("{} is not an output format", quote(check.format));
    const std::string output = validator_.explain(input, walk).output;
    const Report report = Validator(compile(check.schema, options_)).explain(output);
    if (report.outcome == Outcome::valid) return "";
    return fmt::format("the {} output {} does not satisfy the test: {}", check.format, output,
                       report.errors.empty() ? report.message : report.errors.front().message);
  }

  const Case& case_;
  Options options_;
  Validator validator_;
};

bool is_usable(const Case& test_case) {
  try {
    compile(test_case.schema, options_for(test_case));
    return true;
  } catch (const UnusableSchema&) {
    return false;
  }
}

Result no_answer(std::string why) { return {Status::failed, std::move(why), false, true}; }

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

std::vector<Result> run_case(const Case& test_case, const std::string& regex) {
  Options options = options_for(test_case);
  options.regex = regex;
  try {
    CaseRunner runner(test_case, std::move(options));
    std::vector<Result> results;
    results.reserve(test_case.tests.size());
    for (const Test& test : test_case.tests) results.push_back(runner.run(test));
    return results;
  } catch (const UnusableSchema& error) {
    const bool declined = regex != "auto" && is_usable(test_case);
    const Problem& problem = error.problems().front();
    const std::string message =
        fmt::format("unusable schema at {}: {}", quote(problem.pointer), problem.message);
    return std::vector(test_case.tests.size(),
                       declined ? Result{Status::skipped, message} : no_answer(message));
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
