#include "paths.h"

#include <fstream>
#include <sstream>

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

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace assay::test
