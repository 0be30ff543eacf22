// Where a subschema or a keyword was written.
#pragma once

#include <string>

namespace assay::authoring {

struct SchemaPlace {
  std::string document;  // as `Problem::document` names it
  std::string pointer;   // from that document's root

  bool operator==(const SchemaPlace&) const = default;
};

}  // namespace assay::authoring
