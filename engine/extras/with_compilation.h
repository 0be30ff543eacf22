// For tools that need more of a schema than its Graph, such as where each reference was written.
#pragma once

#include <string_view>

#include "schema/compilation.h"

namespace assay::schema {

// Returns what `use` makes of the finished compilation, all within one budget. Throws UnusableSchema.
template <class Use>
auto with_compilation(std::string_view text, const Options& options, bool with_meta_schemas, Use use) {
  Budget budget(options.limits);
  try {
    return budget.run(text.size(), [&] {
      Compilation compilation(text, options, budget, with_meta_schemas);
      return use(compilation);
    });
  } catch (const LimitReached& limit) {
    refuse(limit, options);
  }
}

}  // namespace assay::schema
