// The passes behind a report. The first finds the verdict and the errors; any other only adds to them.
#include "explain/explain.h"

#include "explain/output.h"
#include "explain/trace.h"
#include "explain/walk.h"

namespace assay::explain {

struct Explainer::State {
  explicit State(const schema::Graph& graph) : walk(graph), brief(graph), full(graph) {}

  // A limit that is reached after an error is found cuts the list short, and leaves the verdict as it is.
  bool find_errors(Value document, Mode mode, Guide* guide, Budget& budget) {
    try {
      return walk.run(document, mode, brief, budget, guide);
    } catch (const LimitReached&) {
      if (brief.error_count() == 0) throw;
      brief.truncate();
      return false;
    }
  }

  // For a document whose verdict is known. Says whether the pass came to its end.
  bool walk_again(Value document, Mode mode, Trace& trace, Budget& budget) {
    try {
      walk.run(document, mode, trace, budget);
      return true;
    } catch (const LimitReached&) {
      trace.truncate();
      return false;
    }
  }

  Walk walk;
  Trace brief;  // of the errors or the annotations
  Trace full;   // of everything
};

Explainer::Explainer(const schema::Graph& graph) : state_(std::make_unique<State>(graph)) {}

Explainer::~Explainer() = default;

bool Explainer::accepts(Value document, Budget& budget) {
  return state_->walk.run(document, Mode::verdict, state_->brief, budget);
}

Report Explainer::explain(Value document, const ExplainOptions& options, Guide* guide, Budget& budget) {
  State& state = *state_;
  const bool valid =
      state.find_errors(document, options.all_errors ? Mode::all_errors : Mode::errors, guide, budget);
  if (valid && options.annotations) state.walk_again(document, Mode::annotations, state.brief, budget);

  Report report;
  report.outcome = valid ? Outcome::valid : Outcome::invalid;
  state.brief.report(report);
  if (!options.output) return report;

  Trace* trace = &state.brief;
  if (options.output == OutputFormat::verbose || options.output == OutputFormat::hierarchical) {
    // An interrupted pass leaves units with no verdict, so the brief trace stands in for it.
    if (state.walk_again(document, Mode::everything, state.full, budget)) trace = &state.full;
    report.truncated = report.truncated || state.full.truncated();
  }
  trace->add_root(valid);
  report.output = render(*options.output, options.annotations, *trace, budget.limits().report_size);
  report.truncated = report.truncated || trace->truncated();
  return report;
}

}  // namespace assay::explain
