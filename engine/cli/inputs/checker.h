// Validates the documents of files against one schema.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "assay/assay.h"
#include "cli/inputs/document.h"
#include "cli/options.h"
#include "cli/result.h"

namespace assay::cli {

// A compiled schema, and what its files mean for the reading of documents.
struct LoadedSchema {
  Schema schema;
  bool allows_comments = false;
  std::size_t written_bytes = 0;
  bool is_expanded = false;  // by YAML's aliases
};

// For `Input::written_in`: if aliases have made either much larger, the bytes that were written for both.
std::size_t written_bytes(const LoadedSchema& schema, const Document& document);

// Each thread needs its own. The arguments must outlive it.
class Checker {
 public:
  Checker(const LoadedSchema& schema, const SchemaOptions& options, const OutputOptions& output);

  // With quiet output, the report has only its outcome.
  Report judge(const Document& document);
  Result check(const Document& document) { return document.describe(judge(document)); }
  // For `Visitor::sieve`; null if a document must have one call of the library to itself.
  const Schema* sieve() const { return has_deadline_ || schema_.is_expanded ? nullptr : &schema_.schema; }
  // Takes the result of a document that could not be read, and hides its text if that may hold a secret.
  Result refuse(const Result& refused);

 private:
  bool has_secrets();

  const LoadedSchema& schema_;
  const ExplainOptions* explain_;  // null if no reasons are wanted
  bool has_deadline_;
  std::optional<bool> has_secrets_;  // asked only when it matters
};

// For a schema that `checks_nothing`. It suggests entry points in `name`, which is FILE[#FRAGMENT], or else
// gives the advice.
Refusal refuse_empty_schema(std::string_view name, const Schema& schema, std::string advice);

// Says on standard error that the formats went unchecked, unless the options chose that.
void note_unchecked_formats(std::span<const std::string> formats, const SchemaOptions& options,
                            const OutputOptions& output);

}  // namespace assay::cli
