// A plan as text, for people and for tests. docs/benchmark-reference.md explains how to read it.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "assay/assay.h"
#include "plan/plan.h"

namespace assay::plan {

// In the order of the enum.
inline constexpr std::array<std::string_view, shape_count> shape_names = {
    "accept",         "reject",        "tests",          "scalar",         "value_set",
    "number",         "number_range",  "string",         "string_set",     "string_length",
    "string_pattern", "string_format", "array",          "plain_array",    "uniform_array",
    "typed_array",    "typed_tuple",   "object",         "checked_object", "plain_object",
    "typed_object",   "sparse_object", "uniform_object", "presence",       "dispatch"};

// The same schema and options always give the same text.
std::string describe(const Schema& schema);

}  // namespace assay::plan
