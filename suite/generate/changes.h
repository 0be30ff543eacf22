// Random changes to a schema of any dialect, for trying `assay compat`. The result may be unusable.
#pragma once

#include "authoring/random.h"
#include "authoring/tree.h"

namespace assay::suite {

// Each of these says whether it found something to change.
using Change = bool (*)(authoring::Random& random, authoring::Tree& schema);

// One constraint of one subschema. Under `not`, `if` or `oneOf`, the whole schema may move the other way.
bool tighten(authoring::Random& random, authoring::Tree& schema);
bool relax(authoring::Random& random, authoring::Tree& schema);

// Annotations, the order of members and branches, and where definitions stand. It keeps the meaning.
bool rearrange(authoring::Random& random, authoring::Tree& schema);

// Anything that tends to leave the schema usable.
bool scramble(authoring::Random& random, authoring::Tree& schema);

}  // namespace assay::suite
