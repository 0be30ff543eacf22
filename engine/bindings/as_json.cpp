#include "bindings/as_json.h"

#include <stdexcept>

#include "assay/assay.h"
#include "assay/json.h"

namespace assay::bindings {
namespace {

constexpr std::string_view options_schema = R"({
  "type": "object",
  "additionalProperties": false,
  "properties": {
    "profile": {"enum": ["mcp", "a2ui"]},
    "dialect": {"type": "string"},
    "formats": {"enum": ["annotate", "assert", "ajv"]},
    "direction": {"enum": ["request", "response"]},
    "name": {"type": "string"},
    "fragment": {"type": "string"},
    "root": {"type": "string"},
    "registry": {"type": "object", "additionalProperties": {"type": ["string", "object", "array", "boolean"]}},
    "match_basename": {"type": "boolean"},
    "regex": {"type": "string"},
    "limits": {
      "type": "object",
      "propertyNames": {"enum": ["pattern_length", "schema_depth", "subschemas", "document_depth",
                                 "document_size", "errors", "report_size", "work", "deadline", "stack"]},
      "additionalProperties": {"type": "integer", "minimum": 0, "maximum": 1e12}
    }
  }
})";

void set_limit(Limits& limits, std::string_view name, std::uint64_t value) {
  if (name == "pattern_length") limits.pattern_length = value;
  if (name == "schema_depth") limits.schema_depth = value;
  if (name == "subschemas") limits.subschemas = value;
  if (name == "document_depth") limits.document_depth = value;
  if (name == "document_size") limits.document_size = value;
  if (name == "errors") limits.errors = value;
  if (name == "report_size") limits.report_size = value;
  if (name == "work") limits.work = value;
  if (name == "deadline") limits.deadline = std::chrono::milliseconds(value);
  if (name == "stack") limits.stack = value;
}

void set_text_option(Options& options, std::string_view name, std::string_view text) {
  if (name == "dialect") options.dialect = text;
  if (name == "name") options.name = text;
  if (name == "fragment") options.fragment = text;
  if (name == "root") options.root = text;
  if (name == "regex") options.regex = text;
  if (name == "direction") options.direction = text == "request" ? Direction::request : Direction::response;
  if (name == "formats" && text == "annotate") options.formats = Formats::annotate;
  if (name == "formats" && text == "assert") options.formats = Formats::assert;
  if (name == "formats" && text == "ajv") options.formats = Formats::ajv;
}

void set_option(Options& options, std::string_view name, Value value) {
  if (name == "match_basename") {
    options.match_basename = value.boolean();
  } else if (name == "limits") {
    for (const Member& limit : value.members()) {
      set_limit(options.limits, limit.name, static_cast<std::uint64_t>(limit.value.number()));
    }
  } else if (name == "registry") {
    // No schema is a string, so a string is a document's text.
    for (const auto& [key, document] : value.members()) {
      options.registry[std::string(key)] =
          document.type() == Type::string ? std::string(document.string()) : document.to_json();
    }
  } else {
    set_text_option(options, name, value.string());
  }
}

}  // namespace

Options read_options(const Input& json) {
  static const Schema schema = compile(options_schema);
  const Report report = schema.explain(json);
  if (report.outcome == Outcome::invalid) {
    const Error& error = report.errors.front();
    throw std::invalid_argument("options" + error.instanceLocation + ": " + error.message);
  }
  if (report.outcome != Outcome::valid) throw std::invalid_argument("options: " + report.message);

  const json::Document given(assay::to_json(json));
  if (json::repeats_a_name(given.root())) throw std::invalid_argument("options: a name is repeated");
  Options options;
  if (const std::optional<Value> profile = given.root().find("profile")) {
    options = profile->string() == "mcp" ? Options::mcp() : Options::a2ui();
  }
  for (const auto& [name, value] : given.root().members()) set_option(options, name, value);
  return options;
}

std::string to_json(const Problem& problem) {
  json::Writer out;
  out.open('{').member("message", problem.message).member("keyword", problem.keyword);
  out.member("pointer", problem.pointer).member("document", problem.document);
  out.name("line").number(problem.position.line).name("column").number(problem.position.column);
  return out.member("limit", problem.limit)
      .member("missing_document", problem.missing_document)
      .close('}')
      .take();
}

}  // namespace assay::bindings
