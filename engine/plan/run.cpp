#include "plan/run.h"

#include "json/nlohmann_view.h"

namespace assay::plan {

bool run(const Plan& plan, const nlohmann::json& document, Scratch& scratch, Budget& budget) {
  return Evaluator<json::NlohmannView>(scratch, budget).accepts(plan.entry, json::NlohmannView(&document));
}

}  // namespace assay::plan
