// Runs cases through assay or another implementation, and judges what comes back.
#pragma once

#include <string>
#include <vector>

#include "driver/bowtie_client.h"
#include "driver/cases.h"

namespace assay::suite {

enum class Status { passed, failed, skipped };

struct Result {
  Status status = Status::passed;
  std::string message;   // why it failed or was skipped
  bool excused = false;  // it passed but for a parsed form that cannot hold the document
  bool errored = false;  // it failed for want of any answer: an error, a crash or a hang
};

// One result for each test. A test passes only if it does through both walks in every form of input. A case
// with a pattern that the named regex backend declines is skipped.
std::vector<Result> run_case(const Case& test_case, const std::string& regex = "auto");

std::vector<Result> run_case(const Case& test_case, BowtieClient& client);

}  // namespace assay::suite
