#include "schema/compilation.h"

#include <algorithm>

#include "assay/position.h"
#include "schema/linker.h"
#include "schema/openapi.h"
#include "schema/reader.h"
#include "support/text.h"

namespace assay::schema {

Compilation::Compilation(std::string_view text, const Options& options, Budget& budget)
    : options(options),
      budget(budget),
      storage(std::make_shared<Storage>(std::clamp<std::size_t>(3 * text.size(), 512, 1 << 16))),
      registry(text, options, budget, storage->documents),
      grammars(registry, options, budget) {
  regex::chosen_backend(options);  // an unknown name is an error even if the schema has no pattern
  constexpr std::size_t usual_subschemas = 16;
  graph.nodes.reserve(usual_subschemas);
  values.reserve(usual_subschemas);
}

void Compilation::run(bool with_meta_schemas) {
  try {
    Reader reader(*this);
    reader.read_document(registry.entry(), grammars.fallback());
    link(*this, reader, with_meta_schemas);
  } catch (const LimitReached& limit) {
    report_at(site, limit.what());
  }
  if (!problems_.empty()) fail();
  graph.meta_schema = origins[graph.nodes[graph.entry].resource].grammar.meta_schema;
  graph.text_bytes = registry.text_bytes();
  graph.storage = storage;
}

NodeId Compilation::node_of(Value value) {
  // Indexed on demand, so that a schema without references never pays for it.
  if (indexed_ == 0) nodes_by_address_.reserve(values.size());
  for (; indexed_ < values.size(); ++indexed_)
    nodes_by_address_.try_emplace(values[indexed_].address(), indexed_);
  const auto found = nodes_by_address_.find(value.address());
  return found == nodes_by_address_.end() ? no_node : found->second;
}

void Compilation::report(Site at, std::string_view message) {
  report_at(at,
            at.keyword.empty() ? std::string(message) : quote(clip(at.keyword)) + " " + std::string(message));
}

void Compilation::report_at(Site at, std::string message) {
  std::vector<std::string_view> steps;
  for (NodeId node = at.node; node != no_node; node = graph.nodes[node].parent) {
    steps.push_back(graph.nodes[node].step);
  }
  std::string pointer;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) pointer += *step;
  if (!at.keyword.empty()) append_pointer_token(pointer, at.keyword);
  const Source& source =
      at.node == no_node ? registry.entry() : *origins[graph.nodes[at.node].resource].source;
  report(source, {std::string(at.keyword), std::move(pointer), source.name, std::move(message), {}});
}

void Compilation::report(const Source& source, Problem problem) {
  problems_.push_back(std::move(problem));
  problem_sources_.push_back(&source);
  if (problems_.size() >= options.limits.errors) fail();
}

void Compilation::fail() {
  std::map<const Source*, std::vector<Problem*>> unplaced;
  for (std::size_t i = 0; i < problems_.size(); ++i) {
    const bool has_text = !problem_sources_[i]->text.empty();
    if (has_text && problems_[i].position.line == 0) unplaced[problem_sources_[i]].push_back(&problems_[i]);
  }
  for (const auto& [source, problems] : unplaced) {
    std::vector<std::string> pointers;
    pointers.reserve(problems.size());
    for (const Problem* problem : problems) pointers.push_back(problem->pointer);
    const std::vector<Place> places = locate(source->text, pointers);
    for (std::size_t i = 0; i < problems.size(); ++i) problems[i]->position = places[i].name;
  }
  throw UnusableSchema(std::move(problems_));
}

void refuse(const LimitReached& limit, const Options& options) {
  throw UnusableSchema({Problem{"", "", options.name, limit.what(), {}}});
}

Graph build_graph(std::string_view text, const Options& options, Budget& budget) {
  try {
    Compilation compilation(text, options, budget);
    compilation.run(false);
    if (options.direction) apply_direction(compilation, *options.direction);
    return std::move(compilation.graph);
  } catch (const LimitReached& limit) {
    refuse(limit, options);
  }
}

}  // namespace assay::schema
