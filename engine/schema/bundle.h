// Writes a schema and all it refers to as one document, and cuts one into its parts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/bundle.h"
#include "support/budget.h"

namespace assay::schema {

// These throw UnusableSchema, and must be called under `Budget::run`.
std::string write_bundle(std::string_view text, const Options& options, bool local_refs, Budget& budget);
std::vector<SchemaPart> cut_into_parts(std::string_view text, const Options& options, Budget& budget);

}  // namespace assay::schema
