// The official dialects, their vocabularies and their meta-schemas, and how a schema declares its dialect and
// its identifier.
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
  Dialect draft = Dialect::draft2020_12;  // for OpenAPI, the draft that it builds on
  Vocabularies vocabularies = vocabulary::all;
  bool asserts_formats = false;
  std::string_view meta_schema;

  bool is_openapi() const { return (vocabularies & vocabulary::openapi) != 0; }
  bool is_openapi_3_0() const { return is_openapi() && draft == Dialect::draft4; }
  // The dialect that users know it as.
  Dialect dialect() const {
    return !is_openapi() ? draft : is_openapi_3_0() ? Dialect::openapi_3_0 : Dialect::openapi_3_1;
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

// What a schema's `$id` declares.
struct Identifier {
  std::string uri = {};          // of the resource that starts here, if one does
  std::string_view anchor = {};  // up to draft 7, its fragment names the schema
  bool is_hidden = false;        // by a `$ref` beside it
};

// The members of a schema that must be seen before the rest can be understood. Both the reader and the
// registry's search for identifiers go by these rules.
struct Head {
  explicit Head(Value schema);

  // `outer` is the grammar around the schema, and `own` the one that it has if it is a resource.
  Identifier identifier(const Grammar& outer, const Grammar& own, const std::string& base,
                        bool is_root) const;

  // Up to draft 7 `$ref` hides its siblings, but not `definitions`, where it usually leads, nor draft 3's
  // `required`, which belongs to the schema above.
  bool hides(std::string_view member, const Grammar& grammar, bool is_resource) const {
    if (!has_ref || !ref_hides_siblings(grammar.draft) || member == "$ref" || member == "definitions")
      return false;
    return !(member == "$schema" && is_resource) &&
           !(member == "required" && grammar.draft == Dialect::draft3);
  }

  std::optional<std::string_view> meta_schema;  // the URI that names its dialect
  std::string_view declarer = "$schema";        // the member that gives that URI
  std::string_view id, old_id;                  // `$id` and `id`
  bool has_ref = false;
  bool is_description = false;  // it is an OpenAPI description
};

}  // namespace assay::schema
