// Generated schemas and documents. A seed gives the same case on every platform. No validator is consulted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "assay/options.h"
#include "generate/tree.h"

namespace assay::generate {

enum class Reach : std::uint8_t {
  // For any validator: no repeated names, no numbers that a double cannot hold, and no documents that take
  // exponential time without a memo.
  portable,
  everything,
};

struct Generated {
  Tree schema;
  std::vector<Tree> documents;  // aimed at the schema; about half are valid
};

Generated generate(std::uint64_t seed, Dialect dialect, Reach reach, std::size_t documents);

}  // namespace assay::generate
