// Joins a schema with all it refers to, and cuts such a document into its parts again.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/options.h"

#pragma GCC visibility push(default)
namespace assay {

struct BundleOptions {
  // Drop the identifiers and write every reference as "#/...", for tools that follow no other kind. The
  // schema is unusable if that could change a verdict: where dialects are mixed, or a dynamic reference has
  // several possible targets.
  bool local_refs = false;
};

// One self-contained document that holds the schema and all it refers to, and gives the same verdicts.
// Throws as `compile` does.
std::string bundle(std::string_view schema_text, const Options& options = {}, const BundleOptions& how = {});

// As much of a schema document as one meta-schema governs.
struct SchemaPart {
  std::string pointer;      // to its root in the document
  std::string meta_schema;  // a URI
  std::string text;         // JSON, with `{}` in place of each part inside it
};

// The root's part, then one for each embedded resource whose meta-schema differs from its parent's. A
// document conforms if each part is valid under its own meta-schema (core 9.3.3). Throws as `compile` does.
std::vector<SchemaPart> split_by_meta_schema(std::string_view schema_text, const Options& options = {});

}  // namespace assay
#pragma GCC visibility pop
