// Follows a failed proof down to the keywords that it failed at. Nothing here need be sound: a doubt only
// tells the sampler where to look.
#pragma once

#include <vector>

#include "authoring/proof.h"
#include "authoring/sampler.h"

namespace assay::authoring {

struct Doubt {
  Rule place;              // in the new schema
  std::vector<Aim> route;  // to a document that fails there
};

// For a model of an old and a new schema. The nearest to the root come first. If a limit stops it, `doubts`
// has those found so far.
void find_doubts(Model& model, Prover& prover, Effort effort, std::vector<Doubt>& doubts);

}  // namespace assay::authoring
