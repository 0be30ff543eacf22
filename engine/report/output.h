// The specification's output formats.
#pragma once

#include <string>

#include "assay/report.h"
#include "report/trace.h"

namespace assay::report {

// `verbose` and `hierarchical` want a trace of everything, and the others one of errors or annotations. The
// trace must have its root. Returns false if units were left out to keep the text within `max_bytes`.
bool render(OutputFormat format, Trace& trace, std::size_t max_bytes, std::string& text);

}  // namespace assay::report
