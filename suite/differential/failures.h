// Compares why assay and ajv reject a document, as far as their two models of an error allow.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "assay/report.h"
#include "differential/testimony.h"

namespace assay::suite {

// Describes a failure that only one of them reports; empty if there is none.
// `ours` come from `ExplainOptions::all_errors`.
std::string find_unmatched_failure(const std::vector<Error>& ours, const std::set<Failure>& theirs,
                                   std::string_view document);

}  // namespace assay::suite
