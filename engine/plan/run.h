// All of the evaluator. The one for nlohmann values is kept out of line, with nlohmann's header.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "json/tape.h"
#include "plan/evaluator_arrays.h"
#include "plan/evaluator_children.h"
#include "plan/evaluator_objects.h"
#include "plan/evaluator_tests.h"

namespace assay::plan {

using TapeEvaluator = Evaluator<json::TapeView>;

bool accepts_value(const Child& child, const nlohmann::json& value, Scratch& scratch, Budget& budget);

}  // namespace assay::plan
