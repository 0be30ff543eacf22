// The results of a run, dialect by group by implementation, in four forms.
#pragma once

#include <string>
#include <vector>

#include "cases/cases.h"
#include "cases/runner.h"

namespace assay::suite {

struct Tally {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  std::size_t known = 0;    // failures that are accepted
  std::size_t excused = 0;  // of those that passed
  std::size_t errored = 0;  // of those that failed

  void add(const Result& result);
  std::size_t tests() const { return passed + failed + skipped + known; }
};

// What one implementation made of the cases.
struct Run {
  std::string implementation;
  std::vector<std::vector<Result>> results;  // by case, then by test

  Tally total() const;
};

struct Conformance {
  std::string suite;  // says which tests were run
  std::vector<Case> cases;
  std::vector<Run> runs;
};

std::string write_text(const Conformance& conformance);
std::string write_markdown(const Conformance& conformance);
std::string write_json(const Conformance& conformance);
std::string write_junit(const Conformance& conformance);

}  // namespace assay::suite
