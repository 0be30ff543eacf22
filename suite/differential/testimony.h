// What another validator says about a document, and how its reasons are matched with assay's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "assay/report.h"
#include "cases/cases.h"
#include "driver/bowtie_client.h"

namespace assay::suite {

// Where a keyword failed, as an index into `locations_in`, and the keyword.
using Failure = std::pair<std::size_t, std::string>;

// The JSON Pointer of each value in a document, in the order in which they are written.
std::vector<std::string> locations_in(std::string_view document);

struct Testimony {
  enum class Verdict : std::uint8_t {
    valid,
    invalid,
    refused,  // it would not compile the schema
    crashed,  // it failed on this document
    skipped,
  };
  Verdict verdict = Verdict::skipped;
  std::set<Failure> failures = {};  // empty if it does not say why
  // Why it refused or crashed: what it said itself, or else what became of it. Recordings keep neither.
  std::string error = {};
  std::string breakage = {};
};

std::string_view to_string(Testimony::Verdict verdict);

// One for each test.
std::vector<Testimony> hear(BowtieClient& client, const Case& test_case);

// Describes a failure that only one of them reports; empty if there is none.
// `ours` come from `ExplainOptions::all_errors`.
std::string find_unmatched_failure(const std::vector<Error>& ours, const std::set<Failure>& theirs,
                                   std::string_view document);

}  // namespace assay::suite
