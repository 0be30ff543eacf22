// Compares the plan, the plain walk and another validator, and says what each difference is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "assay/report.h"
#include "differential/divergences.h"
#include "differential/testimony.h"

namespace assay::suite {

struct Comparison {
  enum class Kind : std::uint8_t {
    agreement,
    skipped,  // by the other validator
    known_divergence,
    // The rest are unexplained.
    walks_differ,  // or assay does not give the test's expected result
    no_verdict,    // assay finds the schema unusable or the document undecided
    verdicts_differ,
    no_answer,  // the other refuses the schema, or fails on the document
    errors_differ,
  };
  Kind kind = Kind::agreement;
  std::optional<Outcome> outcome = std::nullopt;  // the plain walk's; empty if the schema is unusable
  std::string detail = {};                        // the name of the divergence, or what is unexplained
  std::string their_error = {};                   // in the other validator's own words, if it gave any
  bool lacks_plan = false;

  bool unexplained() const { return kind > Kind::known_divergence; }
};

// One for each test. Without testimonies, assay is compared only with itself.
std::vector<Comparison> compare(const Case& test_case, std::span<const Testimony> testimonies = {},
                                std::span<const Divergence> divergences = {});

struct Counts {
  std::size_t skipped = 0;
  std::size_t pairs = 0;  // that were not skipped
  std::size_t valid = 0;
  std::size_t agreed = 0;
  std::size_t unexplained = 0;
  std::size_t without_plan = 0;  // pairs for which the plain walk was compared with itself
  std::map<std::string, std::size_t> divergences;

  void add(const Comparison& comparison);
  std::size_t known() const { return pairs - agreed - unexplained; }
};

}  // namespace assay::suite
