// The depth and the size of a value that was parsed by the caller, for the limits that depend on them.
#pragma once

#include <cstddef>
#include <cstdint>

#include <nlohmann/json_fwd.hpp>

#include "assay/value.h"
#include "json/tape.h"

namespace assay::json {

[[noreturn]] void throw_too_deep(std::size_t max_depth);

void check_long_tape_depth(TapeView container, std::size_t max_depth);

// Throws LimitReached if the value nests deeper. Each level takes two words, so a short tape needs no look.
inline void check_depth(TapeView value, std::size_t max_depth) {
  if (value.kind() >= Kind::array && value.span() / 2 > max_depth) check_long_tape_depth(value, max_depth);
}

// Also throws Malformed for what nlohmann can hold and JSON cannot. Runs under `Budget::run`.
void check_depth(const nlohmann::json& value, Budget& budget);

// A length that the value's text has at least, known at once.
inline std::uint64_t least_bytes(TapeView value) { return value.kind() >= Kind::array ? value.span() : 1; }

// About the length of the value as text. It stops counting at `enough`.
std::uint64_t estimate_bytes(Value value, std::uint64_t enough);

}  // namespace assay::json
