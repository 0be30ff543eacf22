// Where tests find their files.
#pragma once

#include <filesystem>
#include <string>

namespace assay::test {

// A path below the root of the checkout.
std::filesystem::path source_path(const std::filesystem::path& relative);
// A path below the outside test data. A test that needs it skips itself where it does not exist.
std::filesystem::path shared_path(const std::filesystem::path& relative);
// One of the built programs.
std::filesystem::path program_path(const std::string& name);

}  // namespace assay::test
