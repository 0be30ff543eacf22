#include "plan/run.h"

#include "json/nlohmann_view.h"

namespace assay::plan {

bool accepts_value(const Child& child, const nlohmann::json& value, Scratch& scratch, Budget& budget) {
  return Evaluator<json::NlohmannView>(scratch, budget).accepts_value(child, json::NlohmannView(&value));
}

}  // namespace assay::plan
