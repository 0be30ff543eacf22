// [settings, schema, document...]: both walks, every degree of fusing, every form of input and the bundle
// give one outcome, and the reports are sound.
#include <optional>

#include "assay/assay.h"
#include "assay/json.h"
#include "driver/forms.h"
#include "fuzzers/fuzzer.h"

namespace assay::fuzzers {
namespace {

Options options_from(std::size_t settings) {
  Options options;
  options.dialect = to_string(static_cast<Dialect>(settings % 7));
  if (settings % 3 == 0) options.formats = Formats::assert;
  options.property_dependencies = true;
  options.limits.work = 20;
  options.limits.stack = std::size_t{1} << 20;
  return options;
}

// The first has no fusing; a small allowance runs out part of the way, and mixes fused and unfused nodes.
std::vector<Validator> validators_for(const std::string& schema, Options options, std::size_t settings) {
  std::vector<Validator> validators;
  try {
    for (const std::size_t fusing : {std::size_t{0}, 1 + settings % 11, Options().fusing}) {
      options.fusing = fusing;
      validators.emplace_back(compile(schema, options));
    }
  } catch (const UnusableSchema& unusable) {
    require(validators.empty(), "fusing never makes a schema unusable:", unusable.what());
    require(!unusable.problems().empty() && is_utf8(unusable.what()), "an unusable schema has a problem");
    return validators;
  }
  if (settings % 5 == 0) validators.emplace_back(compile(bundle(schema, options), options));
  return validators;
}

// One walk may reach a limit that another is spared.
void require_same(Outcome a, Outcome b, std::string_view promise, std::string_view document) {
  require(a == b || a == Outcome::undecided || b == Outcome::undecided, promise, document);
}

void check_report(const Report& report, const std::string& document) {
  require(report.errors.empty() != (report.outcome == Outcome::invalid), "errors mean invalid:", document);
  for (const Error& error : report.errors) {
    require(is_utf8(error.message) && error.message.find('\n') == std::string::npos, "a message is one line");
  }
  require(report.output.empty() || json::is_json(report.output), "an output is JSON:", report.output);
}

void check_document(std::vector<Validator>& validators, const std::string& document, std::size_t settings) {
  const Report plain = validators[0].explain(document, {.all_errors = true, .plain_walk = true});
  const Report usual = validators[0].explain(document, {.annotations = settings % 2 == 0,
                                                        .output = static_cast<OutputFormat>(settings / 2 % 6),
                                                        .plain_walk = true});
  check_report(plain, document);
  check_report(usual, document);
  require_same(plain.outcome, usual.outcome, "options of explain change no outcome:", document);
  suite::for_each_form(document, [&](const suite::Form& form) {
    if (form.input == nullptr) return;
    const Report report = validators[0].explain(*form.input, {.annotations = false, .plain_walk = true});
    if (form.faithful) require_same(plain.outcome, report.outcome, "forms agree:", document);
    for (Validator& validator : validators) {
      const Outcome outcome = validator.check(*form.input);
      require_same(report.outcome, outcome, "the walks agree:", document);
      const bool in_cycle = report.message.find("reference cycle") != std::string::npos;
      require(!in_cycle || outcome == Outcome::undecided, "a cycle is never a verdict:", document);
    }
  });
}

}  // namespace

void fuzz(std::string_view input) {
  std::vector<std::string> parts;
  try {
    const json::Document all(input, 64);
    if (all.root().type() != Type::array || all.root().size() < 2) return;
    for (const Value part : all.root().items()) parts.push_back(part.to_json());
  } catch (const std::runtime_error&) {
    return;
  }
  const std::size_t settings = std::strtoull(parts[0].c_str(), nullptr, 10);
  std::vector<Validator> validators = validators_for(parts[1], options_from(settings), settings);
  for (std::size_t i = 2; i < parts.size() && !validators.empty(); ++i) {
    check_document(validators, parts[i], settings);
  }
}

}  // namespace assay::fuzzers
