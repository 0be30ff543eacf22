#include "api/compiled.h"
#include "plan/dump.h"
#include "report/entry_point.h"

namespace assay {

std::string_view version() { return ASSAY_VERSION; }

const std::string& Schema::meta_schema() const { return compiled_->graph.meta_schema; }
bool Schema::checks_nothing() const { return schema::checks_nothing(compiled_->graph); }
std::vector<std::string> Schema::entry_points() const { return schema::entry_points(compiled_->graph); }
std::vector<std::string> Schema::unchecked_formats() const {
  return schema::unchecked_formats(compiled_->graph);
}

bool Schema::has_plan() const { return compiled_->plan != nullptr; }

std::string Schema::describe_plan() const {
  if (!has_plan()) return "no plan: each document is checked keyword by keyword\n";
  return plan::dump(*compiled_->plan, compiled_->graph);
}

Schema compile(std::string_view schema_text, const Options& options) {
  if (options.limits.document_depth == 0)
    throw std::invalid_argument("the limit on document depth must be at least 1");
  Budget budget(options.limits);
  return Schema(budget.run(schema_text.size(), [&] {
    auto compiled = std::make_shared<Schema::Compiled>();
    compiled->limits = options.limits;
    compiled->has_custom_checks = !options.custom_keywords.empty() || !options.custom_formats.empty();
    compiled->graph = schema::build_graph(schema_text, options, budget);
    compiled->plan = plan::build_plan(compiled->graph, options.fusing, budget);
    return compiled;
  }));
}

}  // namespace assay
