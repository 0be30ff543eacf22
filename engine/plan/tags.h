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

// These two leave out the names that the judge has a fact about.

// The few names that the most clauses and branches compare with constants, the most often compared first.
std::vector<std::string_view> tags_by_constants(Judge& judge, std::span<const Clause> clauses);
// A name whose presence picks between two subschemas.
std::optional<std::string_view> tag_by_presence(Judge& judge, const Conjunction& conjunction);

// Every object falls under exactly one of a tag's facts.
struct Tag {
  static constexpr std::size_t absent = 0;
  static constexpr std::size_t unlisted = 1;

  std::string_view name;
  const ValueSet* values = nullptr;
  std::vector<Fact> facts = {};           // `absent`, `unlisted`, then those of the listed values
  std::vector<std::size_t> fact_of = {};  // by number in `values`
};

// The facts hold for the roots, and for all that they apply in place.
Tag describe_tag(Judge& judge, std::span<const NodeId> roots, std::string_view name, Arena& arena);

}  // namespace assay::plan
