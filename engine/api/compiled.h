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

}  // namespace assay
