// What a YAML scalar without quotes means.
#pragma once

#include <string>
#include <string_view>

#include "assay/value.h"

namespace assay::cli {

// Appends its value as JSON and gives the type. Throws std::invalid_argument if JSON has no such value.
Type append_plain_scalar(std::string& json, std::string_view text, bool yaml_1_1);

// False for nearly all the scalars that YAML 1.1 and 1.2 read alike, and quick.
bool may_differ_in_yaml_1_1(std::string_view text);

}  // namespace assay::cli
