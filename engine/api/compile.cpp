#include <algorithm>
#include <atomic>

#include "api/compiled.h"
#include "assay/json.h"

namespace assay {

std::string text_of_value(const Input& schema, const Options& options) {
  // A level of subschemas takes at most three of JSON, and `const` may hold a whole document.
  const Limits& limits = options.limits;
  const std::size_t depth =
      3 * std::min(limits.schema_depth, SIZE_MAX / 8) + std::min(limits.document_depth, SIZE_MAX / 8);
  try {
    return to_json(schema, depth);
  } catch (const json::Malformed& malformed) {
    throw UnusableSchema({Problem{"", "", options.name, malformed.cause, {}}});
  } catch (const LimitReached& limit) {
    throw UnusableSchema({Problem{"", "", options.name, limit.what(), {}, std::string(limit.limit)}});
  }
}

std::string_view version() { return ASSAY_VERSION; }

const std::string& Schema::meta_schema() const { return compiled_->graph.meta_schema; }
bool Schema::has_plan() const { return compiled_->plan != nullptr; }

Schema compile(const Input& schema, const Options& options) {
  if (!schema.text()) return compile(text_of_value(schema, options), options);
  const std::string_view schema_text = *schema.text();
  if (options.limits.document_depth == 0)
    throw std::invalid_argument("the limit on document depth must be at least 1");
  static std::atomic<std::uint64_t> schemas_compiled = 0;
  Budget budget(options.limits);
  return Schema(budget.run(schema_text.size(), [&] {
    auto compiled = std::make_shared<Compiled>();
    compiled->serial = ++schemas_compiled;
    compiled->limits = options.limits;
    compiled->has_custom_checks = !options.custom_keywords.empty() || !options.custom_formats.empty();
    compiled->custom_messages = options.custom_messages;
    compiled->graph = schema::build_graph(schema_text, options, budget);
    compiled->plan = plan::build_plan(compiled->graph, options.fusing, budget);
    return compiled;
  }));
}

CompileResult try_compile(const Input& schema, const Options& options) {
  try {
    return {compile(schema, options), {}};
  } catch (const UnusableSchema& unusable) {
    return {std::nullopt, unusable.problems()};
  } catch (const std::invalid_argument& wrong_option) {
    return {std::nullopt, {Problem{"", "", options.name, wrong_option.what(), {}}}};
  }
}

}  // namespace assay
