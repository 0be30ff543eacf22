// Whole files, for the suite, the benchmarks and the tests. The library itself reads none.
// Reading and writing throw std::runtime_error, naming the file.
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

// `extension` is in lower case, with its dot. The path's may be in any case.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

}  // namespace assay
