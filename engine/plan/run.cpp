#include "plan/run.h"

#include "json/nlohmann_view.h"

namespace assay::plan {

bool accepts_document(const Plan& plan, const nlohmann::json& document, Scratch& scratch, Budget& budget) {
  return Evaluator<json::NlohmannView>(scratch, budget).accepts_document(plan, json::NlohmannView(&document));
}

}  // namespace assay::plan
