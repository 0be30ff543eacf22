// What validation says about a document.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/error.h"
#include "assay/position.h"

#pragma GCC visibility push(default)
namespace assay {

enum class Outcome : std::uint8_t {
  valid,
  invalid,
  malformed,  // not a JSON document
  undecided,  // a limit stopped the work
};

std::string_view to_string(Outcome outcome);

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

}  // namespace assay
#pragma GCC visibility pop
