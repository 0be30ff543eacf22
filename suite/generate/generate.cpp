#include "generate/generate.h"

#include "generate/mutator.h"
#include "generate/sampler.h"
#include "generate/schema_maker.h"
#include "generate/translate.h"

namespace assay::generate {

Generated generate(std::uint64_t seed, Dialect dialect, Reach reach, std::size_t documents) {
  Random random(seed * 8 + static_cast<std::uint64_t>(dialect));
  const Words words(random, reach);
  const Tree schema = SchemaMaker(random, words, dialect).make();
  Sampler sampler(random, words, schema);
  Mutator mutator(random, schema, reach);

  Generated generated{translate(schema, dialect), {}};
  while (generated.documents.size() < documents) {
    Tree document = sampler.sample();
    if (random.percent(50)) mutator.mutate(document);
    generated.documents.push_back(std::move(document));
  }
  return generated;
}

}  // namespace assay::generate
