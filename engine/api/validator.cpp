// From an Input to an outcome: loading it, picking the walk, and turning what stops the work into outcomes.
//
// JSON readers differ on which of two members with one name they keep, and a document must be valid for
// both. So where a repeated name matters, each of the two readings is written out and validated.
#include <array>
#include <optional>

#include <fmt/format.h>

#include "api/plan_guide.h"
#include "api/workspace.h"
#include "json/lines.h"
#include "json/pointer.h"
#include "json/equality.h"
#include "report/messages.h"

namespace assay {
namespace {

using json::Keep;
using json::TapeView;

// The value to validate, as each of the two readers finds it. They differ only where a name is repeated on
// the way to the part that `Input::at` asks for.
struct Target {
  TapeView first;
  TapeView last;
  std::optional<std::string_view> repeated_name = {};

  bool is_forked() const { return first.address() != last.address(); }
};

// One call of the public API.
class Call {
 public:
  [[gnu::always_inline]] explicit Call(const Compiled& schema)
      : schema_(schema), lease_(schema), space_(*lease_) {}

  // `why` may be null.
  [[gnu::always_inline]] Outcome check(const Input& input, Report* why) {
    return outcome_of(
        why, [&]() __attribute__((always_inline)) {
          if (!input.pointer().empty()) [[unlikely]] {
            return accepts_part(input);
          }
          return with_document(
              input, [this](TapeView root) __attribute__((always_inline)) { return accepts(root); });
        });
  }

  std::vector<Row> check_lines(std::string_view text) {
    std::vector<Row> rows;
    rows.reserve(text.size() / 256);  // a guess, which spares most of the growing
    json::LineReader& reader = space_.line_reader();
    for (reader.start(text, schema_.limits.document_size); reader.next();) {
      const std::optional<TapeView> root = reader.parse();
      const auto accepts_root = [&] {
        space_.budget.set_written_bytes(SIZE_MAX);
        return space_.budget.run(reader.row().size(), [this, root = *root] { return accepts(root); });
      };
      const Outcome outcome = root ? outcome_of(nullptr, accepts_root) : check_row(reader.row());
      Row& row = rows.emplace_back();
      row.line = reader.line();
      row.text = reader.row();
      row.outcome = outcome;
    }
    return rows;
  }

  // By default a valid document goes the way that it does in `check`, and costs no more.
  [[gnu::always_inline]] void explain(const Input& input, const ExplainOptions& options, Report& report) {
    if (options.annotations || options.output || options.plain_walk || !input.pointer().empty())
        [[unlikely]] {
      return explain_in_full(input, options, report, nullptr);
    }
    const auto decide = [&](TapeView root) __attribute__((always_inline)) {
      return accepts(root) || explain_verdict({root, root}, false, options, report);
    };
    report.outcome = outcome_of(
        &report, [&]() __attribute__((always_inline)) { return with_document(input, decide); });
    if (report.outcome > Outcome::invalid) after_stop(options, report);
  }

  // With `filled`, it is the filled document that is explained.
  [[gnu::noinline]] void explain_in_full(const Input& input, const ExplainOptions& options, Report& report,
                                         Filled* filled) {
    report.outcome = outcome_of(&report, [&] {
      return with_target(input, [&](const Target& given) {
        const Target target = filled != nullptr ? fill(input, given, *filled) : given;
        const bool valid = accepts(target, options.plain_walk);
        return (valid && !options.annotations && !options.output) ||
               explain_verdict(target, valid, options, report);
      });
    });
    if (report.outcome > Outcome::invalid) after_stop(options, report);
    if (filled != nullptr && !report.errors.empty()) space_.reporter(schema_).note_defaults(report);
  }

  std::uint64_t steps() const { return space_.budget.spent(); }

 private:
  [[gnu::noinline]] Outcome check_row(std::string_view text) { return check(text, nullptr); }

  template <class Decide>
  [[gnu::always_inline]] Outcome outcome_of(Report* why, Decide decide) {
    try {
      return decide() ? Outcome::valid : Outcome::invalid;
    } catch (const json::Malformed& malformed) {
      if (why != nullptr) describe(malformed, *why);
      return Outcome::malformed;
    } catch (const LimitReached& limit) {
      if (why != nullptr) describe(limit, *why);
      return Outcome::undecided;
    }
  }

  void describe(const json::Malformed& malformed, Report& report) {
    report.message = malformed.what();
    report.cause = malformed.cause;
    report.position = malformed.position;
    report.incomplete = malformed.incomplete;
    if (space_.reporter(schema_).has_secrets()) hide_source(report);
  }

  void describe(const LimitReached& limit, Report& report) {
    report.message = limit.what();
    report.limit = limit.limit;
    report.holds_secrets = space_.reporter(schema_).has_secrets();
  }

  static void hide_source(Report& report) {
    report.holds_secrets = true;
    if (report.outcome == Outcome::undecided) return;
    report::hide_quotations(report.message);
    report::hide_quotations(report.cause);
  }

  Target fill(const Input& input, const Target& target, Filled& filled) {
    std::string text = input.text() ? std::string(*input.text()) : json::write(target.last, Keep::all);
    const TapeView root(space_.reporter(schema_).fill(target.last, std::move(text), filled));
    return {root, root};
  }

  // For a report that is malformed or undecided so far.
  void after_stop(const ExplainOptions& options, Report& report) const {
    if (options.hide_values) hide_source(report);
    if (!verdict_) return;
    // A limit has only stopped the walk that would say why. The verdict stands.
    const bool valid = *verdict_;
    report.outcome = valid ? Outcome::valid : Outcome::invalid;
    report.truncated = true;
    if (!valid) report.errors.push_back(report::unknown_error(report.message));
    if (options.output) report.output = fmt::format(R"({{"valid":{}}})", valid);
    report.message.clear();
  }

  // Loads the input, and does the work on its root under the budget.
  template <class Work>
  [[gnu::always_inline]] bool with_document(const Input& input, Work work) {
    const json::Loader::Loaded loaded = space_.loader.load(input, schema_.limits.document_size);
    if (loaded.may_be_longer) space_.unmeasured = loaded.root;
    space_.budget.set_written_bytes(json::Loader::written_bytes(input));
    return space_.budget.run(
        loaded.bytes, [ work, root = loaded.root ]() __attribute__((always_inline)) { return work(root); },
        loaded.may_be_longer ? &space_.unmeasured : nullptr);
  }

  // The same for the part of it that the input asks for.
  template <class Work>
  bool with_target(const Input& input, Work work) {
    return with_document(input, [&](TapeView root) {
      if (input.pointer().empty()) return work(Target{root, root});
      // Or a slip in the caller's pointer would have `if_absent` checked in place of every document.
      if (!input.pointer().starts_with('/')) throw json::no_such_part(input.pointer());
      std::optional<json::Document> stand_in;
      std::optional<std::string_view> repeated_name;
      const auto part = [&](Keep keep) {
        if (const auto found = json::find_part(root, input.pointer(), keep, repeated_name))
          return TapeView(*found);
        if (input.if_absent().empty()) throw json::no_such_part(input.pointer());
        if (!stand_in) stand_in.emplace(input.if_absent(), schema_.limits.document_depth);
        return TapeView(stand_in->root());
      };
      const TapeView first = part(Keep::first);
      return work(Target{first, repeated_name ? part(Keep::last) : first, repeated_name});
    });
  }

  [[gnu::noinline]] bool accepts_part(const Input& input) {
    return with_target(input, [this](const Target& target) { return accepts(target, false); });
  }

  // The plan finds by itself whether a repeated name matters.
  [[gnu::always_inline]] bool accepts(TapeView value) {
    if (schema_.plan == nullptr) [[unlikely]] {
      return walk_accepts({value, value});
    }
    try {
      return space_.runner.accepts_document(*schema_.plan, value);
    } catch (const plan::RepeatedName&) {
      return accepts_both_readings({value, value}, false);
    }
  }

  bool accepts(const Target& target, bool plain_walk) {
    if (plain_walk) return walk_accepts(target);
    return target.is_forked() ? accepts_both_readings(target, false) : accepts(target.first);
  }

  [[gnu::noinline]] bool walk_accepts(const Target& target) {
    return find_repeated_name(target) ? accepts_both_readings(target, true)
                                      : space_.reporter(schema_).accepts(target.first);
  }

  [[gnu::noinline]] bool accepts_both_readings(const Target& target, bool plain_walk) {
    return accepts(reading(target, Keep::first), plain_walk) &&
           accepts(reading(target, Keep::last), plain_walk);
  }

  bool accepts(const json::Document& reading, bool plain_walk) {
    return accepts(Target{TapeView(reading.root()), TapeView(reading.root())}, plain_walk);
  }

  // The target as a reader sees it that keeps the first, or the last, of the members with one name.
  json::Document reading(const Target& target, Keep keep) {
    const std::string text = json::write(keep == Keep::first ? target.first : target.last, keep);
    space_.budget.spend(text.size() / 4);
    return json::Document(text, schema_.limits.document_depth);
  }

  std::optional<std::string_view> find_repeated_name(const Target& target) {
    if (target.is_forked()) return target.repeated_name;
    const std::optional<Member> repeat =
        space_.runner.comparer.find_repeated_name_within(target.first, space_.budget);
    return repeat ? std::optional(repeat->name) : std::nullopt;
  }

  // Gives the verdict back.
  [[gnu::noinline]] bool explain_verdict(const Target& target, bool valid, const ExplainOptions& options,
                                         Report& report) {
    verdict_ = valid;
    explain_readings(target, valid, options, report);
    return valid;
  }

  void explain_readings(const Target& target, bool valid, const ExplainOptions& options, Report& report) {
    // A guided search for errors finds by itself whether a repeated name matters, as the plan does.
    const bool is_search = !valid && !options.output && is_guided(options) && !target.is_forked();
    if (is_search) {
      try {
        return explain_reading(target.first, false, options, report);
      } catch (const json::RepeatedName&) {  // NOLINT(bugprone-empty-catch): the readings come next
      }
    }
    const std::optional<std::string_view> repeated_name = find_repeated_name(target);
    if (!repeated_name) return explain_reading(target.first, valid, options, report);

    const json::Document last = reading(target, Keep::last);
    if (valid || !accepts(last, options.plain_walk)) {
      explain_reading(last.root(), valid, options, report);
    } else {
      explain_reading(reading(target, Keep::first).root(), false, options, report);
      for (Error& error : report.errors) report::note_repeated_name(error, *repeated_name);
    }
    // The other reading may have the secret.
    report.holds_secrets = !valid && (options.hide_values || space_.reporter(schema_).has_secrets());
  }

  // A guide could call a user's check often, and on values that it does not apply to.
  bool is_guided(const ExplainOptions& options) const {
    return schema_.plan != nullptr && !options.plain_walk && !schema_.has_custom_checks;
  }

  void explain_reading(Value value, bool valid, const ExplainOptions& options, Report& report) {
    std::optional<PlanGuide> guide;
    if (is_guided(options)) guide.emplace(*schema_.plan, space_.runner, space_.budget);
    space_.reporter(schema_).explain(value, valid, options, guide ? &*guide : nullptr, report);
  }

  const Compiled& schema_;
  const Workspace::Lease lease_;
  Workspace& space_;
  std::optional<bool> verdict_;  // once the search for its reasons has begun
};

}  // namespace

std::string_view to_string(Outcome outcome) {
  constexpr std::array names = {"valid", "invalid", "malformed", "undecided"};
  return names[static_cast<std::size_t>(outcome)];
}

// Every form of `check` comes here, so that the hot path is compiled once.
Outcome Schema::check(const Input& document, Report* why, std::uint64_t& steps) const {
  Call call(*compiled_);
  const Outcome outcome = call.check(document, why);
  steps = call.steps();
  return outcome;
}

Report Schema::explain(const Input& document, const ExplainOptions& options, std::uint64_t& steps) const {
  Call call(*compiled_);
  Report report;
  call.explain(document, options, report);
  steps = call.steps();
  return report;
}

Filled Schema::fill(const Input& document, const ExplainOptions& options) const {
  Filled filled;
  Call(*compiled_).explain_in_full(document, options, filled.report, &filled);
  return filled;
}

std::vector<Row> Schema::check_lines(std::string_view text) const {
  return Call(*compiled_).check_lines(text);
}

}  // namespace assay
