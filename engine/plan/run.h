// All of the evaluator.
#pragma once

#include "json/tape.h"
#include "plan/evaluator_arrays.h"
#include "plan/evaluator_children.h"
#include "plan/evaluator_objects.h"
#include "plan/evaluator_tests.h"

namespace assay::plan {

using TapeEvaluator = Evaluator<json::TapeView>;

}  // namespace assay::plan
