// The known ways in which ajv departs from the specification. docs/differential.md describes each.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "differential/evidence.h"

namespace assay::suite {

struct Divergence {
  std::string_view name;
  std::string_view section;  // of the specification that decides it

  // A minimal example. It is recorded, and this entry must be the one that explains it.
  Dialect dialect;
  std::string_view schema;
  std::string_view data;
  bool valid;

  // Asked only where ajv has disagreed with assay.
  bool (*covers)(const Evidence&);

  std::optional<Formats> formats = std::nullopt;  // for the example
};

std::span<const Divergence> ajv_divergences();

Case example_of(const Divergence& divergence);

}  // namespace assay::suite
