#include "authoring/lint/verdicts.h"

#include <algorithm>
#include <set>

#include "json/equality.h"

namespace assay::linting {
namespace {

constexpr std::size_t narrow_union = 16;

// Many branches may share one large definition, so only so much of each is read for the index. A branch whose
// tag lies further on is tried for every value.
constexpr std::size_t most_parts = 8;
constexpr std::size_t most_properties = 32;
constexpr std::size_t most_values = 64;

std::span<const Edge> first_edges(const Keyword& keyword, std::size_t most) {
  return keyword.edges.first(std::min(keyword.edges.size(), most));
}

const Keyword* find_short_list(const schema::Node& node) {
  const auto found = std::ranges::find_if(node.keywords, [](const Keyword& keyword) {
    return keyword.op == Op::constant ||
           (keyword.op == Op::enumeration && keyword.value.size() <= most_values);
  });
  return found == node.keywords.end() ? nullptr : &*found;
}

std::set<std::uint64_t> hashes_of(const Keyword& list, Budget& budget) {
  std::set<std::uint64_t> hashes;
  schema::each_constant(list, [&](Value value) {
    budget.spend(16);
    hashes.insert(json::Comparer::hash(value, budget));
  });
  return hashes;
}

}  // namespace

Verdicts::Verdicts(Linter& linter, walk::Walk& walk)
    : Observer(walk, walk::Extent::first_failure), linter_(linter) {
  watched = bit(Op::any_of) | bit(Op::one_of) | bit(Op::dynamic_ref);
}

bool Verdicts::rejects(NodeId node, Value value) {
  node_ = node;
  met_dynamic_ref_ = false;
  const auto [number, is_new] = value_numbers_.try_emplace(value.to_json(), value_numbers_.size());
  linter_.budget.spend(20 + number->first.size());
  repeated_value_ = is_new ? std::nullopt : std::optional(number->second);
  try {
    if (walk_.run(value, this)) return false;
  } catch (const LimitReached& limit) {
    if (!limit.limit.empty()) throw;
    return false;  // a reference cycle, which has a rule of its own
  }
  // Within an embedded resource, a dynamic reference depends on the resources around it.
  return !met_dynamic_ref_ || linter_.at(node).resource == 0;
}

bool Verdicts::subschema(walk::Frame& frame) {
  if (frame.parent == nullptr) frame.node = node_;
  const bool is_definition = frame.parent != nullptr && frame.parent->keyword->op == Op::ref;
  if (!repeated_value_ || !is_definition || frame.instance.depth > 0 || frame.tracked)
    return walk_.evaluate(frame, this);

  linter_.budget.spend(40);
  const std::pair key(frame.node, *repeated_value_);
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  const bool valid = walk_.evaluate(frame, this);
  // This keeps its memory in proportion to the schema.
  if (known_.size() > 4 * linter_.graph.nodes.size()) known_.clear();
  if (!met_dynamic_ref_) known_[key] = valid;
  return valid;
}

bool Verdicts::keyword(walk::Frame& frame) {
  const Op op = frame.keyword->op;
  met_dynamic_ref_ = met_dynamic_ref_ || op == Op::dynamic_ref;
  const std::optional<std::vector<NodeId>> open = find_open_branches(frame);
  if (!open) return walk_.evaluate_keyword(frame);
  std::size_t matches = 0;
  for (const NodeId branch : *open) {
    if (walk_.apply_in_place(frame, branch, walk::Role::trial)) ++matches;
    if (op == Op::one_of ? matches > 1 : matches > 0 && !frame.tracked) break;
  }
  return op == Op::one_of ? matches == 1 : matches > 0;
}

// The branches that the value may pass. Nothing if all must be tried.
std::optional<std::vector<NodeId>> Verdicts::find_open_branches(const walk::Frame& frame) {
  if (frame.keyword->edges.size() <= narrow_union) return std::nullopt;
  if (!indexes_.contains(frame.keyword)) indexes_.emplace(frame.keyword, make_index(*frame.keyword));
  const Index& index = indexes_.at(frame.keyword);
  if (index.listing.empty()) return std::nullopt;
  Value value = frame.instance.value;
  if (index.tag) {
    if (value.type() != Type::object) return std::nullopt;
    const Member* member = walk_.members_of(frame.instance).find(*index.tag, linter_.budget);
    if (member == nullptr) return std::nullopt;
    value = member->value;
  }
  std::vector<NodeId> open;
  const auto [first, last] = index.listing.equal_range(json::Comparer::hash(value, linter_.budget));
  for (auto entry = first; entry != last; ++entry) open.push_back(entry->second);
  std::ranges::sort(open);
  linter_.budget.spend(16 + 4 * open.size() + index.unlisted.size() / 16);
  open.insert(open.end(), index.unlisted.begin(), index.unlisted.end());
  return open;
}

// The tag is the one that has the most values.
Verdicts::Index Verdicts::make_index(const Keyword& wide_union) {
  std::map<Tag, std::set<std::uint64_t>> values;
  std::set<const Keyword*> seen;
  for (const Edge& branch : wide_union.edges) {
    for (const auto& [tag, list] : lists_of(branch.node)) {
      if (seen.insert(list).second) values[tag].merge(hashes_of(*list, linter_.budget));
    }
  }
  Index index;
  if (values.empty()) return index;
  index.tag =
      std::ranges::max_element(values, {}, [](const auto& entry) { return entry.second.size(); })->first;
  for (const Edge& branch : wide_union.edges) {
    const std::map<Tag, const Keyword*> lists = lists_of(branch.node);
    const auto list = lists.find(index.tag);
    if (list == lists.end()) {
      index.unlisted.push_back(branch.node);
      continue;
    }
    for (const std::uint64_t hash : hashes_of(*list->second, linter_.budget))
      index.listing.emplace(hash, branch.node);
  }
  return index;
}

// The `const` or `enum` that a branch has for each tag.
std::map<Verdicts::Tag, const Keyword*> Verdicts::lists_of(NodeId branch) {
  const auto target = [&](NodeId node) {
    linter_.budget.spend(8);
    return &linter_.at(linter_.analysis.summary(node).target);
  };
  std::map<Tag, const Keyword*> lists;
  std::vector<const schema::Node*> parts = {target(branch)};
  for (std::size_t i = 0; i < parts.size() && i < most_parts; ++i) {
    if (const Keyword* list = find_short_list(*parts[i])) lists.emplace(std::nullopt, list);
    for (const Keyword& keyword : parts[i]->keywords) {
      if (is_conjunction(keyword.op)) {
        for (const Edge& edge : first_edges(keyword, most_parts)) parts.push_back(target(edge.node));
      } else if (keyword.op == Op::properties) {
        for (const Edge& edge : first_edges(keyword, most_properties)) {
          if (const Keyword* list = find_short_list(*target(edge.node))) lists.emplace(edge.name, list);
        }
      }
    }
  }
  return lists;
}

}  // namespace assay::linting
