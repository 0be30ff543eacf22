#include "schema/bundle.h"

#include "assay/bundle.h"
#include "schema/compilation.h"

namespace assay {
namespace {

template <class Work>
auto under_budget(std::string_view schema_text, const Options& options, Work work) {
  Budget budget(options.limits);
  try {
    return budget.run(schema_text.size(), [&] { return work(budget); });
  } catch (const LimitReached& limit) {
    schema::refuse(limit, options);
  }
}

}  // namespace

std::string bundle(std::string_view schema_text, const Options& options, const BundleOptions& how) {
  return under_budget(schema_text, options, [&](Budget& budget) {
    return schema::write_bundle(schema_text, options, how.local_refs, budget);
  });
}

std::vector<SchemaPart> split_by_meta_schema(std::string_view schema_text, const Options& options) {
  return under_budget(schema_text, options,
                      [&](Budget& budget) { return schema::cut_into_parts(schema_text, options, budget); });
}

}  // namespace assay
