// The rule for arrays: each index gets one Child for all the subschemas that apply to it.
#include <algorithm>

#include "plan/builder.h"

namespace assay::plan {
namespace {

// A subschema for every item from an index on.
struct Tail {
  std::size_t from;
  NodeId schema;
};

Shape array_shape(const ArrayRule& rule) {
  if (!rule.contains.empty() || rule.marking != Marking::none || rule.marks_all) return Shape::array;
  if (rule.prefix.empty() && rule.rest.is_trivial() && rule.size.is_unbounded() && !rule.unique)
    return Shape::tests;
  if (!rule.tests.empty()) return Shape::array;
  const auto is_typed = [](const Child& child) { return child.is_typed(); };
  if (rule.rest.is_trivial()) return Shape::plain_array;
  if (is_typed(rule.rest) && std::all_of(rule.prefix.begin(), rule.prefix.end(), is_typed))
    return rule.prefix.empty() ? Shape::typed_array : Shape::typed_tuple;
  return rule.unique || !rule.prefix.empty() ? Shape::plain_array : Shape::uniform_array;
}

}  // namespace

const Rule* Builder::make_array_rule(const Recipe& recipe) {
  ArrayRule rule;
  fill_container_rule(rule, recipe);
  const auto longest_prefix = [&](const Ids& members) {
    std::size_t length = 0;
    each_keyword(members, [&](const Keyword& keyword) {
      if (keyword.op == Op::prefix_items) length = std::max(length, keyword.edges.size());
    });
    return length;
  };

  std::vector<std::span<const Edge>> prefixes;
  std::vector<Tail> tails;
  std::vector<ArrayRule::Contains> contains;
  for (const NodeId member : recipe.members) {
    for (const Keyword& keyword : summaries_.keywords(member)) {
      if (keyword.op == Op::unique_items) rule.unique = true;
      if (keyword.op == Op::prefix_items) prefixes.push_back(keyword.edges);
      if (keyword.op == Op::items) tails.push_back({keyword.count, keyword.edges[0].node});
      if (keyword.op != Op::contains) continue;
      contains.push_back({child_for(keyword.edges[0].node), {keyword.count, keyword.max_count}});
      contains.back().child.marks = keyword.marks_items && recipe.is_marking(member);
    }
  }
  // What a fixed reader finds evaluated is the longest prefix in its scope.
  for (const Reader& reader : recipe.fixed_readers)
    tails.push_back({longest_prefix(reader.scope), reader.schema});

  Ids schemas;
  const auto child_at = [&](std::size_t index) {
    fuel_.make(1 + (prefixes.size() + tails.size()) / 4);
    schemas.clear();
    for (const auto prefix : prefixes) {
      if (index < prefix.size()) schemas.push_back(prefix[index].node);
    }
    for (const Tail& tail : tails) {
      if (index >= tail.from) schemas.push_back(tail.schema);
    }
    return child_for(schemas);
  };
  const auto prefix = arena_.array<LinkedChild>(longest_prefix(recipe.members));
  const std::size_t marked = longest_prefix(recipe.marking_members);
  for (std::size_t i = 0; i < prefix.size(); ++i) {
    prefix[i] = child_at(i);
    prefix[i].marks = i < marked;
    unlinked_.push_back(&prefix[i]);
  }
  rule.prefix = prefix;
  rule.rest = child_at(prefix.size());
  rule.contains = arena_.copy(contains);
  rule.tests = make_tests(recipe);

  rule.shape = array_shape(rule);
  ArrayRule* kept = arena_.keep(rule);
  unlinked_.push_back(&kept->rest);
  return kept;
}

}  // namespace assay::plan
