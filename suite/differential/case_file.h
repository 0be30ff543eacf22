// Cases without expected results, kept in a bzip2 file so that a recording outlives the generator.
//
//   {"version":1}
//   {"file":"generated","description":"schema 7","dialect":"7"}      may add "formats" and "registry"
//   {"type":"string"}                                                the schema
//   "a"                                                              a document on each line
//   1
//                                                                    a blank line ends the case
//
// "registry" is an object of schema texts by URI, or "same" for that of the last case that had one.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "driver/cases.h"

namespace assay::suite {

// Both throw std::runtime_error, naming the file.
std::vector<Case> read_case_file(const std::filesystem::path& path);
void write_case_file(const std::filesystem::path& path, std::span<const Case> cases);

}  // namespace assay::suite
