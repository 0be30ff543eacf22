#include "schema/compilation.h"

#include <fmt/format.h>

#include <algorithm>

#include "openapi/openapi.h"
#include "schema/keywords.h"

namespace assay {
namespace {

std::string summarize(const std::vector<Problem>& problems) {
  std::string text = "unusable schema";
  if (problems.empty()) return text;
  const Problem& first = problems.front();
  if (!first.document.empty()) text += " " + schema::excerpt_uri(first.document);
  if (!first.pointer.empty()) text += " at " + schema::excerpt_uri(first.pointer);
  text += ": " + first.message;
  return problems.size() == 1 ? text : fmt::format("{} (and {} more)", text, problems.size() - 1);
}

}  // namespace

UnusableSchema::UnusableSchema(std::vector<Problem> problems)
    : std::runtime_error(summarize(problems)), problems_(std::move(problems)) {}

namespace schema {

Compilation::Compilation(std::string_view text, const Options& options, Budget& budget,
                         bool with_meta_schemas)
    : options(options),
      budget(budget),
      storage(std::make_shared<Storage>(std::clamp<std::size_t>(3 * text.size(), 512, 1 << 16))),
      registry(text, options, budget, storage->documents) {
  regex::chosen_backend(options);  // an unknown name is an error even if the schema has no pattern
  constexpr std::size_t usual_size = 16;
  graph.nodes.reserve(usual_size);
  keywords.reserve(usual_size);
  notes.reserve(usual_size);
  edges.reserve(usual_size);

  try {
    read_document(*this, registry.entry(), registry.default_grammar());
    if (!registry.entry().problem) link(*this, with_meta_schemas);
  } catch (const LimitReached& limit) {
    report(site, problem_of(limit));
  }
  if (!problems_.empty()) fail();
  graph.meta_schema = origin_of(graph.entry).grammar.meta_schema;
  graph.text_bytes = registry.text_bytes();
  graph.storage = storage;
}

NodeId Compilation::add_node(Value value, NodeId parent, std::string_view step) {
  const std::size_t limit = std::min<std::size_t>(options.limits.subschemas, no_node);
  if (graph.nodes.size() >= limit)
    throw LimitReached(fmt::format("the schema has more than {} subschemas", limit), "subschemas");
  const ResourceId resource = parent == no_node ? 0 : graph.nodes[parent].resource;
  graph.nodes.push_back({{}, {}, resource, parent, arena.copy_text(step), value});
  return static_cast<NodeId>(graph.nodes.size() - 1);
}

NodeId Compilation::node_of(Value value) {
  // Indexed on demand, so that a schema without references never pays for it.
  if (indexed_ == 0) nodes_by_address_.reserve(graph.nodes.size());
  for (; indexed_ < graph.nodes.size(); ++indexed_)
    nodes_by_address_.try_emplace(graph.nodes[indexed_].value.address(), indexed_);
  const auto found = nodes_by_address_.find(value.address());
  return found == nodes_by_address_.end() ? no_node : found->second;
}

void Compilation::report(Site at, Problem problem) {
  problem.keyword = at.keyword;
  problem.pointer = pointer_to(graph, at.node);
  if (!at.keyword.empty()) append_pointer_token(problem.pointer, at.keyword);
  if (!at.keyword.empty() && problem.limit.empty()) problem.message.insert(0, excerpt(at.keyword) + " ");
  report(at.node == no_node ? registry.entry() : *origin_of(at.node).source, std::move(problem));
}

void Compilation::report(const Source& source, Problem problem) {
  if (!source.text.empty() && problem.position.line == 0) unplaced_[&source].push_back(problems_.size());
  problem.document = source.name;
  problems_.push_back(std::move(problem));
  if (problems_.size() >= options.limits.errors) fail();
}

void Compilation::fail() {
  for (const auto& [source, indexes] : unplaced_) {
    std::vector<std::string> pointers;
    for (const std::size_t index : indexes) pointers.push_back(problems_[index].pointer);
    const std::vector<Place> places = locate(source->text, pointers);
    for (std::size_t i = 0; i < indexes.size(); ++i) problems_[indexes[i]].position = places[i].name;
  }
  throw UnusableSchema(std::move(problems_));
}

void refuse(const LimitReached& limit, const Options& options) {
  Problem problem = problem_of(limit);
  problem.document = options.name;
  throw UnusableSchema({problem});
}

std::string pointer_to(const Graph& graph, NodeId node, NodeId from) {
  std::vector<std::string_view> steps;
  for (; node != from && node != no_node; node = graph.nodes[node].parent)
    steps.push_back(graph.nodes[node].step);
  std::string pointer;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) pointer += *step;
  return pointer;
}

Graph build_graph(std::string_view text, const Options& options, Budget& budget) {
  try {
    Compilation compilation(text, options, budget, false);
    if (options.direction)
      openapi::apply_direction(compilation.graph, *options.direction, compilation.arena, budget);
    return std::move(compilation.graph);
  } catch (const LimitReached& limit) {
    refuse(limit, options);
  }
}

}  // namespace schema
}  // namespace assay
