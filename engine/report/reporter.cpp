#include "report/reporter.h"

#include <optional>

#include "report/messages.h"
#include "report/output.h"
#include "report/search.h"
#include "report/trace.h"

namespace assay::report {
namespace {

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
  Parts(const schema::Graph& graph, Budget& budget) : walk(graph, budget) {}

  // `brief` has the report's errors or annotations.
  void write_output(Value document, const ExplainOptions& options, Trace& brief, Report& report) {
    Trace full(walk, facts, Trace::Holds::everything);
    const bool wants_full =
        options.output == OutputFormat::verbose || options.output == OutputFormat::hierarchical;
    // An interrupted walk leaves units with no verdict, so the brief trace stands in for it.
    Trace& trace = wants_full && record(full, document, report) ? full : brief;
    trace.add_root(report.outcome == Outcome::valid);
    if (!render(*options.output, options.annotations, trace, walk.budget().limits().report_size,
                report.output)) {
      cut_short(report, "report_size");
    }
  }

  walk::Walk walk;
  Advisor advisor{walk};
  Facts facts{walk, advisor};
  Search search{walk, advisor, facts};
};

Reporter::Reporter(const schema::Graph& graph, Budget& budget)
    : parts_(std::make_unique<Parts>(graph, budget)) {}

Reporter::~Reporter() = default;

bool Reporter::accepts(Value document) { return parts_->walk.run(document); }

Report Reporter::explain(Value document, bool valid, const ExplainOptions& options, Guide* guide) {
  Parts& parts = *parts_;
  parts.facts.trim();
  Report report;
  report.outcome = valid ? Outcome::valid : Outcome::invalid;
  std::optional<Trace> brief;
  if (valid || options.output) {
    brief.emplace(parts.walk, parts.facts, valid ? Trace::Holds::annotations : Trace::Holds::errors);
  }
  if (!valid) {
    parts.search.run(document, options.all_errors, guide, brief ? &*brief : nullptr, report);
    if (report.errors.empty()) report.errors.push_back(unknown_error("the reference walk found none"));
  } else if (options.annotations) {
    record(*brief, document, report);
    report.annotations = brief->annotations();
  }
  if (options.output) parts.write_output(document, options, *brief, report);
  return report;
}

}  // namespace assay::report
