#include "report/reporter.h"

#include <optional>

#include "report/defaults.h"
#include "report/messages.h"
#include "report/output.h"
#include "report/search.h"
#include "report/trace.h"

namespace assay::report {
namespace {

using walk::Guide;

void cut_short(Report& report, std::string_view limit) {
  report.truncated = true;
  if (report.limit.empty()) report.limit = limit;
}

// Says whether the walk came to its end. A limit leaves the verdict as it is.
bool record(Trace& trace, Value document, Report& report) {
  try {
    trace.record(document);
  } catch (const LimitReached& limit) {
    cut_short(report, limit.limit);
    return false;
  }
  if (trace.truncated()) cut_short(report, "report_size");
  return true;
}

}  // namespace

struct Reporter::Parts {
  Parts(const schema::Graph& graph, const KeywordMessages& messages, Budget& budget)
      : walk(graph, budget), facts(walk, advisor, secrets, messages) {}

  void find_errors(Value document, const ExplainOptions& options, Guide* guide, Trace* trace,
                   Report& report) {
    search.run(document, options.all_errors, guide, trace, report);
    if (report.errors.empty()) report.errors.push_back(unknown_error("the reference walk found none"));
  }

  // For annotations and the output formats.
  void trace(Value document, const ExplainOptions& options, Guide* guide, Report& report) {
    const bool valid = report.outcome == Outcome::valid;
    const bool wants_full =
        options.output == OutputFormat::verbose || options.output == OutputFormat::hierarchical;
    Trace brief(walk, facts, valid ? Trace::Holds::annotations : Trace::Holds::errors);
    if (!valid) {
      find_errors(document, options, guide, &brief, report);
    } else if (options.annotations || (!wants_full && options.output != OutputFormat::flag)) {
      record(brief, document, report);
      if (options.annotations) report.annotations = brief.annotations();
    }
    if (!options.output) return;

    Trace full(walk, facts, Trace::Holds::everything);
    // An interrupted walk leaves units with no verdict, so the brief trace stands in for it.
    Trace& written = wants_full && record(full, document, report) ? full : brief;
    written.add_root(valid);
    if (!render(*options.output, written, walk.budget().limits().report_size, report.output)) {
      cut_short(report, "report_size");
    }
  }

  walk::Walk walk;
  Advisor advisor{walk};
  Secrets secrets{walk};
  Facts facts;
  Search search{walk, advisor, facts};
  std::optional<Filler> filler;
};

Reporter::Reporter(const schema::Graph& graph, const KeywordMessages& messages, Budget& budget)
    : parts_(std::make_unique<Parts>(graph, messages, budget)) {}

Reporter::~Reporter() = default;

bool Reporter::accepts(Value document) { return parts_->walk.run(document); }

bool Reporter::has_secrets() const { return parts_->secrets.in_schema(); }

void Reporter::explain(Value document, bool valid, const ExplainOptions& options, Guide* guide,
                       Report& report) {
  Parts& parts = *parts_;
  parts.facts.trim();
  parts.secrets.find(document, options.hide_values);
  report.truncated = false;  // the work may have started again, on a larger stack
  report.limit.clear();
  report.outcome = valid ? Outcome::valid : Outcome::invalid;
  report.holds_secrets = !valid && parts.secrets.in_document();
  if (options.output || (valid && options.annotations)) {
    parts.trace(document, options, guide, report);
  } else if (!valid) {
    parts.find_errors(document, options, guide, nullptr, report);
  }
}

Value Reporter::fill(Value document, std::string text, Filled& filled) {
  if (!parts_->filler) parts_->filler.emplace(parts_->walk, parts_->advisor);
  return parts_->filler->fill(document, std::move(text), filled);
}

void Reporter::note_defaults(Report& report) const {
  for (Error& error : report.errors) {
    if (parts_->filler->has_added(error.instanceLocation)) note_default(error);
  }
}

}  // namespace assay::report
