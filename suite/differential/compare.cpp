#include "differential/compare.h"

#include <fmt/format.h>

#include "differential/failures.h"
#include "differential/walks.h"

namespace assay::suite {
namespace {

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
    return {Kind::verdicts_differ, report.outcome,
            fmt::format("assay: {}; the other: {}", to_string(report.outcome), to_string(testimony.verdict))};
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
    return std::vector(test_case.tests.size(), Comparison{Kind::no_verdict, std::nullopt, why});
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
