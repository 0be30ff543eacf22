// Runs a plan on a document.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "json/tape.h"
#include "plan/plan.h"
#include "plan/scratch.h"

namespace assay::plan {

// Thrown where the verdict could depend on which of two members with one name a reader keeps. A verdict that
// is returned holds for every reader.
struct RepeatedName {};

// Both run under `Budget::run`, and throw LimitReached.
bool run(const Plan& plan, json::TapeView document, Scratch& scratch, Budget& budget);
bool run(const Plan& plan, const nlohmann::json& document, Scratch& scratch, Budget& budget);

}  // namespace assay::plan
