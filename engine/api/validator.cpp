// From an Input to an outcome: reading it, picking the walk, and turning what stops the work into outcomes.
#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>

#include "api/compiled.h"
#include "api/plan_guide.h"
#include "json/loader.h"
#include "json/writer.h"
#include "plan/run.h"
#include "report/messages.h"
#include "report/reporter.h"

namespace assay {

std::string_view to_string(Outcome outcome) {
  constexpr std::array names = {"valid", "invalid", "malformed", "undecided"};
  return names[static_cast<std::size_t>(outcome)];
}

class Validator::State {
 public:
  explicit State(std::shared_ptr<const Schema::Compiled> compiled)
      : compiled_(std::move(compiled)),
        plan_(compiled_->plan.get()),
        budget_(compiled_->limits, compiled_->graph.text_bytes, json::estimate_bytes),
        loader_(compiled_->limits) {}

  [[gnu::always_inline]] Outcome check(const Input& input) {
    try {
      const bool valid = with_document(
          input, [this](json::TapeView document)
                     __attribute__((always_inline)) { return accepts(document); });
      return valid ? Outcome::valid : Outcome::invalid;
    } catch (const json::Malformed&) {
      return Outcome::malformed;
    } catch (const LimitReached&) {
      return Outcome::undecided;
    }
  }

  Report explain(const Input& input, const ExplainOptions& options) {
    Report report;
    std::optional<bool> verdict;
    try {
      return with_document(input, [&](json::TapeView document) {
        verdict = options.plain_walk ? walk_accepts(document) : accepts(document);
        if (verdict == true && !options.annotations && !options.output) return Report();
        return explain(document, *verdict, options);
      });
    } catch (const json::Malformed& malformed) {
      report.outcome = Outcome::malformed;
      report.message = malformed.what();
      report.cause = malformed.cause;
      report.position = malformed.position;
    } catch (const LimitReached& limit) {
      report.outcome = Outcome::undecided;
      report.message = limit.what();
      report.limit = limit.limit;
    }
    return verdict ? without_details(*verdict, report, options) : report;
  }

  std::uint64_t steps() const { return budget_.spent(); }

 private:
  // Loads the input, and does the work on it under the budget.
  template <class Work>
  [[gnu::always_inline]] std::invoke_result_t<Work, json::TapeView> with_document(const Input& input,
                                                                                  Work work) {
    const json::Loader::Loaded loaded = loader_.load(input);
    budget_.set_written_bytes(json::Loader::written_bytes(input));
    if (loaded.may_be_longer) unmeasured_ = loaded.root;
    return budget_.run(
        loaded.bytes, [ work, root = loaded.root ]() __attribute__((always_inline)) { return work(root); },
        loaded.may_be_longer ? &unmeasured_ : nullptr);
  }

  [[gnu::always_inline]] bool accepts(json::TapeView document) {
    if (plan_ == nullptr) [[unlikely]] {
      return walk_accepts(document);
    }
    try {
      return runner_.accepts_document(*plan_, document);
    } catch (const plan::RepeatedName&) {
      return accepts_both_readings(document);
    }
  }

  [[gnu::noinline]] bool walk_accepts(const Value& document) {
    if (!runner_.comparer.find_repeated_name_within(document, budget_)) return reporter().accepts(document);
    return reporter().accepts(reading(document, json::Keep::first).root()) &&
           reporter().accepts(reading(document, json::Keep::last).root());
  }

  // The document as a reader sees it that keeps the first, or the last, of the members with one name.
  json::Document reading(const Value& document, json::Keep keep) {
    const std::string text = json::write(document, keep);
    budget_.spend(text.size() / 4);
    return json::Document(text, compiled_->limits.document_depth);
  }

  [[gnu::noinline]] bool accepts_both_readings(const Value& document) {
    const auto accepts_reading = [&](json::Keep keep) {
      return accepts(json::TapeView(reading(document, keep).root()));
    };
    return accepts_reading(json::Keep::first) && accepts_reading(json::Keep::last);
  }

  Report explain(const Value& document, bool valid, const ExplainOptions& options) {
    const std::optional<Member> repeat = runner_.comparer.find_repeated_name_within(document, budget_);
    if (!repeat) return explain_reading(document, valid, options);

    const json::Document last = reading(document, json::Keep::last);
    if (valid || !(options.plain_walk ? walk_accepts(last.root()) : accepts(json::TapeView(last.root()))))
      return explain_reading(last.root(), valid, options);
    Report first = explain_reading(reading(document, json::Keep::first).root(), false, options);
    for (Error& error : first.errors) report::note_repeated_name(error, repeat->name);
    return first;
  }

  Report explain_reading(const Value& document, bool valid, const ExplainOptions& options) {
    // A guide could call a user's check often, and on values that it does not apply to.
    if (plan_ == nullptr || options.plain_walk || compiled_->has_custom_checks)
      return reporter().explain(document, valid, options, nullptr);
    PlanGuide guide(*plan_, runner_, budget_);
    return reporter().explain(document, valid, options, &guide);
  }

  // There is a verdict, but a limit stopped the walk that would say why. The verdict stands.
  static Report without_details(bool valid, const Report& stop, const ExplainOptions& options) {
    Report report;
    report.outcome = valid ? Outcome::valid : Outcome::invalid;
    report.truncated = true;
    report.limit = stop.limit;
    if (!valid) report.errors.push_back(report::unknown_error(stop.message));
    if (options.output) report.output = fmt::format(R"({{"valid":{}}})", valid);
    return report;
  }

  report::Reporter& reporter() {
    if (!reporter_) reporter_.emplace(compiled_->graph, budget_);
    return *reporter_;
  }

  std::shared_ptr<const Schema::Compiled> compiled_;
  const plan::Plan* plan_;
  Budget budget_;
  json::Loader loader_;
  Value unmeasured_;  // a document whose length the budget has yet to learn
  plan::Runner runner_{budget_};
  std::optional<report::Reporter> reporter_;
};

Validator::Validator(Schema schema) : state_(std::make_unique<State>(std::move(schema.compiled_))) {}
Validator::Validator(Validator&&) noexcept = default;
Validator& Validator::operator=(Validator&&) noexcept = default;
Validator::~Validator() = default;

Outcome Validator::check(const Input& document) { return state_->check(document); }

Report Validator::explain(const Input& document, const ExplainOptions& options) {
  return state_->explain(document, options);
}

std::uint64_t Validator::steps() const { return state_->steps(); }

}  // namespace assay
