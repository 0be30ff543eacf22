// For features that explain something other than the document that they were given.
#pragma once

#include <functional>

#include "api/call.h"

namespace assay::report {

// Explains what `change` makes of the input. That runs under the call's budget, and may be started again.
Report explain_changed(Call& call, const Input& input, const ExplainOptions& options, const std::function<Value(Value)>& change);

}  // namespace assay::report
