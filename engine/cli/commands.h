// The three commands. Each gives the exit status, and throws an exception for wrong usage.
#pragma once

#include "cli/arguments.h"
#include "cli/result.h"

namespace assay::cli {

int run_validate(const Arguments& arguments);
int run_check(const Arguments& arguments);
int run_bundle(const Arguments& arguments);

// Tells why `validate` or `bundle` cannot use its schema, and gives the exit status.
int reject_schema(const Arguments& arguments, const Result& result);

}  // namespace assay::cli
