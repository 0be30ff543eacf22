// Options and problems as JSON, which is how they pass to and from other languages.
#pragma once

#include <string>

#include "assay/options.h"
#include "assay/problem.h"

namespace assay::bindings {

// {"profile": "mcp", "registry": {"urn:day": {"format": "date"}}, "limits": {"errors": 5}}
// Throws std::invalid_argument, which names the first mistake.
Options read_options(const Input& json);

std::string to_json(const Problem& problem);

}  // namespace assay::bindings
