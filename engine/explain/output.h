// The specification's output formats.
#pragma once

#include <string>

#include "assay/report.h"
#include "explain/trace.h"

namespace assay::explain {

// `verbose` and `hierarchical` want a trace of Mode::everything, and the others one of errors or annotations.
// The trace must have its root. Units that would take the text past `max_bytes` are left out, and the trace
// is then truncated.
std::string render(OutputFormat format, bool with_annotations, Trace& trace, std::size_t max_bytes);

}  // namespace assay::explain
