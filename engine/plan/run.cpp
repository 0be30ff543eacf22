#include "plan/run.h"

#include "json/nlohmann_view.h"

namespace assay::plan {

bool accepts_part(const Child& child, const nlohmann::json& value, Scratch& scratch, Budget& budget) {
  return Evaluator<json::NlohmannView>(scratch, budget).accepts_part(child, json::NlohmannView(&value));
}

}  // namespace assay::plan
