#include "differential/walks.h"

#include <fmt/format.h>

#include "driver/forms.h"
#include "generate/tree.h"

namespace assay::suite {
namespace {

constexpr ExplainOptions every_error{.annotations = false, .all_errors = true, .plain_walk = true};

// The document as a reader sees it that keeps the first, or the last, value of a repeated name.
generate::Tree as_read(const generate::Tree& tree, bool keep_last) {
  generate::Tree read{tree.type, tree.text, {}, {}};
  for (std::size_t i = 0; i < tree.children.size(); ++i) {
    if (tree.type == Type::array) {
      read.children.push_back(as_read(tree.children[i], keep_last));
    } else if (keep_last || !read.has(tree.names[i])) {
      read[tree.names[i]] = as_read(tree.children[i], keep_last);
    }
  }
  return read;
}

}  // namespace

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
  const generate::Tree tree = generate::Tree::parse(document);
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

}  // namespace assay::suite
