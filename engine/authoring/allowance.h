// How much work the tools may spend on a schema.
#pragma once

#include <algorithm>
#include <cstdint>

#include "assay/options.h"

namespace assay::authoring {

// Past the start of a schema, only one byte in so many earns steps. If all did, a large schema that
// multiplies its own work would be refused only after many seconds.
inline constexpr std::uint64_t lint_discount = 20;
inline constexpr std::uint64_t model_discount = 10;

constexpr std::uint64_t budgeted_bytes(std::uint64_t schema_bytes, std::uint64_t discount) {
  constexpr std::uint64_t in_full = 100'000;
  return schema_bytes <= in_full ? schema_bytes : in_full + (schema_bytes - in_full) / discount;
}

// The steps that a `Budget` allows for so many bytes.
constexpr std::uint64_t allowance_for(const Limits& limits, std::uint64_t bytes) {
  return std::min<std::uint64_t>(limits.work, UINT32_MAX) * (bytes + 10'000);
}

}  // namespace assay::authoring
