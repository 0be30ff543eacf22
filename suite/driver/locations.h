// Where the official suite and the project's own cases are.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cases/cases.h"

namespace assay::suite {

struct OfficialSuite {
  std::filesystem::path folder;
  std::string description;  // says which suite this is
  // False for Debian's older copy. Only its required tests hold: some optional ones are out of date.
  bool pinned = false;

  // Those that hold.
  Suite load() const;
};

// Tries JSON-Schema-Test-Suite/ in the checkout, then in the outside test data, then Debian's package.
// With ASSAY_REQUIRE_SUITE=1 in the environment, throws std::runtime_error unless it finds the pinned suite.
std::optional<OfficialSuite> find_official_suite();

// Where the running program is.
std::filesystem::path program_folder();

// Holds cases/, recorded/ and the adapters: share/assay beside an installed program's folder, or else the
// checkout's suite/.
std::filesystem::path data_folder();

std::filesystem::path own_cases_folder();

}  // namespace assay::suite
