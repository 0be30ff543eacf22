// The specification's output formats.
#pragma once

#include <string>

#include "assay/report.h"
#include "explain/trace.h"

namespace assay::explain {

// `verbose` and `hierarchical` want a trace of Mode::everything, and the others one of errors or annotations.
// The trace must have its root.
std::string render(OutputFormat format, bool with_annotations, Trace& trace);

}  // namespace assay::explain
