// Turns a disagreement into a finding: a minimal case, and a cause by which it is grouped with others.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "differential/compare.h"

namespace assay::suite {

// What went wrong, and the keywords of a minimal schema that shows it. As text: "wrong verdict: items, not".
struct Cause {
  std::string symptom;
  std::set<std::string> keywords;

  static Cause parse(std::string_view text);
  std::string to_text() const;

  // A fault that needs only these keywords also shows where more of them stand around it.
  bool explains(const Cause& other) const;
};

struct Finding {
  Case minimal;  // with one test
  Comparison comparison;
  Cause cause;
  std::size_t schemas = 1;  // how many showed it

  // A case in the official suite's format, with the cause as its comment.
  std::string to_json() const;
};

// Whether the case's schema is valid against the meta-schema of its dialect.
bool satisfies_meta_schema(const Case& test_case);

using CompareCase = std::function<std::vector<Comparison>(const Case&)>;

// Shrinks a case with one test, on which `compare_case` has given `found`. With `for_others`, the schema
// stays valid against its meta-schema, since only then is another validator bound to anything.
Finding make_finding(Case test_case, Comparison found, const CompareCase& compare_case, bool for_others);

}  // namespace assay::suite
