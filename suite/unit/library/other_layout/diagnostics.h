#pragma once

#include <string>

#include "assay/assay.h"

namespace assay::test {

// Checks the text as an nlohmann::json of a caller that is built with JSON_DIAGNOSTICS.
Outcome check_with_diagnostics(Validator& validator, const std::string& text);

}  // namespace assay::test
