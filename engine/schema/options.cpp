// The profiles, and the text of UnusableSchema.
#include "assay/options.h"

#include <fmt/format.h>

#include "assay/problem.h"
#include "schema/shapes.h"

namespace assay {
namespace {

std::string summarize_problems(const std::vector<Problem>& problems) {
  std::string text = "unusable schema";
  if (problems.empty()) return text;
  const Problem& first = problems.front();
  if (!first.document.empty()) text += fmt::format(" {}", schema::excerpt_uri(first.document));
  if (!first.pointer.empty()) text += fmt::format(" at {}", schema::excerpt_uri(first.pointer));
  text += ": " + first.message;
  if (problems.size() > 1) text += fmt::format(" (and {} more)", problems.size() - 1);
  return text;
}

}  // namespace

UnusableSchema::UnusableSchema(std::vector<Problem> problems)
    : std::runtime_error(summarize_problems(problems)), problems_(std::move(problems)) {}

Options Options::mcp() {
  Options options;
  options.allowed_dialects = {Dialect::draft7, Dialect::draft2019_09, Dialect::draft2020_12};
  options.assert_formats_up_to_draft7 = false;
  options.limits.pattern_length = 10'000;
  options.limits.schema_depth = 64;
  options.limits.subschemas = 2'000;
  options.limits.document_depth = 256;
  options.limits.document_size = std::uint64_t{64} << 20;
  options.limits.deadline = std::chrono::seconds{1};
  return options;
}

Options Options::a2ui() {
  Options options;
  options.match_basename = true;
  options.assert_formats_up_to_draft7 = false;
  options.assert_means_ajv = true;
  options.default_root = "catalog.json";
  return options;
}

}  // namespace assay
