#include "schema/dialect.h"

#include <algorithm>
#include <array>
#include <utility>

#include "openapi/openapi.h"
#include "support/uri.h"

namespace assay {
namespace {

struct DialectNames {
  Dialect dialect;
  std::string_view name;
  std::string_view uri;
};

constexpr std::array<DialectNames, 9> dialect_names{{
    {Dialect::draft3, "3", "http://json-schema.org/draft-03/schema#"},
    {Dialect::draft4, "4", "http://json-schema.org/draft-04/schema#"},
    {Dialect::draft6, "6", "http://json-schema.org/draft-06/schema#"},
    {Dialect::draft7, "7", "http://json-schema.org/draft-07/schema#"},
    {Dialect::draft2019_09, "2019-09", "https://json-schema.org/draft/2019-09/schema"},
    {Dialect::draft2020_12, "2020-12", "https://json-schema.org/draft/2020-12/schema"},
    {Dialect::v1, "v1", "https://json-schema.org/v1"},
    {Dialect::openapi_3_0, "openapi-3.0",
     "https://spec.openapis.org/oas/3.0/schema/2024-10-18#/definitions/Schema"},
    {Dialect::openapi_3_1, "openapi-3.1", "https://spec.openapis.org/oas/3.1/dialect/base"},
}};

// The constraints of the meta-schemas that the JSON Schema Specification Authors publish at json-schema.org,
// without their annotations.
constexpr schema::BuiltIn built_in_meta_schemas[] = {
#include "schema/meta/draft2019-09.inc"
#include "schema/meta/draft2020-12.inc"
#include "schema/meta/draft3.inc"
#include "schema/meta/draft4.inc"
#include "schema/meta/draft6.inc"
#include "schema/meta/draft7.inc"
#include "schema/meta/v1.inc"
};

// The path of a URI at json-schema.org; empty for any other.
std::string_view official_path(std::string_view uri) {
  if (uri.ends_with('#')) uri.remove_suffix(1);
  for (const std::string_view site : {"https://json-schema.org/", "http://json-schema.org/"}) {
    if (!uri.starts_with(site)) continue;
    const std::string_view path = uri.substr(site.size());
    return path == "v1/2026" ? "v1" : path;  // v1's meta-schema has a dated `$id`
  }
  return {};
}

}  // namespace

std::string_view to_string(Dialect dialect) {
  return dialect_names.at(static_cast<std::size_t>(dialect)).name;
}

std::string_view meta_schema_uri(Dialect dialect) {
  return dialect_names.at(static_cast<std::size_t>(dialect)).uri;
}

std::optional<Dialect> find_dialect(std::string_view name_or_uri) {
  for (const DialectNames& names : dialect_names) {
    if (names.name == name_or_uri) return names.dialect;
  }
  return schema::official_dialect(name_or_uri);
}

Options Options::mcp() {
  Options options;
  options.allowed_dialects = {Dialect::draft7, Dialect::draft2019_09, Dialect::draft2020_12};
  options.assert_formats_up_to_draft7 = false;
  options.limits.pattern_length = 10'000;
  options.limits.schema_depth = 64;
  options.limits.subschemas = 2'000;
  options.limits.document_depth = 256;
  options.limits.document_size = std::uint64_t{64} << 20;
  options.limits.deadline = std::chrono::seconds{1};
  return options;
}

Options Options::a2ui() {
  Options options;
  options.match_basename = true;
  options.assert_formats_up_to_draft7 = false;
  options.assert_means_ajv = true;
  options.default_root = "catalog.json";
  return options;
}

namespace schema {

Grammar official_grammar(Dialect dialect) {
  if (dialect == Dialect::openapi_3_0 || dialect == Dialect::openapi_3_1) {
    const Dialect draft = dialect == Dialect::openapi_3_0 ? Dialect::draft4 : Dialect::draft2020_12;
    return {draft, vocabulary::all | vocabulary::openapi, false, meta_schema_uri(dialect)};
  }
  return {dialect, vocabulary::all, dialect == Dialect::v1, meta_schema_uri(dialect)};
}

std::optional<Dialect> official_dialect(std::string_view uri) {
  // OpenAPI publishes each revision under a date. The schemas of 3.2 mean what those of 3.1 do.
  if (uri.starts_with("https://spec.openapis.org/oas/3.")) {
    if (uri.find("/3.0/schema/") != std::string_view::npos && uri.ends_with("#/definitions/Schema"))
      return Dialect::openapi_3_0;
    if (uri.find("/dialect/") != std::string_view::npos) return Dialect::openapi_3_1;
  }
  const std::string_view path = official_path(uri);
  for (const DialectNames& names : dialect_names) {
    if (!path.empty() && official_path(names.uri) == path) return names.dialect;
  }
  return std::nullopt;
}

bool is_versionless(std::string_view uri) { return official_path(uri) == "schema"; }

std::string list_dialects(std::span<const Dialect> dialects) {
  std::string list;
  const auto add = [&](Dialect dialect) { list.append(list.empty() ? "" : ", ").append(to_string(dialect)); };
  for (const Dialect dialect : dialects) add(dialect);
  if (dialects.empty()) {
    for (const DialectNames& names : dialect_names) add(names.dialect);
  }
  return list;
}

bool add_vocabulary(Grammar& grammar, std::string_view uri, bool required) {
  using namespace vocabulary;
  static constexpr std::pair<std::string_view, Vocabularies> standards[] = {
      {"draft/2019-09/vocab/core", core},
      {"draft/2019-09/vocab/applicator", applicator | unevaluated},
      {"draft/2019-09/vocab/validation", validation},
      {"draft/2019-09/vocab/meta-data", meta_data},
      {"draft/2019-09/vocab/format", vocabulary::format},
      {"draft/2019-09/vocab/content", content},
      {"draft/2020-12/vocab/core", core},
      {"draft/2020-12/vocab/applicator", applicator},
      {"draft/2020-12/vocab/unevaluated", unevaluated},
      {"draft/2020-12/vocab/validation", validation},
      {"draft/2020-12/vocab/meta-data", meta_data},
      {"draft/2020-12/vocab/format-annotation", vocabulary::format},
      {"draft/2020-12/vocab/format-assertion", vocabulary::format},
      {"draft/2020-12/vocab/content", content},
  };
  if (uri.starts_with("https://spec.openapis.org/oas/3.") && uri.ends_with("/vocab/base")) {
    grammar.vocabularies |= openapi;
    return true;
  }
  const std::string_view path = official_path(uri);
  for (const auto& [standard, keywords] : standards) {
    if (standard != path) continue;
    grammar.vocabularies |= keywords;
    grammar.asserts_formats |= path.ends_with("/format-assertion") || (path.ends_with("/format") && required);
    if (keywords == core)
      grammar.draft = path.starts_with("draft/2019") ? Dialect::draft2019_09 : Dialect::draft2020_12;
    return true;
  }
  return false;
}

const BuiltIn* find_built_in(std::string_view uri) {
  const std::string_view path = official_path(uri);
  for (const BuiltIn& built_in : built_in_meta_schemas) {
    if (official_path(built_in.uri) == path) return &built_in;
  }
  return nullptr;
}

Head::Head(Value schema) {
  if (schema.type() != Type::object) return;
  const auto text_of = [](Value value) { return value.type() == Type::string ? value.string() : ""; };
  std::optional<openapi::Declaration> description;
  for (const auto& [name, value] : schema.members()) {
    if (name == "$schema" && value.type() == Type::string && !is_versionless(value.string()))
      meta_schema = value.string();
    if (name == "$id") id = text_of(value);
    if (name == "id") old_id = text_of(value);
    if (name == "$ref") has_ref = true;
    if (name == "openapi") description = openapi::declaration_of(schema, value);
  }
  is_description = description.has_value();
  // A description's `$schema` is there for editors, unless it names a dialect of schemas.
  if (!description || (meta_schema && official_dialect(*meta_schema))) return;
  meta_schema = description->meta_schema;
  declarer = description->member;
}

Identifier Head::identifier(const Grammar& outer, const Grammar& own, const std::string& base,
                            bool is_root) const {
  // An embedded resource is identified even beside `$ref` if the dialect around it says so.
  const bool is_hidden =
      has_ref && ref_hides_siblings(is_root ? own.draft : std::max(own.draft, outer.draft));
  // OpenAPI 3.0 has no identifiers, but a bundle gives one to each document, beside its `$schema`.
  if (!is_root && (is_hidden || (own.is_openapi_3_0() && !meta_schema))) return {};
  const auto [document, fragment] = split_fragment(own.draft <= Dialect::draft4 ? old_id : id);
  std::string uri = document.empty() ? "" : resolve_uri(base, document);
  // In drafts 3 and 4 an `id` may repeat the base before its fragment.
  if (!is_root && !fragment.empty() && uri == base) uri.clear();
  // Generators write an `$id` that merely repeats the schema's JSON Pointer.
  const bool is_anchor = own.draft <= Dialect::draft7 && !is_hidden && !fragment.starts_with('/');
  return {std::move(uri), is_anchor ? fragment : "", is_hidden};
}

}  // namespace schema
}  // namespace assay
