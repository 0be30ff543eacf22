// Makes varied documents for a schema: valid ones, and near misses that each break one assertion.
//
//   Generator generator(schema, {.seed = 1});
//   generator.valid();       // {"name": "kobe", "port": 8080}
//   generator.near_miss();   // {"name": "ta", "port": 65536}
//
// It aims each document at a part of the schema that the earlier ones have left out. A seed gives the same
// documents on every platform.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "assay/assay.h"
#include "authoring/place.h"
#include "authoring/tree.h"

namespace assay::authoring {

class Words;

struct GenerateOptions {
  std::uint64_t seed = 1;
  // For a random schema: the words that it was made of. Since many such schemas accept nothing, the search
  // then gives up sooner.
  const Words* words = nullptr;
};

// Why there is no document.
struct Obstacle {
  SchemaPlace place;
  std::string pointer;  // to the value that could not be made
  std::string limit;    // the member of `Limits` that stopped the search, if one did
};

class Generator {
 public:
  // Throws LimitReached.
  explicit Generator(const Schema& schema, const GenerateOptions& options = {});
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;
  ~Generator();

  // The schema has checked what these give. They repeat a document only where they find no other, and give
  // nothing only if they have never found one.
  std::optional<Tree> valid();
  std::optional<Tree> near_miss();

  // After either has given nothing.
  const Obstacle& obstacle() const;

 private:
  class Search;
  std::unique_ptr<Search> search_;
};

}  // namespace assay::authoring
