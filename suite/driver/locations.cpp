#include "driver/locations.h"

#include <cstdlib>
#include <stdexcept>

#include <fmt/format.h>

#include "kit/platform.h"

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
  const std::filesystem::path debian = "/usr/share/perl5/auto/share/dist/Test-JSON-Schema-Acceptance";
  if (!is_directory(debian / "tests")) return std::nullopt;
  return OfficialSuite{
      debian, "the required tests of Debian's older copy of the official suite; the pinned suite was skipped",
      false};
}

Suite OfficialSuite::load() const {
  Suite suite = load_suite(folder);
  if (pinned) return suite;
  // It also has tests for a draft that was never published.
  std::erase_if(suite.cases, [](const Case& each) {
    return each.group != Group::required ||
           !each.file.starts_with(fmt::format("tests/{}/", folder_name(each.dialect)));
  });
  suite.ignored.clear();
  return suite;
}

std::filesystem::path program_folder() { return kit::running_program().parent_path(); }

std::filesystem::path data_folder() {
  const std::filesystem::path installed = program_folder().parent_path() / "share" / "assay";
  return installed.is_absolute() && is_directory(installed / "cases") ? installed : ASSAY_SOURCE_DIR "/suite";
}

std::filesystem::path own_cases_folder() { return data_folder() / "cases"; }

}  // namespace assay::suite
