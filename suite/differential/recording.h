// Another validator's answers for one dialect, kept so that they can be replayed without it.
//
//   {"version":2,
//    "witness":{"name":"ajv 8.21.0","configuration":{...}},
//    "sources":{"generated":{"<a case's hash>":[true,[0,1,3,0],"crashed"],...},...},
//    "keywords":["type","required",...]}
//
// A test's answer is true, "refused", "crashed", "skipped", or for an invalid document the pairs of location
// (see `locations_in`) and index into "keywords".
//
// The cases themselves are in a file beside it (`write_case_file`). Version 1 had no such file, so the cases
// that it could name come with assay, in recorded/released/. Those files must never change.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cases/cases.h"
#include "differential/testimony.h"

namespace assay::suite {

struct Recording {
  using Cases = std::map<std::string, std::vector<Testimony>>;  // by `hash_of`

  // Throws std::runtime_error if the text is no recording, or one of a later version.
  static Recording parse(std::string_view text);
  std::string to_json() const;

  std::string witness = "null";  // JSON text
  std::map<std::string, Cases> sources;
  int version = 2;
};

// Covers all that a verdict depends on, and no description.
std::string hash_of(const Case& test_case);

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
// Both functions throw std::runtime_error, naming the file.
std::vector<Case> read_case_file(const std::filesystem::path& path);
void write_case_file(const std::filesystem::path& path, std::span<const Case> cases);

}  // namespace assay::suite
