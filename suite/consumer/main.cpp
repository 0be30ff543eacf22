#include <assay/assay.h>
#include <assay/json.h>
#include <assay/regex.h>

// The schema needs every library that assay links: patterns, Unicode, references and formats.
int main() {
  assay::Options options;
  options.formats = assay::Formats::assert;
  assay::Validator validator{assay::compile(
      R"({"items": {"$ref": "#/$defs/host"}, "$defs": {"host": {"pattern": "^\\p{L}", "format": "idn-hostname"}}})",
      options)};
  const bool right = validator.check(R"(["bücher.example"])") == assay::Outcome::valid &&
                     validator.explain(R"(["example", "1.example"])").errors.at(0).instanceLocation == "/1";
  return right ? 0 : 1;
}
