// assay: an exact and fast JSON Schema validator.
//
//   assay::Schema schema = assay::compile(schema_text);   // throws assay::UnusableSchema
//   assay::Validator validator{schema};                   // scratch memory: one for each thread
//   assay::Outcome outcome = validator.check(json_text);
//   assay::Report report = validator.explain(json_text);  // the outcome, errors and annotations
//
// The library reads no file and opens no connection.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "assay/bundle.h"
#include "assay/input.h"
#include "assay/options.h"
#include "assay/problem.h"
#include "assay/report.h"
#include "assay/value.h"

namespace assay {

std::string_view version();

// A compiled schema. Immutable, cheap to copy and safe to share between threads.
class Schema {
 public:
  // The URI of the meta-schema that governs the entry point.
  const std::string& meta_schema() const;

  // True if the entry point can reject no document and yet holds definitions or unknown members. That is
  // seldom meant: the text may be no schema, or need `Options::fragment`. False for `{}` and `true`.
  bool checks_nothing() const;
  // The schemas within the entry point that `Options::fragment` could name instead, as "#/$defs/Order".
  std::vector<std::string> entry_points() const;
  // The formats that the entry point can reach and that only annotate, though assay could check them.
  std::vector<std::string> unchecked_formats() const;

  // Whether the schema was compiled to a plan. Without one, the outcomes are the same but take longer.
  bool has_plan() const;
  // The plan as text, which docs/plans.md explains. It is for people: its form may change in any release.
  std::string describe_plan() const;

 private:
  friend Schema compile(std::string_view, const Options&);
  friend class Validator;
  struct Compiled;
  explicit Schema(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}
  std::shared_ptr<const Compiled> compiled_;
};

// Checks a schema, resolves its references and compiles it. Neither argument is needed afterwards.
// Throws UnusableSchema, and std::invalid_argument for an option that makes no sense.
Schema compile(std::string_view schema_text, const Options& options = {});

// Validates documents against one schema. It holds scratch memory, so each thread needs its own.
class Validator {
 public:
  explicit Validator(Schema schema);
  Validator(Validator&&) noexcept;
  Validator& operator=(Validator&&) noexcept;
  ~Validator();

  // The outcome alone. Once warm, it allocates nothing.
  Outcome check(const Input& document);

  // The same outcome, with the reasons for it.
  Report explain(const Input& document, const ExplainOptions& options = {});

  // The work that the last call did, in the unit of `Limits::work`.
  std::uint64_t steps() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace assay
