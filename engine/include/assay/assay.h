// assay: an exact and fast JSON Schema validator.
//
//   assay::Schema schema = assay::compile(schema_text);   // throws assay::UnusableSchema
//   assay::Outcome outcome = schema.check(json_text);     // or a parsed value; see input.h
//   assay::Report report = schema.explain(json_text);     // the outcome, with its errors
//
// The library reads no file and opens no connection.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "assay/input.h"
#include "assay/options.h"
#include "assay/problem.h"
#include "assay/report.h"
#include "assay/value.h"

namespace assay {
struct Compiled;
}

#pragma GCC visibility push(default)
namespace assay {

std::string_view version();

// A line of JSON Lines that is not blank.
struct Row {
  std::size_t line;       // from 1
  std::string_view text;  // without its "\n"
  Outcome outcome;
};

// A compiled schema. It is immutable and cheap to copy, and any number of threads may use it at once.
class Schema {
 public:
  // The outcome alone. Once the thread has seen such a document, it allocates nothing.
  Outcome check(const Input& document) const {
    std::uint64_t steps = 0;
    return check(document, nullptr, steps);
  }
  // The same, and `why` tells the cause of `malformed` or `undecided`. It gets no errors.
  Outcome check(const Input& document, Report& why) const {
    std::uint64_t steps = 0;
    if (!why.message.empty() || !why.errors.empty()) why = {};
    why.outcome = check(document, &why, steps);
    if (why.outcome > Outcome::invalid) hide_secrets(why);
    return why.outcome;
  }

  // The same outcome, with the reasons for it.
  Report explain(const Input& document, const ExplainOptions& options = {}) const {
    std::uint64_t steps = 0;
    return explain(document, options, steps);
  }

  // Adds the defaults that the document lacks, and explains the result.
  Filled fill(const Input& document, const ExplainOptions& options = {}) const;

  // Gives each row what `check` would, in less time. The rows refer to the text.
  std::vector<Row> check_lines(std::string_view json_lines) const;

  // The URI of the meta-schema that governs the entry point.
  const std::string& meta_schema() const;

  // True if the entry point can reject no document and yet holds definitions or unknown members. That is
  // seldom meant: the text may be no schema, or need `Options::fragment`. False for `{}` and `true`.
  bool checks_nothing() const;
  // The schemas within the entry point that `Options::fragment` could name instead, as "#/$defs/Order".
  std::vector<std::string> entry_points() const;
  // The formats that the entry point can reach and that only annotate, though assay could check them.
  std::vector<std::string> unchecked_formats() const;

  // Whether it can reach `writeOnly: true` or `format: password`, whose values reports leave out.
  bool has_secrets() const;

  // Whether the schema was compiled to a plan. Without one, the outcomes are the same but take longer.
  bool has_plan() const;

 private:
  friend Schema compile(const Input&, const Options&);
  friend const Compiled& compiled_of(const Schema& schema) { return *schema.compiled_; }
  friend class Validator;
  explicit Schema(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}
  Outcome check(const Input& document, Report* why, std::uint64_t& steps) const;
  Report explain(const Input& document, const ExplainOptions& options, std::uint64_t& steps) const;
  void hide_secrets(Report& why) const;

  std::shared_ptr<const Compiled> compiled_;
};

// Checks a schema, given as text or as a value, resolves its references and compiles it. Neither argument is
// needed afterwards. Throws UnusableSchema, and std::invalid_argument for an option that makes no sense.
Schema compile(const Input& schema, const Options& options = {});

// The same without exceptions: either a schema, or else its problems, or those of the options.
struct CompileResult {
  std::optional<Schema> schema;
  std::vector<Problem> problems;
};
CompileResult try_compile(const Input& schema, const Options& options = {});

struct BundleOptions {
  // Drop the identifiers and write every reference as "#/...", for tools that follow no other kind. The
  // schema is unusable if that could change a verdict: where dialects are mixed, or a dynamic reference has
  // several possible targets.
  bool local_refs = false;
};

// One self-contained document that holds the schema and all it refers to, and gives the same verdicts.
// Throws as `compile` does.
std::string bundle(std::string_view schema_text, const Options& options = {}, const BundleOptions& how = {});

// As much of a schema document as one meta-schema governs.
struct SchemaPart {
  std::string pointer;      // to its root in the document
  std::string meta_schema;  // a URI
  std::string text;         // JSON, with `{}` in place of each part inside it
};

// The root's part, then one for each embedded resource whose meta-schema differs from its parent's. A
// document conforms if each part is valid under its own meta-schema (core 9.3.3). Throws as `compile` does.
std::vector<SchemaPart> split_by_meta_schema(std::string_view schema_text, const Options& options = {});

// Frees the scratch memory that this thread's calls have kept. The next call allocates its own.
void release_memory() noexcept;

// A schema that also tells how much work each call did. One thread may use it at a time.
class Validator {
 public:
  explicit Validator(Schema schema) : schema_(std::move(schema)) {}

  Outcome check(const Input& document) { return schema_.check(document, nullptr, steps_); }
  Report explain(const Input& document, const ExplainOptions& options = {}) {
    return schema_.explain(document, options, steps_);
  }

  // The work that the last call did, in the unit of `Limits::work`.
  std::uint64_t steps() const { return steps_; }

 private:
  Schema schema_;
  std::uint64_t steps_ = 0;
};

}  // namespace assay
#pragma GCC visibility pop
