// Runs a plan on a document. Both forms run under `Budget::run`, and throw LimitReached.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "json/tape.h"
#include "plan/evaluator_arrays.h"
#include "plan/evaluator_objects.h"
#include "plan/evaluator_tests.h"

namespace assay::plan {

// Throws RepeatedName too. Inline, since a call is a tenth of what a small document costs.
inline bool run(const Plan& plan, json::TapeView document, Scratch& scratch, Budget& budget) {
  return Evaluator<json::TapeView>(scratch, budget).accepts(plan.entry, document);
}

bool run(const Plan& plan, const nlohmann::json& document, Scratch& scratch, Budget& budget);

}  // namespace assay::plan
