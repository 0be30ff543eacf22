// What a Schema holds.
#pragma once

#include <memory>

#include "assay/assay.h"
#include "plan/plan.h"
#include "schema/graph.h"

namespace assay {

struct Compiled {
  std::uint64_t serial = 0;  // no other schema of this process ever has it
  Limits limits;
  schema::Graph graph;
  std::unique_ptr<const plan::Plan> plan;  // null if the plain walk must decide
  bool has_custom_checks = false;
  KeywordMessages custom_messages;
};

// A schema that was given as a value, as JSON text. Throws UnusableSchema.
std::string text_of_value(const Input& schema, const Options& options);

}  // namespace assay
