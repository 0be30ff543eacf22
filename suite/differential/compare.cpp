#include "differential/compare.h"

#include <string>
#include <vector>

#include <fmt/format.h>

#include "assay/assay.h"
#include "authoring/tree.h"
#include "cases/cases.h"
#include "differential/testimony.h"
#include "driver/forms.h"

namespace assay::suite {
namespace {

constexpr ExplainOptions every_error{.annotations = false, .all_errors = true, .plain_walk = true};

// The document as a reader sees it that keeps the first, or the last, value of a repeated name.
authoring::Tree as_read(const authoring::Tree& tree, bool keep_last) {
  authoring::Tree read{tree.type, tree.text, {}, {}};
  for (std::size_t i = 0; i < tree.children.size(); ++i) {
    if (tree.type == Type::array) {
      read.children.push_back(as_read(tree.children[i], keep_last));
    } else if (keep_last || !read.has(tree.names[i])) {
      read[tree.names[i]] = as_read(tree.children[i], keep_last);
    }
  }
  return read;
}

// assay against itself: the plan, at several degrees of fusing and on every form of input, and the plain
// walk.
class Walks {
 public:
  // Throws UnusableSchema.
  Walks(const Case& test_case, bool with_every_error);

  struct Judgement {
    Report report;             // the plain walk's
    std::string disagreement;  // empty if there is none
  };
  Judgement judge(const std::string& document);

  // Every step of the plain walk, in the specification's verbose output format.
  std::string trace(const std::string& document);

  // Without a plan, the plain walk is compared with itself.
  bool has_plan() const { return has_plan_; }

 private:
  struct Plan {
    std::size_t fusing;
    Validator validator;
  };

  std::string check_guided_errors(const std::string& document);
  std::string check_repeated_names(const std::string& document);

  std::vector<Plan> plans_;
  bool has_plan_ = true;
};

Walks::Walks(const Case& test_case, bool with_every_error) {
  Options options = options_for(test_case);
  // A few errors are enough to compare the guided search with the plain one.
  options.limits.errors = with_every_error ? 100'000 : 4;
  // The small allowances run out part of the way through a schema, which mixes fused and unfused nodes.
  for (const std::size_t fusing : {options.fusing, std::size_t{8}, std::size_t{2}, std::size_t{0}}) {
    options.fusing = fusing;
    const Schema schema = compile(test_case.schema, options);
    has_plan_ = has_plan_ && schema.has_plan();
    plans_.push_back({fusing, Validator(schema)});
  }
}

Walks::Judgement Walks::judge(const std::string& document) {
  Judgement judgement{plans_[0].validator.explain(document, every_error), {}};
  const Outcome expected = judgement.report.outcome;
  bool may_repeat_names = false;
  for_each_form(document, [&](const Form& form) {
    may_repeat_names = may_repeat_names || !form.faithful;
    if (form.input == nullptr || !form.faithful) return;
    for (Plan& plan : plans_) {
      const Outcome outcome = plan.validator.check(*form.input);
      if (outcome == expected || !judgement.disagreement.empty()) continue;
      judgement.disagreement = fmt::format("the plain walk says {}, the plan {} ({}, fusing {})",
                                           to_string(expected), to_string(outcome), form.name, plan.fusing);
    }
  });
  if (judgement.disagreement.empty() && expected == Outcome::invalid)
    judgement.disagreement = check_guided_errors(document);
  if (judgement.disagreement.empty() && may_repeat_names && expected == Outcome::valid) {
    judgement.disagreement = check_repeated_names(document);
  }
  return judgement;
}

// The search for errors skips what the plan accepts, which must lose none of them.
std::string Walks::check_guided_errors(const std::string& document) {
  const auto errors_of = [&](Validator& validator, bool plain_walk) {
    std::string text;
    for (const Error& error : validator.explain(document, {.plain_walk = plain_walk}).errors) {
      text += fmt::format("[{} {}: {}]", error.instanceLocation, error.keywordLocation, error.message);
    }
    return text;
  };
  const std::string plain = errors_of(plans_[0].validator, true);
  for (Plan* plan : {&plans_[0], &plans_[2]}) {
    const std::string guided = errors_of(plan->validator, false);
    if (guided != plain)
      return fmt::format("the plain walk finds {}, but with the plan {} (fusing {})", plain, guided,
                         plan->fusing);
  }
  return {};
}

// Both walks share the handling of repeated names, so their agreement would not show a fault in it.
std::string Walks::check_repeated_names(const std::string& document) {
  const authoring::Tree tree = authoring::Tree::parse(document);
  for (const bool keep_last : {false, true}) {
    if (plans_[0].validator.explain(as_read(tree, keep_last).to_json(), every_error).outcome !=
        Outcome::valid) {
      return fmt::format("valid, but not for a reader that keeps the {} value", keep_last ? "last" : "first");
    }
  }
  return {};
}

std::string Walks::trace(const std::string& document) {
  ExplainOptions options = every_error;
  options.annotations = true;
  options.output = OutputFormat::verbose;
  return plans_[0].validator.explain(document, options).output;
}

using Kind = Comparison::Kind;

Comparison compare_with_itself(const Walks::Judgement& judgement, const Test& test) {
  const Outcome outcome = judgement.report.outcome;
  if (!judgement.disagreement.empty()) return {Kind::walks_differ, outcome, judgement.disagreement};
  if (outcome != Outcome::valid && outcome != Outcome::invalid) {
    return {Kind::no_verdict, outcome, judgement.report.message};
  }
  if (test.valid && *test.valid != (outcome == Outcome::valid)) {
    return {Kind::walks_differ, outcome, fmt::format("assay wrongly says {}", to_string(outcome))};
  }
  return {Kind::agreement, outcome};
}

Comparison compare_with_other(const Report& report, const Test& test, const Testimony& testimony) {
  if (testimony.verdict == Testimony::Verdict::skipped) return {Kind::skipped, report.outcome};
  if (to_string(report.outcome) != to_string(testimony.verdict)) {
    const std::string detail =
        fmt::format("assay: {}; the other: {}", to_string(report.outcome), to_string(testimony.verdict));
    if (testimony.verdict < Testimony::Verdict::refused)
      return {Kind::verdicts_differ, report.outcome, detail};
    const std::string& why = testimony.error.empty() ? testimony.breakage : testimony.error;
    return {Kind::no_answer, report.outcome, why.empty() ? detail : fmt::format("{}: {}", detail, why),
            testimony.error};
  }
  if (testimony.failures.empty() || report.truncated) return {Kind::agreement, report.outcome};
  std::string unmatched = find_unmatched_failure(report.errors, testimony.failures, test.data);
  const Kind kind = unmatched.empty() ? Kind::agreement : Kind::errors_differ;
  return {kind, report.outcome, std::move(unmatched)};
}

void explain_by(std::span<const Divergence> divergences, const Evidence& evidence, Comparison& comparison) {
  for (const Divergence& divergence : divergences) {
    if (!divergence.covers(evidence)) continue;
    comparison = {Kind::known_divergence, comparison.outcome, std::string(divergence.name)};
    return;
  }
}

}  // namespace

std::vector<Comparison> compare(const Case& test_case, std::span<const Testimony> testimonies,
                                std::span<const Divergence> divergences) {
  std::optional<Walks> walks;
  try {
    walks.emplace(test_case, !testimonies.empty());
  } catch (const UnusableSchema& error) {
    const std::string why = "the schema is unusable: " + error.problems()[0].message;
    // Two refusals agree, unless the case says that the schema has a meaning.
    const bool both_refuse = !testimonies.empty() && testimonies[0].verdict == Testimony::Verdict::refused &&
                             !test_case.tests[0].valid;
    return std::vector(test_case.tests.size(),
                       Comparison{both_refuse ? Kind::agreement : Kind::no_verdict, std::nullopt, why});
  }
  std::vector<Comparison> comparisons;
  for (const Test& test : test_case.tests) {
    const Walks::Judgement judgement = walks->judge(test.data);
    Comparison comparison = compare_with_itself(judgement, test);
    if (!comparison.unexplained() && !testimonies.empty()) {
      const Testimony& testimony = testimonies[comparisons.size()];
      comparison = compare_with_other(judgement.report, test, testimony);
      if (comparison.unexplained() && !divergences.empty()) {
        explain_by(divergences, Evidence(test_case, test.data, walks->trace(test.data), testimony.verdict),
                   comparison);
      }
    }
    comparison.lacks_plan = !walks->has_plan();
    comparisons.push_back(std::move(comparison));
  }
  return comparisons;
}

void Counts::add(const Comparison& comparison) {
  if (comparison.kind == Kind::skipped) {
    ++skipped;
    return;
  }
  ++pairs;
  if (comparison.lacks_plan) ++without_plan;
  if (comparison.outcome == Outcome::valid) ++valid;
  if (comparison.kind == Kind::agreement) ++agreed;
  if (comparison.kind == Kind::known_divergence) ++divergences[comparison.detail];
  if (comparison.unexplained()) ++unexplained;
}

}  // namespace assay::suite
