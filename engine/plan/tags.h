// Finds the member by whose value an object's unions and conditions are best decided.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "plan/conjunction.h"
#include "plan/facts.h"
#include "plan/value_set.h"

namespace assay::plan {

// Every object falls under exactly one of a tag's facts.
struct Tag {
  static constexpr std::size_t absent = 0;
  static constexpr std::size_t unlisted = 1;

  const ValueSet* values = nullptr;
  std::vector<const Keyword*> keywords;  // each `const` and `enum` that the member meets
  std::vector<Fact> facts;               // `absent`, `unlisted`, then those of the listed values
  std::vector<std::size_t> fact_of;      // by number in `values`
};

class TagFinder {
 public:
  TagFinder(Summaries& summaries, Judge& judge, Fuel& fuel, Arena& arena, json::Comparer& comparer)
      : summaries_(summaries),
        judge_(judge),
        fuel_(fuel),
        arena_(arena),
        comparer_(comparer),
        visited_(summaries.node_count()) {}

  // The name that the most clauses and branches compare with constants, or else one whose presence picks
  // between two subschemas. Those that the judge knows are left out.
  std::optional<std::string_view> choose(const Conjunction& conjunction);

  Tag describe(std::span<const NodeId> roots, std::string_view name);

 private:
  template <class Visit>
  void each_keyword_in_place(std::span<const NodeId> roots, bool with_consequences, Visit visit);
  struct Outline {
    std::vector<std::string_view> required;
    std::size_t declared = 0;
  };
  Outline outline(NodeId node);
  std::optional<std::string_view> choose_by_presence(const Clause& clause, bool marks_needed);
  std::vector<const Keyword*> find_constants(std::span<const NodeId> roots, std::string_view name);

  Summaries& summaries_;
  Judge& judge_;
  Fuel& fuel_;
  Arena& arena_;
  json::Comparer& comparer_;
  NodeMemo<bool> visited_;
  Ids to_visit_;
};

}  // namespace assay::plan
