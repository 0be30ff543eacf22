// The official dialects, their vocabularies and their meta-schemas.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "assay/options.h"

namespace assay::schema {

// Dialects without vocabularies have `all`, which are those of JSON Schema itself.
using Vocabularies = std::uint8_t;
namespace vocabulary {
inline constexpr Vocabularies core = 1, applicator = 2, unevaluated = 4, validation = 8, meta_data = 16,
                              format = 32, content = 64, all = 127, openapi = 128;
}

// What a meta-schema decides: which keywords there are and what they mean.
struct Grammar {
  Dialect dialect = Dialect::draft2020_12;  // for OpenAPI, the draft that it builds on
  Vocabularies vocabularies = vocabulary::all;
  bool asserts_formats = false;
  std::string_view meta_schema;

  bool is_openapi() const { return (vocabularies & vocabulary::openapi) != 0; }
  bool is_openapi_3_0() const { return is_openapi() && dialect == Dialect::draft4; }
  // The dialect that users know it as.
  Dialect named() const {
    return !is_openapi() ? dialect : is_openapi_3_0() ? Dialect::openapi_3_0 : Dialect::openapi_3_1;
  }
};

Grammar official_grammar(Dialect dialect);

// Takes http or https, with or without a trailing "#".
std::optional<Dialect> official_dialect(std::string_view uri);
bool is_versionless(std::string_view uri);

// "3, 4, 6": the given dialects, or all if none is given.
std::string list_dialects(std::span<const Dialect> dialects = {});

// Adds one entry of `$vocabulary`. False if it is not a standard vocabulary.
bool add_vocabulary(Grammar& grammar, std::string_view uri, bool required);

struct BuiltIn {
  std::string_view uri;
  std::string_view text;
};
// The official meta-schema with this URI, or null.
const BuiltIn* find_built_in(std::string_view uri);

constexpr std::string_view id_keyword(Dialect dialect) { return dialect <= Dialect::draft4 ? "id" : "$id"; }
constexpr bool ref_hides_siblings(Dialect dialect) { return dialect <= Dialect::draft7; }

}  // namespace assay::schema
