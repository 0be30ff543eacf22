// `assay-suite league`: several validators side by side on the official suite's required tests.
#pragma once

#include <iosfwd>

#include "driver/run_command.h"

namespace assay::suite {

// Runs assay, each shipped adapter that starts, and the request's implementations. Writes a table by dialect
// and a table by keyword to `out`, and names the adapters that are left out on `err`.
void league_command(RunRequest request, std::ostream& out, std::ostream& err);

}  // namespace assay::suite
