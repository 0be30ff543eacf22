#include "schema/bundle.h"

#include "assay/assay.h"
#include "schema/compilation.h"

namespace assay {

std::string bundle(std::string_view schema_text, const Options& options) {
  Budget budget(options.limits);
  try {
    return budget.run(schema_text.size(), [&] { return schema::write_bundle(schema_text, options, budget); });
  } catch (const LimitReached& limit) {
    schema::refuse(limit, options);
  }
}

}  // namespace assay
