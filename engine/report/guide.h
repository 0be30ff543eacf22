// A quicker way than the walk's own to learn that a child has nothing wrong with it.
#pragma once

#include "assay/value.h"
#include "schema/graph.h"

namespace assay::report {

class Guide {
 public:
  // False says nothing. The value is an item's or a member's.
  virtual bool surely_passes(schema::NodeId subschema, const Value& value) = 0;

 protected:
  ~Guide() = default;
};

}  // namespace assay::report
