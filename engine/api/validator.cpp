// From an Input to an outcome: reading it, picking the walk, and turning what stops the work into outcomes.
#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>

#include "api/compiled.h"
#include "api/plan_guide.h"
#include "explain/explain.h"
#include "json/access.h"
#include "json/depth.h"
#include "json/document.h"
#include "json/parser.h"
#include "json/write.h"
#include "plan/run.h"

namespace assay {

std::string_view to_string(Outcome outcome) {
  constexpr std::array names = {"valid", "invalid", "malformed", "undecided"};
  return names[static_cast<std::size_t>(outcome)];
}

Input::Input(const simdjson::simdjson_result<simdjson::dom::element>& value) : Input(value.value_unsafe()) {
  if (value.error() != simdjson::SUCCESS) throw simdjson::simdjson_error(value.error());
}

class Validator::State {
 public:
  explicit State(std::shared_ptr<const Schema::Compiled> compiled)
      : compiled_(std::move(compiled)),
        plan_(compiled_->plan.get()),
        budget_(compiled_->limits, compiled_->graph.text_bytes, json::estimate_bytes),
        parser_(compiled_->limits.document_depth) {}

  [[gnu::always_inline]] Outcome check(const Input& input) {
    try {
      return accepts(input) ? Outcome::valid : Outcome::invalid;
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
      return with_document(input, [&] {
        if (!options.plain_walk) verdict = accepts(document_);
        if (verdict == true && !options.annotations && !options.output) return Report();
        return explain(document_, options);
      });
    } catch (const json::Malformed& malformed) {
      report.outcome = Outcome::malformed;
      report.message = malformed.what();
      report.position = malformed.position;
    } catch (const LimitReached& limit) {
      report.outcome = Outcome::undecided;
      report.message = limit.what();
    }
    return verdict ? without_details(*verdict, report.message, options) : report;
  }

  std::uint64_t steps() const { return budget_.spent(); }

 private:
  // The usual two cases are spelt out, since the general way adds a twentieth to the cost of a small
  // document.
  [[gnu::always_inline]] bool accepts(const Input& input) {
    if (input.form_ == Input::Form::text && plan_ != nullptr) [[likely]] {
      return budget_.run(
          input.size_,
          [ this, view = read_text(input) ]() __attribute__((always_inline)) { return accepts(view); });
    }
    if (input.form_ == Input::Form::simdjson && plan_ != nullptr) {
      const json::TapeView view = read_element(input);
      document_ = to_value(view);
      return budget_.run(
          json::least_bytes(view), [ this, view ]() __attribute__((always_inline)) { return accepts(view); },
          &document_);
    }
    return with_document(input, [this] { return accepts(document_); });
  }

  // Reads the input into `document_`, and does the work under the budget.
  template <class Work>
  [[gnu::noinline]] std::invoke_result_t<Work> with_document(const Input& input, Work work) {
    switch (input.form_) {
      case Input::Form::text: document_ = to_value(read_text(input)); break;
      case Input::Form::simdjson: document_ = to_value(read_element(input)); break;
      case Input::Form::nlohmann:
        document_ = json::Access::make(static_cast<const nlohmann::json*>(input.data_));
    }
    const auto checked_work = [&] {
      if (input.form_ == Input::Form::nlohmann)
        json::check_depth(*static_cast<const nlohmann::json*>(input.data_), budget_);
      return work();
    };
    return budget_.run(input.size_, checked_work, input.form_ == Input::Form::text ? nullptr : &document_);
  }

  [[gnu::always_inline]] json::TapeView read_text(const Input& input) {
    const std::string_view text(static_cast<const char*>(input.data_), input.size_);
    if (text.size() > compiled_->limits.document_size) throw_too_large(text.size());
    const bool is_padded = input.capacity_ >= text.size() + simdjson::SIMDJSON_PADDING;
    return parser_.parse_padded(is_padded ? text : parser_.pad(text));
  }

  [[gnu::always_inline]] json::TapeView read_element(const Input& input) {
    const json::TapeView view =
        json::view_of(*static_cast<const simdjson::dom::element*>(input.data_), tape_);
    view.prefetch();
    json::check_depth(view, compiled_->limits.document_depth);
    return view;
  }

  [[noreturn, gnu::noinline]] void throw_too_large(std::size_t size) const {
    throw LimitReached(fmt::format("the document has {} bytes, more than the limit of {}", size,
                                   compiled_->limits.document_size),
                       "document_size");
  }

  bool accepts(const Value& document) {
    if (plan_ == nullptr) [[unlikely]] {
      return repeats_a_name(document) ? accepts_both_readings(document)
                                      : explainer().accepts(document, budget_);
    }
    if (json::Access::is_nlohmann(document)) {
      return plan::accepts_value(plan_->entry, *static_cast<const nlohmann::json*>(document.address()),
                                 scratch_, budget_);
    }
    return accepts(json::Access::tape(document));
  }

  [[gnu::always_inline]] bool accepts(json::TapeView document) {
    try {
      return evaluator_.accepts_document(*plan_, document);
    } catch (const plan::RepeatedName&) {
      return accepts_both_readings(to_value(document));
    }
  }

  bool repeats_a_name(const Value& document) {
    return scratch_.comparer.find_repeated_name_within(document, budget_).has_value();
  }

  // The document as a reader sees it that keeps the first, or the last, of the members with one name.
  json::Document reading(const Value& document, json::Keep keep) {
    const std::string text = json::write(document, keep);
    budget_.spend(text.size() / 4);
    return json::Document(text, compiled_->limits.document_depth);
  }

  [[gnu::noinline]] bool accepts_both_readings(const Value& document) {
    return accepts(reading(document, json::Keep::first).root()) &&
           accepts(reading(document, json::Keep::last).root());
  }

  Report explain(const Value& document, const ExplainOptions& options) {
    const std::optional<Member> repeat = scratch_.comparer.find_repeated_name_within(document, budget_);
    if (!repeat) return explain_reading(document, options);

    Report last = explain_reading(reading(document, json::Keep::last).root(), options);
    if (last.outcome != Outcome::valid) return last;
    Report first = explain_reading(reading(document, json::Keep::first).root(), options);
    for (Error& error : first.errors) {
      error.message += fmt::format(" (for a reader that keeps the first of repeated names, such as {})",
                                   quote(clip(repeat->name)));
    }
    return first.outcome == Outcome::valid ? last : first;
  }

  Report explain_reading(const Value& document, const ExplainOptions& options) {
    // A guide could call a user's check often, and on values that it does not apply to.
    if (plan_ == nullptr || options.plain_walk || compiled_->has_custom_checks)
      return explainer().explain(document, options, nullptr, budget_);
    PlanGuide guide(*plan_, scratch_, budget_);
    return explainer().explain(document, options, &guide, budget_);
  }

  // The plan reached a verdict, but a limit stopped the walk that would say why. The verdict stands.
  static Report without_details(bool valid, const std::string& reason, const ExplainOptions& options) {
    Report report;
    report.outcome = valid ? Outcome::valid : Outcome::invalid;
    report.truncated = true;
    if (!valid)
      report.errors.push_back({"", "", "", "",
                               "the document is invalid, but the search for errors stopped: " + reason,
                               "invalid_value"});
    if (options.output) report.output = fmt::format(R"({{"valid":{}}})", valid);
    return report;
  }

  explain::Explainer& explainer() {
    if (!explainer_) explainer_.emplace(compiled_->graph);
    return *explainer_;
  }

  std::shared_ptr<const Schema::Compiled> compiled_;
  const plan::Plan* plan_;
  Budget budget_;
  Value document_;
  json::Tape tape_;
  json::Parser parser_;
  plan::Scratch scratch_;
  plan::TapeEvaluator evaluator_{scratch_, budget_};
  std::optional<explain::Explainer> explainer_;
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
