#include "driver/locations.h"

#include <cstdlib>
#include <stdexcept>

namespace assay::suite {

std::optional<OfficialSuite> find_official_suite() {
  for (const std::filesystem::path parent : {ASSAY_SOURCE_DIR, ASSAY_SHARED_DATA}) {
    const std::filesystem::path folder = (parent / "JSON-Schema-Test-Suite").lexically_normal();
    if (is_directory(folder / "tests")) {
      return OfficialSuite{folder, "the official suite at commit " ASSAY_SUITE_COMMIT, true};
    }
  }
  const char* required = std::getenv("ASSAY_REQUIRE_SUITE");
  if (required != nullptr && std::string_view(required) == "1") {
    throw std::runtime_error(
        "ASSAY_REQUIRE_SUITE is set and the pinned suite is missing: run scripts/fetch-suite");
  }
  const std::filesystem::path debian = "/usr/share/json-schema-test-suite";
  if (!is_directory(debian / "tests")) return std::nullopt;
  return OfficialSuite{
      debian,
      "the required tests of Debian's older json-schema-test-suite package; the pinned suite was skipped",
      false};
}

std::filesystem::path data_folder() {
  std::error_code unknown;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", unknown);
  const std::filesystem::path installed = program.parent_path().parent_path() / "share" / "assay";
  return !unknown && is_directory(installed / "cases") ? installed : ASSAY_SOURCE_DIR "/suite";
}

std::filesystem::path own_cases_folder() { return data_folder() / "cases"; }

}  // namespace assay::suite
