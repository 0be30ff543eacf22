#include "cli/outputs/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "assay/json.h"
#include "cli/outputs/printer.h"
#include "json/equality.h"
#include "kit/display.h"
#include "schema/compilation.h"
#include "schema/keywords.h"

namespace assay::cli {
namespace {

using authoring::Goal;

// Where a goal is written, from its subschema on.
std::string pointer_within(const schema::Graph& graph, const Goal& goal) {
  const schema::Keyword& keyword = *goal.keyword;
  if (keyword.op == schema::Op::never) return {};
  if (goal.kind == Goal::Kind::taken && keyword.op != schema::Op::condition) {
    const std::string_view step = graph.nodes[keyword.edges[goal.edge].node].step;
    if (!step.empty()) return std::string(step);
  }
  std::string pointer;
  append_pointer_token(pointer, keyword.name);
  if (goal.kind != Goal::Kind::fails) return pointer;
  if (keyword.op == schema::Op::dependent_required)
    append_pointer_token(pointer, keyword.edges[goal.edge].name);
  // Under a direction, the edges may be fewer than the names that were written.
  const bool is_as_written =
      keyword.value.type() == Type::array && keyword.value.size() == keyword.edges.size();
  if (keyword.op == schema::Op::required && is_as_written) pointer += fmt::format("/{}", goal.edge);
  return pointer;
}

std::string describe_gap(const Goal& goal) {
  const schema::Keyword& keyword = *goal.keyword;
  if (goal.kind == Goal::Kind::passes) return "never passed";
  if (goal.kind == Goal::Kind::taken) {
    if (keyword.op != schema::Op::condition) return "never taken";
    return goal.edge == 1 ? "never true" : "never false";
  }
  if (keyword.op == schema::Op::required)
    return "never failed for want of " + schema::excerpt(keyword.edges[goal.edge].name);
  if (keyword.op == schema::Op::dependent_required)
    return "never failed for want of " + schema::excerpt(keyword.edges[goal.edge].second_name);
  return "never failed";
}

// The outermost of the subschemas around this one that no value got to; `no_node` if one got to this.
schema::NodeId outermost_unreached(const schema::Graph& graph, const authoring::Coverage& coverage,
                                   schema::NodeId node) {
  schema::NodeId outermost = schema::no_node;
  while (node != schema::no_node && coverage.is_within_reach(node) && coverage.reached(node) == 0) {
    outermost = node;
    node = graph.nodes[node].parent;
  }
  return outermost;
}

// Rounded down, so that only the whole is 100.
double percent_of(std::size_t met, std::size_t all) {
  return all == 0 ? 100 : std::floor(1000.0 * static_cast<double>(met) / static_cast<double>(all)) / 10;
}

}  // namespace

Meter::Meter(const Schema& schema)
    : schema_(schema),
      compiled_(compiled_of(schema_)),
      budget_(compiled_.limits, compiled_.graph.text_bytes) {
  try {
    budget_.run(0, [this] { return &coverage_.emplace(compiled_.graph, budget_); });
  } catch (const LimitReached& limit) {
    schema::refuse(limit, {});
  }
}

void Meter::record(std::string_view document, std::size_t written_bytes) {
  json::Document parsed(document, compiled_.limits.document_depth);
  // Of the two readings of such a document, the usual one counts.
  if (json::repeats_a_name(parsed.root()))
    parsed = json::Document(json::write(parsed.root(), json::Keep::last), compiled_.limits.document_depth);
  budget_.set_written_bytes(written_bytes);
  budget_.run(document.size(), [&] { return coverage_->record(parsed.root()); });
}

void CoverageMap::add(Meter& meter, const OpenSchema& file, const std::string& pointer) {
  const schema::Graph& graph = meter.compiled_.graph;
  const auto add_goal = [&](const Goal& goal) {
    const std::string& name = graph.resources[graph.nodes[goal.node].resource].document;
    const bool is_own = name == graph.resources[0].document;
    const Document* document = is_own ? &file.document() : file.find_document(name);
    if (document == nullptr) return;
    const auto pointer_to_node = [&](schema::NodeId node) {
      std::string whole = (is_own ? pointer : "") + pointer_to(graph, node);
      meter.budget_.spend(whole.size());  // long names above many keywords would otherwise fill the memory
      return whole;
    };
    File& known = files_[document->file];
    if (known.document == nullptr) known.document = document;
    const auto [entry, is_new] = known.tallies.try_emplace(
        {pointer_to_node(goal.node) + pointer_within(graph, goal), goal.kind, goal.edge});
    Tally& tally = entry->second;
    tally.hits += goal.hits;
    if (tally.hits == 0) tally.gap = describe_gap(goal);

    const schema::NodeId unreached = outermost_unreached(graph, *meter.coverage_, goal.node);
    if (unreached == schema::no_node) {
      tally.unreached.reset();
    } else if (is_new || tally.unreached) {
      // Of two pointers above one goal, the greater is the inner one.
      tally.unreached = std::max(tally.unreached.value_or(""), pointer_to_node(unreached));
    }
  };
  meter.budget_.set_written_bytes(SIZE_MAX);
  try {
    meter.budget_.run(0, [&] {
      for (const Goal& goal : meter.coverage_->goals()) add_goal(goal);
      return true;
    });
  } catch (const LimitReached& limit) {
    schema::refuse(limit, file.options());
  }
}

CoverageMap::Count CoverageMap::count(std::optional<Goal::Kind> kind) const {
  Count count;
  for (const auto& [name, file] : files_) {
    for (const auto& [key, tally] : file.tallies) {
      if (kind && std::get<Goal::Kind>(key) != kind) continue;
      ++count.all;
      if (tally.hits > 0) ++count.met;
    }
  }
  return count;
}

double CoverageMap::percent() const {
  const Count total = count();
  return percent_of(total.met, total.all);
}

std::string CoverageMap::summary() const {
  if (files_.empty()) return "coverage: there is nothing to cover";
  const auto share = [this](Goal::Kind kind) {
    const Count some = count(kind);
    return fmt::format("{} of {}", some.met, some.all);
  };
  return fmt::format("coverage {:.1f}%: {} passes, {} failures, {} branches", percent(),
                     share(Goal::Kind::passes), share(Goal::Kind::fails), share(Goal::Kind::taken));
}

std::vector<Finding> CoverageMap::gaps() const {
  std::vector<Finding> findings;
  for (const auto& [name, file] : files_) {
    std::map<std::string_view, std::string> messages;  // by pointer
    for (const auto& [key, tally] : file.tallies) {
      if (tally.hits > 0) continue;
      if (tally.unreached) {
        messages[*tally.unreached] = "never reached";
        continue;
      }
      std::string& message = messages[std::get<std::string>(key)];
      message.append(message.empty() ? "" : ", and ").append(tally.gap);
    }
    std::vector<std::string> pointers;
    pointers.reserve(messages.size());
    for (const auto& message : messages) pointers.emplace_back(message.first);
    const std::vector<Place> places = file.document->locate(pointers);

    const auto first = static_cast<std::ptrdiff_t>(findings.size());
    for (std::size_t i = 0; i < pointers.size(); ++i) {
      Finding& finding = findings.emplace_back(Finding{file.document->location(places[i].name), {}});
      finding.error.message = messages[pointers[i]];
      finding.error.instanceLocation = pointers[i];
    }
    std::ranges::stable_sort(findings.begin() + first, findings.end(), {},
                             [](const Finding& finding) { return finding.location.position.offset; });
  }
  return findings;
}

std::string CoverageMap::to_json() const {
  json::Writer out;
  out.open('{').name("coverage").open('{').name("percent").literal(fmt::format("{:.1f}", percent()));
  for (const auto& [name, kind] : {std::pair{"passes", Goal::Kind::passes},
                                   {"failures", Goal::Kind::fails},
                                   {"branches", Goal::Kind::taken}}) {
    const Count some = count(kind);
    out.name(name).open('{').name("met").number(some.met).name("all").number(some.all).close('}');
  }
  out.name("gaps").open('[');
  for (const Finding& gap : gaps()) {
    std::string file;
    append_json_string(file, gap.location.file);
    out.open('{').name("file").literal(file);
    out.member("pointer", gap.error.instanceLocation).member("message", gap.error.message);
    out.name("line").number(gap.location.position.line);
    out.name("column").number(gap.location.position.column).close('}');
  }
  return out.close(']').close('}').close('}').take() + "\n";
}

// The format of geninfo(1). Each goal is a branch, so that branch coverage is the figure of `summary`. A line
// counts as run as often as its most used goal was met.
std::string CoverageMap::to_lcov() const {
  std::string text;
  for (const auto& [name, file] : files_) {
    std::vector<std::string> pointers;
    pointers.reserve(file.tallies.size());
    for (const auto& entry : file.tallies) pointers.push_back(std::get<std::string>(entry.first));
    const std::vector<Place> places = file.document->locate(pointers);
    std::map<std::size_t, std::vector<const Tally*>> lines;
    auto place = places.begin();
    for (const auto& entry : file.tallies)
      lines[std::max<std::size_t>((place++)->name.line, 1)].push_back(&entry.second);

    std::string line_records;
    std::size_t lines_hit = 0;
    std::size_t branches_hit = 0;
    text += fmt::format("TN:\nSF:{}\n", printable(repository_path(name)));
    for (const auto& [line, tallies] : lines) {
      const std::uint64_t runs = std::ranges::max(tallies, {}, &Tally::hits)->hits;
      if (runs > 0) ++lines_hit;
      line_records += fmt::format("DA:{},{}\n", line, runs);
      for (std::size_t branch = 0; branch < tallies.size(); ++branch) {
        const std::uint64_t hits = tallies[branch]->hits;
        if (hits > 0) ++branches_hit;
        text += fmt::format("BRDA:{},0,{},{}\n", line, branch, runs > 0 ? std::to_string(hits) : "-");
      }
    }
    text += fmt::format("BRF:{}\nBRH:{}\n{}LF:{}\nLH:{}\nend_of_record\n", file.tallies.size(), branches_hit,
                        line_records, lines.size(), lines_hit);
  }
  return text;
}

}  // namespace assay::cli
