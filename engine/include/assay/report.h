// What validation says about a document.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/position.h"
#include "assay/value.h"

#pragma GCC visibility push(default)
namespace assay {

namespace json {
class Writer;
}

enum class Outcome : std::uint8_t {
  valid,
  invalid,
  malformed,  // not a JSON document
  undecided,  // a limit stopped the work
};

std::string_view to_string(Outcome outcome);

// Which sentence an error is, whatever the dialect calls its keyword. docs/errors.md lists the facts of each.
// clang-format off
enum class Reason : std::uint8_t {
  unknown,  // a limit stopped the search
  type, value, negation, custom, no_alternative, several_alternatives,
  minimum, exclusive_minimum, maximum, exclusive_maximum, multiple_of,
  min_length, max_length, pattern, format,
  min_items, max_items, min_contains, max_contains, unique_items, unexpected_item,
  min_properties, max_properties, unexpected_property,
  missing_property, missing_dependency, missing_tag, missing_alternative,
};
// clang-format on

std::string_view to_string(Reason reason);

// What the schema asks. Errors share it, so a long `enum` is not copied for each.
struct Expected {
  std::vector<std::string> types;   // "string", "integer" and so on
  std::vector<std::string> values;  // every allowed value, as JSON text
  std::string summary;              // those two in words, shortened: `one of "a", "b" or "c"`
  std::string limit;                // a bound, a divisor or a count, as JSON text
  std::string pattern;
  std::string format;
  std::string schema;                   // the value of `not` or of a custom keyword, as JSON text
  std::string access;                   // "readOnly" or "writeOnly", if that is why a value is refused
  std::vector<std::string> properties;  // one of them is needed
  // For each branch of a union, its `title`, `$ref` or `required` as JSON text, or else "null".
  std::vector<std::string> branches;
};

// What is wrong with a document at one place: a sentence, and the facts that it is made from.
// The locations are spelt as the specification's output formats spell them. In a member's name, wherever an
// error has it, "(hidden)" stands for a secret.
struct Error {
  std::string instanceLocation;  // JSON Pointer into the document
  std::string keywordLocation;   // JSON Pointer along the path that validation took, through references
  std::string absoluteKeywordLocation;  // URI of the keyword in its own schema resource
  std::string keyword;
  std::string message;  // one sentence, with the expected and the actual value
  std::string code;     // "missing_field", "extra_field", "type_mismatch" or "invalid_value"

  Reason reason = Reason::unknown;
  bool aboutName = false;        // the member's name is at fault, and not its value
  bool nullableIgnored = false;  // the value is null, and the schema has a `nullable` that has no effect
  bool hidden = false;           // the value is a secret, so there is no `actual`, length or suggestion
  bool inDefault = false;        // `fill` has added the value
  Type actualType = Type::null;
  std::shared_ptr<const Expected> expected = {};     // never null in a report
  std::shared_ptr<const Expected> alsoAllowed = {};  // by a union's other branches; most often null
  std::string actual = {};       // JSON text; past 1,000 bytes it is cut, and ends with "..."
  std::size_t count = 0;         // of characters, items, matching items or properties
  std::string property = {};     // the one that is missing or unexpected
  std::string requiredBy = {};   // the property whose presence makes it required
  std::string misspelling = {};  // the member that seems to stand for the missing property, if any
  std::string suggestion = {};   // the allowed name or string that is nearest to the one written, if any
  std::vector<std::size_t> indices = {};  // of an unexpected item, two equal items, or matching branches
  std::vector<Error> alternatives = {};   // mending any one would do; they have no locations
  std::optional<std::string> repeatedName = {};  // only a reader that keeps the first of these sees the error
};

// All of it as a JSON object, with the fields' names.
std::string to_json(const Error& error);
// Only the facts, from `reason` on, as members of an object that the caller has opened.
void write_facts(const Error& error, json::Writer& out);

struct Annotation {
  std::string instanceLocation;
  std::string keywordLocation;
  std::string absoluteKeywordLocation;
  std::string keyword;
  std::string value;  // JSON text
};

// The specification's output formats; `list` and `hierarchical` are those of v1.
enum class OutputFormat : std::uint8_t { flag, basic, detailed, verbose, list, hierarchical };

struct ExplainOptions {
  // Collect the annotations of a valid document, which takes many times as long as `check`.
  bool annotations = false;
  // Report the errors of every branch of a failed `anyOf` or `oneOf`, not only of the one the author meant,
  // and `unevaluated*` errors that merely follow from another error.
  bool all_errors = false;
  // Also fill `Report::output`, which always has the annotations.
  std::optional<OutputFormat> output = std::nullopt;
  // Use the plain walk alone, which follows the specification step by step. It is slower,
  // and is there to test the fast path against.
  bool plain_walk = false;
  // Keep every value of the document out of the report, and not only its secrets.
  bool hide_values = false;
};

struct Report {
  Outcome outcome = Outcome::valid;
  std::vector<Error> errors;            // if invalid; never empty then
  bool truncated = false;               // a limit left errors or annotations out
  std::vector<Annotation> annotations;  // if valid
  std::string message;                  // if malformed, the line, column and cause; if undecided, the limit
  Position position;                    // if malformed
  std::string output;                   // JSON text, if asked for and the outcome is valid or invalid
  std::string cause;                    // if malformed, `message` without its line and column
  bool incomplete = false;              // if malformed: the text only stops short, and more could mend it
  std::string limit;  // the member of `Limits`, such as "work", that stopped the work or cut the report short
  // Unless it is valid: the document holds a secret, or may, so its text should be neither shown nor logged.
  bool holds_secrets = false;
};

// The defaults that a document lacks.
//
//   const assay::Filled filled = schema.fill(R"({"host": "a"})");
//   filled.text    {"host": "a", "port": 80}
//   filled.patch   [{"op":"add","path":"/port","value":80}]
//
// `text` and `patch` are empty if the document is malformed, or a limit stopped the search for defaults.
struct Filled {
  Report report;      // of the filled document, so a default that breaks the schema is among its errors
  std::string text;   // the filled document; of a text, every byte that was there stays
  std::string patch;  // a JSON Patch (RFC 6902) that only adds, and "[]" if nothing is lacking

  // Adds the defaults to the document that was filled, as any nlohmann::basic_json.
  template <class Json>
  void apply_to(Json& document) const {
    if (!patch.empty()) document.patch_inplace(Json::parse(patch));
  }
};

}  // namespace assay
#pragma GCC visibility pop
