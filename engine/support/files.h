// Whole files, for the suite, the benchmarks and the tests. The library itself reads none.
// Each function throws std::runtime_error, naming the file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

std::string read_file(const std::filesystem::path& path);

// Without blank lines or a byte-order mark.
std::vector<std::string> read_lines(const std::filesystem::path& path);

void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace assay
