#include "paths.h"

namespace assay::test {

std::filesystem::path source_path(const std::filesystem::path& relative) {
  return ASSAY_SOURCE_DIR / relative;
}

std::filesystem::path shared_path(const std::filesystem::path& relative) {
  return ASSAY_SHARED_DATA / relative;
}

std::filesystem::path program_path(const std::string& name) {
  return std::filesystem::path(ASSAY_PROGRAM_DIR) / name;
}

}  // namespace assay::test
