// What OpenAPI adds to JSON Schema: descriptions that hold schemas, formats for numbers, and a meaning for
// `readOnly` and `writeOnly`. Its keywords are rows of the keyword table.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "schema/compilation.h"

namespace assay::schema {

// Visits each place of a description that must hold a schema, with its JSON Pointer.
using SchemaVisitor = std::function<void(Value schema, std::string_view pointer)>;
void for_each_schema_object(Value description, Budget& budget, const SchemaVisitor& visit);

// Whether `$id`, an anchor or `$schema` occurs anywhere in a value.
bool has_identifiers(Value value, Budget& budget);

// The keywords that the format int32, int64, float or double adds to a schema; none for any other format.
std::span<const Keyword> bounds_of_format(std::string_view format, Value schema);

// Two rules of the 3.0 text that change no verdict, and so hold only where a description is checked as a
// whole.
void check_openapi_3_0(Compilation& state, NodeId node);

// Changes a linked graph so that the properties which may not travel this way are refused and not required.
void apply_direction(Compilation& compilation, Direction direction);

}  // namespace assay::schema
