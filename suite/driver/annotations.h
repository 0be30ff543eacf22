// Annotations as Bowtie's protocol and the suite's annotation tests spell them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/report.h"
#include "driver/cases.h"

namespace assay::suite {

// The protocol's "annotations" array. A keyword's location is a pointer from the root of the schema, even
// where it lies in an embedded resource.
std::string write_annotations(const std::vector<Annotation>& annotations, std::string_view schema,
                              Dialect dialect);

// What is wrong with such an array; empty if it meets every assertion.
std::string find_annotation_fault(Value annotations, const std::vector<Assertion>& assertions);

}  // namespace assay::suite
