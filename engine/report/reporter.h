// Says why a document has its outcome. Each part of a Report comes from one run of the reference walk,
// under an observer:
//
//   errors                     Search (search.h), which takes advice on unions and spelling (advice.h)
//   annotations, `verbose`     a Trace (trace.h)
//   defaults                   Filler (defaults.h)
//
// A failure becomes the fields of an Error in facts.h, which leaves out secrets (secrets.h), and those become
// a sentence in messages.h. reasons.h lists the kinds of error.
#pragma once

#include <memory>

#include "assay/defaults.h"
#include "assay/options.h"
#include "assay/report.h"
#include "assay/value.h"
#include "schema/graph.h"
#include "support/budget.h"
#include "walk/walk.h"

namespace assay::report {

// Holds scratch memory, so each thread needs its own. Its calls run under `Budget::run`, throw LimitReached,
// and take documents in which no object repeats a name.
class Reporter {
 public:
  // The arguments must outlive it.
  Reporter(const schema::Graph& graph, const KeywordMessages& messages, Budget& budget);
  ~Reporter();

  // The verdict of the reference walk, with no observer.
  bool accepts(Value document);

  // Fills in a new report, for a document whose verdict is known. The guide may be null. With one, and with
  // no output format, an invalid document may repeat names: if that matters, it throws json::RepeatedName.
  void explain(Value document, bool valid, const ExplainOptions& options, walk::Guide* guide, Report& report);

  // Takes a document and its text, and sets `filled.text` and `filled.patch`. The result is the filled
  // document, and is valid until the next call. This document may repeat names.
  Value fill(Value document, std::string text, Filled& filled);
  // Marks the errors that lie in what `fill` has added.
  void note_defaults(Report& report) const;

  // Whether a document of the schema can hold a secret. It needs no budget.
  bool has_secrets() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace assay::report
