#include "plan/run.h"

#include "json/nlohmann_view.h"
#include "plan/evaluator_arrays.h"
#include "plan/evaluator_objects.h"
#include "plan/evaluator_tests.h"

namespace assay::plan {

bool run(const Plan& plan, json::TapeView document, Scratch& scratch, Budget& budget) {
  return Evaluator<json::TapeView>(scratch, budget).accepts(plan.entry, document);
}

bool run(const Plan& plan, const nlohmann::json& document, Scratch& scratch, Budget& budget) {
  return Evaluator<json::NlohmannView>(scratch, budget).accepts(plan.entry, json::NlohmannView(&document));
}

}  // namespace assay::plan
