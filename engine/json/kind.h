// JSON types as finely as a parser tells them apart for free, and sets of them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace assay::json {

// `integer` is a number held in 64 bits and written without fraction or exponent; `real` is any other,
// 1.0 and 10^40 included.
enum class Kind : std::uint8_t { null, false_value, true_value, integer, real, string, array, object };
inline constexpr std::size_t kind_count = 8;

using Kinds = std::uint8_t;

constexpr Kinds bit(Kind kind) { return static_cast<Kinds>(1U << static_cast<unsigned>(kind)); }

inline constexpr Kinds all_kinds = 0xFF;
inline constexpr Kinds boolean_kinds = bit(Kind::false_value) | bit(Kind::true_value);
inline constexpr Kinds number_kinds = bit(Kind::integer) | bit(Kind::real);
inline constexpr Kinds container_kinds = bit(Kind::array) | bit(Kind::object);

}  // namespace assay::json
