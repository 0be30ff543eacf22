// Finds the tag of an object: the member whose value, or presence, best decides its unions and conditions.
//
//   "oneOf": [{"properties": {"op": {"enum": ["+", "-"]}}}, {"properties": {"op": {"const": "not"}}}]
//
//   The tag is "op". Its facts are: absent, some unlisted value, "+" or "-", and "not".
//
// The builder fuses the subschemas again under each fact, and a Dispatch picks among the rules that result.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "plan/fuse.h"

namespace assay::plan {

// The name that the most clauses and branches compare with constants, or else one whose presence picks
// between two subschemas. Those that the judge has a fact about are left out.
std::optional<std::string_view> choose_tag(Judge& judge, const Conjunction& conjunction);

// Every object falls under exactly one of a tag's facts.
struct Tag {
  static constexpr std::size_t absent = 0;
  static constexpr std::size_t unlisted = 1;

  const ValueSet* values = nullptr;
  std::vector<const Keyword*> keywords;  // each `const` and `enum` that the member meets
  std::vector<Fact> facts;               // `absent`, `unlisted`, then those of the listed values
  std::vector<std::size_t> fact_of;      // by number in `values`
};

Tag describe_tag(Judge& judge, std::span<const NodeId> roots, std::string_view name, Arena& arena);

}  // namespace assay::plan
