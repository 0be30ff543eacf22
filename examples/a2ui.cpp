// An A2UI host validates messages against the active catalog, and one component on its own.
// The schemas are small stand-ins that refer to each other as A2UI's do.
#include <assay/assay.h>

#include <iostream>

namespace {

// The envelope refers to "catalog.json", which is no document's `$id`.
constexpr const char* envelope = R"({
  "$id": "https://ui.example/v1/envelope.json",
  "required": ["components"],
  "properties": {"components": {"type": "array", "items": {"$ref": "catalog.json#/$defs/anyComponent"}}}
})";

constexpr const char* common_types = R"({
  "$id": "https://ui.example/v1/common_types.json",
  "$defs": {"Label": {"type": "string", "minLength": 1}}
})";

// Against this `$id`, "common_types.json" resolves to the wrong folder. It is found as written.
constexpr const char* catalog = R"({
  "$id": "https://ui.example/v1/catalogs/small/catalog.json",
  "components": {
    "Text": {"required": ["component", "text"],
             "properties": {"component": {"const": "Text"}, "text": {"$ref": "common_types.json#/$defs/Label"}}},
    "Link": {"required": ["component", "url"],
             "properties": {"component": {"const": "Link"}, "url": {"type": "string", "format": "uri"}}}
  },
  "$defs": {"anyComponent": {"oneOf": [{"$ref": "#/components/Text"}, {"$ref": "#/components/Link"}]}}
})";

}  // namespace

int main() {
  assay::Options options = assay::Options::a2ui();
  options.formats = assay::Formats::assert;
  options.registry["common_types.json"] = common_types;
  options.registry["catalog.json"] = catalog;

  assay::Validator messages{assay::compile(envelope, options)};
  const assay::Outcome good = messages.check(R"({"components": [{"component": "Text", "text": "Hello"}]})");
  const assay::Report bad = messages.explain(R"({"components": [{"component": "Link", "url": "no link"}]})");
  for (const assay::Error& error : bad.errors) {
    std::cout << error.code << " at " << error.instanceLocation << ": " << error.message << '\n';
  }

  // In a schema without `$id`, "#/..." resolves in the catalog.
  assay::Validator texts{assay::compile(R"({"$ref": "#/components/Text"})", options)};
  const assay::Outcome empty = texts.check(R"({"component": "Text", "text": ""})");

  using assay::Outcome;
  return good == Outcome::valid && bad.outcome == Outcome::invalid && empty == Outcome::invalid ? 0 : 1;
}
