// Respells a generated schema for a dialect.
#pragma once

#include "assay/options.h"
#include "generate/tree.h"

namespace assay::generate {

// A keyword with no counterpart in the dialect stays as it is, where it must be ignored.
Tree translate(Tree schema, Dialect dialect);

}  // namespace assay::generate
