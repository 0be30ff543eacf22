// Values back to text. The writer itself is in assay/json.h.
#pragma once

#include <cstdint>
#include <string>

#include "assay/json.h"

namespace assay::json {

// Which of the members that share a name to keep.
enum class Keep : std::uint8_t { all, first, last };

// Compact JSON with exact numbers.
std::string write(Value value, Keep keep);

}  // namespace assay::json
