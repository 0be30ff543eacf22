// Resolves references.
#pragma once

#include "schema/compilation.h"
#include "schema/reader.h"

namespace assay::schema {

// Finds the entry point and the target of every link, reading further documents as they are reached.
// A bundle needs the registered meta-schemas to be read as well.
void link(Compilation& compilation, Reader& reader, bool with_meta_schemas);

// Reports each cycle of `$ref` and `allOf` that the entry point leads every document into.
void report_cycles(Compilation& compilation);

}  // namespace assay::schema
