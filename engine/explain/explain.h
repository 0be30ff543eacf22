// The plain walk: it follows the specification step by step over the Graph, and says why.
#pragma once

#include <memory>

#include "assay/report.h"
#include "assay/value.h"
#include "explain/guide.h"
#include "schema/graph.h"
#include "support/budget.h"

namespace assay::explain {

// Holds scratch memory, so each thread needs its own. Its calls run under `Budget::run`, throw LimitReached,
// and take documents in which no object repeats a name.
class Explainer {
 public:
  explicit Explainer(const schema::Graph& graph);
  ~Explainer();

  // The verdict alone.
  bool accepts(Value document, Budget& budget);

  // A report whose outcome is valid or invalid. It keeps at most `budget.limits().errors` errors.
  // The guide may be null.
  Report explain(Value document, const ExplainOptions& options, Guide* guide, Budget& budget);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace assay::explain
