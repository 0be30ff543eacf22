// Finds the subschemas that say the same. Annotations, the order of keywords, members and branches, and
// references on the way make no difference.
#pragma once

#include <vector>

#include "authoring/model.h"

namespace assay::authoring {

// For each subschema, the first that is like it.
std::vector<NodeId> first_twins(Model& model);

}  // namespace assay::authoring
