// Writes a schema and all it refers to as one document.
#pragma once

#include <string>
#include <string_view>

#include "assay/options.h"
#include "support/budget.h"

namespace assay::schema {

// Throws UnusableSchema. Must be called under `Budget::run`.
std::string write_bundle(std::string_view text, const Options& options, Budget& budget);

}  // namespace assay::schema
