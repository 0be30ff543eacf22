// Values back to text.
#pragma once

#include <cstdint>
#include <string>

#include "assay/value.h"

namespace assay::json {

// Which of the members that share a name to keep.
enum class Keep : std::uint8_t { all, first, last };

// Compact JSON with exact numbers. It stops soon after `max_bytes`.
std::string write(Value value, Keep keep, std::size_t max_bytes = SIZE_MAX);

}  // namespace assay::json
