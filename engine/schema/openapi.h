// What OpenAPI adds to JSON Schema: descriptions that hold schemas, formats for numbers, and a meaning for
// `readOnly` and `writeOnly`. Its keywords are rows of the keyword table.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "assay/options.h"
#include "assay/value.h"
#include "support/budget.h"

namespace assay::schema {

class Compilation;

// The dialect that a description's `openapi` member stands for; none for any other document.
std::optional<Dialect> openapi_dialect(Value document);

// Visits each place of a description that must hold a schema, with its JSON Pointer.
using SchemaVisitor = std::function<void(Value schema, std::string_view pointer)>;
void for_each_schema_object(Value description, Budget& budget, const SchemaVisitor& visit);

// Whether `$id`, an anchor or `$schema` occurs anywhere in a value.
bool has_identifiers(Value value, Budget& budget);

struct NumberFormat {
  Value minimum;
  Value maximum;
  std::optional<Value> unit;  // 1 for a format of integers
};
// Null unless the name is int32, int64, float or double.
const NumberFormat* find_number_format(std::string_view name);

// Changes a linked graph so that the properties which may not travel this way are refused and not required.
void apply_direction(Compilation& compilation, Direction direction);

}  // namespace assay::schema
