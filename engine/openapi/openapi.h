// What OpenAPI adds to JSON Schema: descriptions that hold schemas, formats for numbers, and a meaning for
// `readOnly` and `writeOnly`. Its keywords are rows of the keyword table. Of `schema/`, this knows only the
// Graph.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "schema/graph.h"
#include "support/arena.h"

namespace assay::openapi {

// How a description declares the dialect of its schemas.
struct Declaration {
  std::string_view member;
  std::string_view meta_schema;
};
// For a document whose `openapi` member has this value. Nothing unless that makes it a description.
std::optional<Declaration> declaration_of(Value document, Value version);

// Visits each place of a description that must hold a schema, with its JSON Pointer.
using SchemaVisitor = std::function<void(Value schema, std::string_view pointer)>;
void for_each_schema_object(Value description, Budget& budget, const SchemaVisitor& visit);

// Whether `$id`, an anchor or `$schema` occurs anywhere in a value.
bool has_identifiers(Value value, Budget& budget);

// The keywords that the format int32, int64, float or double adds to a schema; none for any other format.
std::vector<schema::Keyword> bounds_of_format(std::string_view format, Value schema);

// Two rules of the 3.0 text that change no verdict, and so hold only where a description is checked as a
// whole.
void check_3_0(Value schema,
               const std::function<void(std::string_view keyword, std::string_view message)>& report);

// Changes a linked graph so that the properties which may not travel this way are refused and not required.
void apply_direction(schema::Graph& graph, Direction direction, Arena& arena, Budget& budget);

}  // namespace assay::openapi
