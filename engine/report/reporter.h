// Says why a document has its outcome. Each part of a Report comes from one run of the plain walk,
// under an observer:
//
//   errors                     Search (search.h), which takes advice on unions and spelling (advice.h)
//   annotations, `verbose`     a Trace (trace.h)
//
// A failure becomes the fields of an Error in facts.h, which leaves out secrets (secrets.h), and those become
// a sentence in messages.h.
#pragma once

#include <functional>

#include "api/call.h"
#include "report/search.h"
#include "report/trace.h"

namespace assay::report {

// Holds scratch memory, so each thread needs its own. Its calls run under `Budget::run`, throw LimitReached,
// and take documents in which no object repeats a name.
class Reporter {
 public:
  // The arguments must outlive it.
  Reporter(const schema::Graph& graph, const KeywordMessages& messages, Budget& budget)
      : walk_(graph, budget), facts_(walk_, advisor_, secrets_, messages) {}

  // Whether a document of the schema can hold a secret. It needs no budget.
  bool has_secrets() const { return secrets_.in_schema(); }

  // Fills in a new report, for a document whose verdict is known. The guide may be null. With one, and with
  // no output format, an invalid document may repeat names: if that matters, it throws json::RepeatedName.
  void explain(Value document, bool valid, const ExplainOptions& options, walk::Guide* guide,
               Report& report) {
    facts_.trim();
    secrets_.find(document, options.hide_values);
    report.truncated = false;  // the work may have started again, on a larger stack
    report.limit.clear();
    report.outcome = valid ? Outcome::valid : Outcome::invalid;
    report.holds_secrets = !valid && secrets_.in_document();
    if (options.output || (valid && options.annotations)) {
      trace(document, options, guide, report);
    } else if (!valid) {
      search_.run(document, options.all_errors, guide, nullptr, report);
    }
  }

 private:
  // For annotations and the output formats.
  void trace(Value document, const ExplainOptions& options, walk::Guide* guide, Report& report) {
    const bool valid = report.outcome == Outcome::valid;
    const bool wants_full =
        options.output == OutputFormat::verbose || options.output == OutputFormat::hierarchical;
    Trace brief(walk_, facts_, valid ? Trace::Holds::annotations : Trace::Holds::errors);
    if (!valid) {
      search_.run(document, options.all_errors, guide, &brief, report);
    } else if (options.annotations || (!wants_full && options.output != OutputFormat::flag)) {
      record(brief, document, report);
      if (options.annotations) report.annotations = brief.annotations();
    }
    if (!options.output) return;

    Trace full(walk_, facts_, Trace::Holds::everything);
    // An interrupted walk leaves units with no verdict, so the brief trace stands in for it.
    Trace& written = wants_full && record(full, document, report) ? full : brief;
    written.add_root(valid);
    if (!render(*options.output, written, walk_.budget().limits().report_size, report.output)) {
      cut_short(report, "report_size");
    }
  }

  // Says whether the walk came to its end. A limit leaves the verdict as it is.
  static bool record(Trace& trace, Value document, Report& report) {
    try {
      trace.record(document);
    } catch (const LimitReached& limit) {
      cut_short(report, limit.limit);
      return false;
    }
    if (trace.truncated()) cut_short(report, "report_size");
    return true;
  }

  static void cut_short(Report& report, std::string_view limit) {
    report.truncated = true;
    if (report.limit.empty()) report.limit = limit;
  }

  walk::Walk walk_;
  Advisor advisor_{walk_};
  Secrets secrets_{walk_};
  Facts facts_;
  Search search_{walk_, advisor_, facts_};
};

// Explains what `change` makes of the input. That runs under the call's budget, and may be started again.
void explain_changed(Call& call, const Input& input, const ExplainOptions& options, Report& report,
                     const std::function<Value(Value)>& change);

}  // namespace assay::report
