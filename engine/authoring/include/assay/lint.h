// What is legal in a schema and almost surely not meant. Link the CMake target assay::authoring.
//
//   for (const assay::LintFinding& finding : assay::lint(R"({"requried": ["id"]})").findings)
//     std::cout << finding.pointer << ": " << finding.message << " [" << finding.rule << "]\n";
//
// docs/lint.md describes the rules, and how a schema switches one off at one place.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/input.h"
#include "assay/options.h"
#include "assay/position.h"
#include "assay/problem.h"

#pragma GCC visibility push(default)
namespace assay {

struct LintRule {
  std::string_view name;     // such as "keyword-typo"; it stays the same from release to release
  std::string_view summary;  // one sentence
};

const std::vector<LintRule>& lint_rules();

struct LintOptions {
  std::vector<std::string> disabled;  // names of rules
};

struct LintFinding {
  std::string rule;
  std::string keyword;  // the member of a subschema that is at fault
  std::string pointer;  // JSON Pointer to it in the schema, or to a part of its value
  std::string message;
  Position position;  // in the schema's text; unknown if the schema was given as a value
};

struct LintReport {
  std::vector<LintFinding> findings;  // in the order of the text
  bool truncated = false;             // there are more than `Limits::errors`

  // If a limit stopped the work, the findings are those made so far, and these say why.
  std::string message;
  std::string limit;  // the member of `Limits`, such as "work"
};

// The findings lie in the schema itself, and never in a document that it refers to. With `Options::fragment`
// they lie in the entry point or in what it reaches. Throws as `compile` does, and std::invalid_argument for
// a name that is no rule's.
LintReport lint(const Input& schema, const Options& options = {}, const LintOptions& lint_options = {});

}  // namespace assay
#pragma GCC visibility pop
