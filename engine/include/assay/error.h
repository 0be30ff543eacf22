// What is wrong with a document at one place: a sentence, and the facts that it is made from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/value.h"

#pragma GCC visibility push(default)
namespace assay {

namespace json {
class Writer;
}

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

// The locations are spelt as the specification's output formats spell them.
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

}  // namespace assay
#pragma GCC visibility pop
