// How a schema is compiled, and the limits that hold for it and for its documents.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/input.h"
#include "assay/value.h"

#pragma GCC visibility push(default)
namespace assay {

enum class Dialect : std::uint8_t {
  draft3,
  draft4,
  draft6,
  draft7,
  draft2019_09,
  draft2020_12,
  v1,
  openapi_3_0,  // draft 4, as OpenAPI changes it
  openapi_3_1,  // 2020-12 with OpenAPI's annotations and formats
};

// "3", "4", "6", "7", "2019-09", "2020-12", "v1", "openapi-3.0" or "openapi-3.1".
std::string_view to_string(Dialect dialect);
std::string_view meta_schema_uri(Dialect dialect);
// Takes one of those names or an official meta-schema's URI.
std::optional<Dialect> find_dialect(std::string_view name_or_uri);

enum class Formats : std::uint8_t {
  annotate,  // `format` never fails a document
  assert,    // every standard format is checked by its RFC
  ajv,       // uri, date, time and date-time are checked as ajv-formats 3 does; the rest by their RFCs
};

// Which way a document travels between a client and the server that owns it.
enum class Direction : std::uint8_t {
  request,   // a `readOnly` property must be absent, even if it is `required`
  response,  // the same for a `writeOnly` property
};

// Passing a limit makes a schema unusable or a document undecided, never valid or invalid.
struct Limits {
  std::size_t pattern_length = 100'000;  // in characters
  std::size_t schema_depth = 256;
  std::size_t subschemas = 1'000'000;
  std::size_t document_depth = 1'024;
  std::uint64_t document_size = std::uint64_t{4} << 30;  // in bytes of text
  std::size_t errors = 100;                              // errors, or problems, kept
  std::size_t report_size = std::size_t{64} << 20;       // about the bytes in a report, which is cut there
  // A call may take `work` steps for each byte of schema and of document, and for 10,000 bytes more.
  std::uint64_t work = 1'000;
  // For one compilation or validation, on the monotonic clock. Zero means none.
  std::chrono::milliseconds deadline{0};
  // A call uses little of its caller's stack. Work that needs more moves to a thread with this much.
  std::size_t stack = std::size_t{256} << 20;
};

// A reference to a document that the registry does not hold. Neither URI has a fragment.
struct Reference {
  std::string uri;      // resolved against the base
  std::string written;  // as the schema has it
  std::string from;     // the name of the document that holds the reference
};

struct ResolvedDocument {
  std::string name;  // its retrieval URI; answers with the same name are the same document
  std::string text;
};

// Returns nothing if it has no such document. The text of an exception becomes part of the problem.
using Resolver = std::function<std::optional<ResolvedDocument>(const Reference&)>;

// The rest of a registry that is too large to read ahead. Either function may be empty.
struct LazyRegistry {
  struct Entry {
    std::string_view key;
    std::string_view text;  // both must outlive the compilation
  };
  std::function<std::optional<Entry>(std::string_view key)> with_key;
  // The documents that may hold the reference's URI as an `$id`.
  std::function<std::vector<Entry>(const Reference&)> may_declare;
};

// Says whether a string has a format. Called from every thread that validates.
using FormatCheck = std::function<bool(std::string_view)>;

// Says whether an instance satisfies a custom keyword. Called from every thread that validates.
using KeywordCheck = std::function<bool(Value instance)>;

// Turns a custom keyword's value, which lives as long as the schema, into its check. To refuse the value's
// shape, throw std::invalid_argument with what it must be: the schema is then unusable.
using KeywordCompiler = std::function<KeywordCheck(Value keyword_value)>;

// Says what is wrong with an instance that has failed a custom keyword. An empty text leaves it to assay.
using KeywordMessage = std::function<std::string(Value keyword_value, Value instance)>;
using KeywordMessages = std::map<std::string, KeywordMessage, std::less<>>;

class RegexBackend;  // see assay/regex.h

struct Options {
  // The dialect of a schema without `$schema`: a name that `find_dialect` takes, or a registered
  // meta-schema's URI.
  std::string dialect = "2020-12";
  // If not empty, a schema in any other dialect is unusable.
  std::vector<Dialect> allowed_dialects;

  // If not set, the dialect decides: 2019-09, 2020-12 and OpenAPI 3.1 annotate, and the others assert.
  std::optional<Formats> formats;
  // If false, drafts 3 to 7 and OpenAPI 3.0 also annotate where `formats` is not set.
  bool assert_formats_up_to_draft7 = true;
  // Wherever formats would be asserted, check only the four that `Formats::ajv` names, and in its way.
  bool assert_means_ajv = false;
  // If not set, `readOnly` and `writeOnly` are annotations.
  std::optional<Direction> direction;

  // The schema's retrieval URI or plain name: its base where it has no `$id`, and its name in problems.
  std::string name;
  // The entry point, as a URI fragment with or without its "#": "/$defs/CallToolRequest", or an anchor.
  std::string fragment;

  // The registry: JSON texts by absolute URI or plain name. A text is parsed only if it is needed.
  std::map<std::string, std::string, std::less<>> registry;
  // Adds a text or a value to it. Throws as `to_json` does.
  void add_document(const std::string& key, const Input& document) {
    registry[key] = document.text() ? std::string(*document.text()) : to_json(document);
  }
  LazyRegistry lazy_registry;
  Resolver resolver;
  // If set, gives the name by which a problem's message calls a document, such as the path for a `file:` URI.
  std::function<std::string(std::string_view uri)> display_name;
  // As a last resort, look a document up by the last segment of its path.
  bool match_basename = false;
  // The registry key of the document in which the schema's own "#/..." references resolve.
  std::string root;
  // Stands in for `root` if the registry holds it and the schema has no `$id`.
  std::string default_root;

  // "auto", "re2", "pcre2", "std", "ecma", or the name of one of `regex_backends`.
  std::string regex = "auto";
  std::vector<std::shared_ptr<const RegexBackend>> regex_backends;

  // Your own formats, checked wherever formats are asserted, and your own keywords.
  std::map<std::string, FormatCheck, std::less<>> custom_formats;
  std::map<std::string, KeywordCompiler, std::less<>> custom_keywords;
  KeywordMessages custom_messages;
  // Switches on v1's proposed keyword `propertyDependencies`.
  bool property_dependencies = false;

  // How much work the compiler may spend, for each subschema, on fusing subschemas into faster checks.
  // It changes speed and memory, never an outcome. Zero leaves every subschema on its own.
  std::size_t fusing = 200;

  Limits limits;

  // For schemas from an MCP server that you do not trust.
  static Options mcp();
  // For A2UI. Register the active catalog under the key "catalog.json".
  static Options a2ui();
};

}  // namespace assay
#pragma GCC visibility pop
