// Makes a schema and a document as small as they can be while they still show a fault.
#pragma once

#include <functional>

#include "authoring/tree.h"

namespace assay::authoring {

struct Pair {
  Tree schema;
  Tree document;
};

// `shows_fault` must hold for the pair that is given, and is also asked about schemas that are unusable.
Pair shrink(Pair pair, const std::function<bool(const Pair&)>& shows_fault);

// The same for a document alone.
Tree shrink_document(Tree document, const std::function<bool(const Tree&)>& shows_fault);

}  // namespace assay::authoring
