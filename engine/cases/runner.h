// Runs cases through assay, and judges the verdicts, annotations and output that come back.
//
//   for (const Case& each : load_suite("tests").cases) results = run_case(each, options_for(each));
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/input.h"
#include "assay/report.h"
#include "cases/cases.h"

namespace assay::suite {

enum class Status { passed, failed, skipped, known };  // `known` is a failure that the user has accepted

struct Result {
  Status status = Status::passed;
  std::string message;   // why it failed or was skipped
  bool excused = false;  // it passed but for a parsed form that cannot hold the document
  bool errored = false;  // it failed for want of any answer: an error, a crash or a hang
};

Result no_answer(std::string why);

// A document in one of the forms that the library takes.
struct Form {
  std::string_view name;
  const Input* input;  // null if the form's parser refuses the text
  // False if the parser has changed the document: rounded a number, or dropped a repeated name.
  bool faithful = true;
};

// Calls `visit` with each form of the text that is to be tested.
using EachForm = void (*)(const std::string& text, const std::function<void(const Form&)>& visit);
void as_text(const std::string& text, const std::function<void(const Form&)>& visit);

// One result for each test. A test passes only if it does through both walks in every form. A case with a
// pattern that the options' regex backend declines is skipped.
std::vector<Result> run_case(const Case& test_case, const Options& options, EachForm forms = as_text);

// The "annotations" array of Bowtie's protocol. A keyword's location is a pointer from the root of the
// schema, even where it lies in an embedded resource.
std::string write_annotations(const std::vector<Annotation>& annotations, std::string_view schema,
                              Dialect dialect);

// Each says what is wrong, and is empty if nothing is. `annotations` is such an array.
std::string find_verdict_fault(const Test& test, Outcome outcome);
std::string find_annotation_fault(Value annotations, const std::vector<Assertion>& assertions);

}  // namespace assay::suite
