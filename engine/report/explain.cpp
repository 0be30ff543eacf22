// `Schema::explain`. The verdict comes first, as in `check`, and only then is the Reporter asked for its
// reasons.
#include <fmt/format.h>

#include "report/reporter.h"

namespace assay {
namespace report {
namespace {

using json::Keep;
using json::TapeView;

// Lets the search for errors pass over the parts of one document that the plan accepts.
//
// The plan may do work that the walk would not: it checks in another order, a stand-in may ask more than its
// subschema, and a faulty value is read again from each level above it. So that this costs the report
// nothing, the guide has a small allowance of steps, and says no more once that or any limit stops it.
class PlanGuide final : public walk::Guide {
 public:
  PlanGuide(const plan::Plan& plan, plan::Runner& runner, Budget& budget)
      : plan_(plan), runner_(runner), budget_(budget) {}

  bool surely_passes(schema::NodeId subschema, json::TapeView value) override {
    const plan::Child& stand_in = plan_.stand_ins[subschema];
    if ((stand_in.settled & value.kind_bit()) != 0) return true;
    return stand_in.may_accept(value.kind_bit()) && accepts(stand_in, value);
  }

 private:
  [[gnu::noinline]] bool accepts(const plan::Child& child, json::TapeView value) {
    if (stopped_ || steps_ >= budget_.ordinary_steps()) return false;
    const std::uint64_t before = budget_.spent();
    const std::optional<bool> passed = budget_.attempt(budget_.ordinary_steps() - steps_,
                                                       [&] { return runner_.accepts_value(child, value); });
    steps_ += budget_.spent() - before;
    stopped_ = !passed.has_value();
    return passed.value_or(false);
  }

  const plan::Plan& plan_;
  plan::Runner& runner_;
  Budget& budget_;
  std::uint64_t steps_ = 0;
  bool stopped_ = false;
};

Reporter& reporter_of(Call& call) {
  const Compiled& schema = call.schema;
  return call.space.kept_for(schema).get<Reporter>(schema.graph, schema.custom_messages, call.space.budget);
}

// For a document that is malformed or undecided, in which the secrets could not be looked for.
void hide_source(Call& call, bool hide_values, Report& report) {
  report.holds_secrets = hide_values || reporter_of(call).has_secrets();
  if (!report.holds_secrets || report.outcome == Outcome::undecided) return;
  hide_quotations(report.message);
  hide_quotations(report.cause);
}

// One call of `explain`.
class Explanation {
 public:
  Explanation(Call& call, const ExplainOptions& options, Report& report)
      : call_(call), options_(options), report_(report) {}

  // By default a valid document goes the way that it does in `check`, and costs no more.
  [[gnu::always_inline]] void run(const Input& input) {
    if (options_.annotations || options_.output || options_.plain_walk || !input.pointer().empty())
        [[unlikely]] {
      return run_in_full(input, nullptr);
    }
    const auto decide = [&](TapeView root) __attribute__((always_inline)) {
      const bool valid = call_.accepts(root);
      if (!valid) explain_verdict({root}, false);
      return valid;
    };
    report_.outcome = Call::outcome_of(
        &report_, [&]() __attribute__((always_inline)) { return call_.with_document(input, decide); });
    if (report_.outcome > Outcome::invalid) after_stop();
  }

  [[gnu::noinline]] void run_in_full(const Input& input, const std::function<Value(Value)>& change) {
    report_.outcome = Call::outcome_of(&report_, [&] {
      return call_.with_target(input, [&](const Target& given) {
        const Target target = change ? Target{TapeView(change(given.last))} : given;
        const bool valid = call_.accepts(target, options_.plain_walk);
        if (!valid || options_.annotations || options_.output) explain_verdict(target, valid);
        return valid;
      });
    });
    if (report_.outcome > Outcome::invalid) after_stop();
  }

 private:
  // For a report that is malformed or undecided so far.
  void after_stop() {
    hide_source(call_, options_.hide_values, report_);
    if (!verdict_) return;
    // A limit has only stopped the walk that would say why. The verdict stands.
    const bool valid = *verdict_;
    report_.outcome = valid ? Outcome::valid : Outcome::invalid;
    report_.truncated = true;
    if (!valid) report_.errors.push_back(unknown_error(report_.message));
    if (options_.output) report_.output = fmt::format(R"({{"valid":{}}})", valid);
    report_.message.clear();
  }

  [[gnu::noinline]] void explain_verdict(const Target& target, bool valid) {
    verdict_ = valid;
    Reporter& reporter = reporter_of(call_);
    const bool has_secrets = reporter.has_secrets();
    // A guided search for errors finds by itself whether a repeated name matters, as the plan does.
    if (!valid && !options_.output && is_guided() && !target.is_forked() && !has_secrets) {
      try {
        return explain_reading(reporter, target.first, false);
      } catch (const json::RepeatedName&) {  // NOLINT(bugprone-empty-catch): the readings come next
      }
    }
    const std::optional<std::string_view> repeated_name = call_.find_repeated_name(target);
    if (!repeated_name) return explain_reading(reporter, target.first, valid);

    // One reading may hold a copy of a secret that only the other has.
    options_.hide_values = options_.hide_values || has_secrets;
    const json::Document last = call_.reading(target, Keep::last);
    if (valid || !call_.accepts({TapeView(last.root())}, options_.plain_walk)) {
      explain_reading(reporter, last.root(), valid);
    } else {
      explain_reading(reporter, call_.reading(target, Keep::first).root(), false);
      for (Error& error : report_.errors)
        note_repeated_name(error, has_secrets ? "(hidden)" : *repeated_name);
    }
  }

  // A guide could call a user's check often, and on values that it does not apply to.
  bool is_guided() const {
    return call_.schema.plan != nullptr && !options_.plain_walk && !call_.schema.has_custom_checks;
  }

  void explain_reading(Reporter& reporter, Value value, bool valid) {
    std::optional<PlanGuide> guide;
    if (is_guided()) guide.emplace(*call_.schema.plan, call_.space.runner, call_.space.budget);
    reporter.explain(value, valid, options_, guide ? &*guide : nullptr, report_);
  }

  Call& call_;
  ExplainOptions options_;
  Report& report_;
  std::optional<bool> verdict_;  // once the search for its reasons has begun
};

}  // namespace

void explain_changed(Call& call, const Input& input, const ExplainOptions& options, Report& report,
                     const std::function<Value(Value)>& change) {
  Explanation(call, options, report).run_in_full(input, change);
}

}  // namespace report

Report Schema::explain(const Input& document, const ExplainOptions& options, std::uint64_t& steps) const {
  Call call(*compiled_);
  Report report;
  report::Explanation(call, options, report).run(document);
  steps = call.space.budget.spent();
  return report;
}

void Schema::hide_secrets(Report& why) const {
  Call call(*compiled_);
  report::hide_source(call, false, why);
}

bool Schema::has_secrets() const { return report::has_secrets(compiled_->graph); }

}  // namespace assay
