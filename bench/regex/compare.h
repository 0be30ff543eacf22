// The two comparisons that assay-regex makes.
#pragma once

#include <optional>
#include <vector>

#include "cases.h"
#include "kit/table.h"

namespace assay::regex_bench {

using table::Cell;
using table::Output;
using table::Quoted;
using table::Table;

struct Comparison {
  std::vector<Table> tables;
  bool all_right = true;  // the raw backends aside
};

// Each of `backends` names one in `Options::regex`. If the cases come from a corpus, it is given too.
Comparison compare(const Cases& cases, const std::optional<Corpus>& corpus,
                   const std::vector<Options>& backends, bool timed);

// How the time of one match grows with the subject, on patterns that are hard for some backend.
Comparison compare_worst_cases(const std::vector<Options>& backends);

}  // namespace assay::regex_bench
