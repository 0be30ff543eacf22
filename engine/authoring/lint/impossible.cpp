// Rules for what can never pass. They look through `$ref` and `allOf`, since that is where two constraints
// meet unseen, and speak at the subschema in which they first meet.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "assay/json.h"
#include "authoring/lint/linter.h"
#include "json/number.h"
#include "json/tape.h"
#include "schema/keywords.h"

namespace assay::linting {
namespace {

using schema::excerpt;

// Bounds

struct Measure {
  Op least, most;
  std::string_view subject;
};
constexpr std::array<Measure, 4> measures = {{{Op::minimum, Op::maximum, "number"},
                                              {Op::min_length, Op::max_length, "string"},
                                              {Op::min_items, Op::max_items, "array"},
                                              {Op::min_properties, Op::max_properties, "object"}}};

bool is_exclusive(const Keyword& bound) {
  return bound.op == Op::exclusive_minimum || bound.op == Op::exclusive_maximum;
}

Op inclusive(Op op) {
  if (op == Op::exclusive_minimum) return Op::minimum;
  return op == Op::exclusive_maximum ? Op::maximum : op;
}

// The tightest bounds on one measure.
struct Range {
  const Keyword* least = nullptr;
  const Keyword* most = nullptr;
  bool is_crossed_below = false;  // in a subschema that this one requires, which has been told
};
using Ranges = std::array<Range, measures.size()>;

class Bounds {
 public:
  explicit Bounds(Linter& linter) : linter_(linter) {}

  void check(NodeId node) {
    const Ranges ranges = ranges_of(node);
    for (std::size_t i = 0; i < measures.size(); ++i) {
      const Range& range = ranges[i];
      if (range.is_crossed_below || !is_crossed(range)) continue;
      linter_.report(Rule::crossed_bounds, {node, blame(node, range)},
                     fmt::format("no {} can meet both {} and {}", measures[i].subject, describe(*range.least),
                                 describe(*range.most)));
    }
    const Keyword* contains = linter_.analysis.find_keyword(node, Op::contains);
    if (contains != nullptr && contains->count > contains->max_count) {
      linter_.report(Rule::crossed_bounds, {node, "maxContains"},
                     fmt::format("no array can have at least {} and at most {} matching items",
                                 contains->count, contains->max_count));
    }
    const Keyword* required = linter_.analysis.find_keyword(node, Op::required);
    const Keyword* most = linter_.analysis.find_keyword(node, Op::max_properties);
    if (required != nullptr && most != nullptr && required->edges.size() > most->count) {
      linter_.report(Rule::crossed_bounds, {node, most->name},
                     fmt::format("no object can have {} required properties and meet {}",
                                 required->edges.size(), describe(*most)));
    }
  }

 private:
  std::strong_ordering compare(const Keyword& a, const Keyword& b) const {
    return json::compare(json::number_of(a.value), json::number_of(b.value), &linter_.budget);
  }

  bool is_crossed(const Range& range) const {
    if (range.least == nullptr || range.most == nullptr) return false;
    const std::strong_ordering order = compare(*range.least, *range.most);
    return std::is_gt(order) ||
           (std::is_eq(order) && (is_exclusive(*range.least) || is_exclusive(*range.most)));
  }

  // `tighter` is how a tighter bound compares with a looser one.
  void tighten(const Keyword*& bound, const Keyword* other, std::strong_ordering tighter) const {
    if (other == nullptr) return;
    const std::strong_ordering order = bound == nullptr ? tighter : compare(*other, *bound);
    if (order == tighter || (std::is_eq(order) && is_exclusive(*other))) bound = other;
  }

  void narrow(Range& range, const Range& other) const {
    tighten(range.least, other.least, std::strong_ordering::greater);
    tighten(range.most, other.most, std::strong_ordering::less);
    range.is_crossed_below = range.is_crossed_below || is_crossed(other);
  }

  Ranges ranges_of(NodeId node) {
    linter_.budget.spend(4);
    if (const Ranges* known = known_.find(node)) return *known;
    known_.set(node);  // which is what a cycle finds
    Ranges ranges;
    for (const Keyword& keyword : linter_.at(node).keywords) {
      for (std::size_t i = 0; i < measures.size(); ++i) {
        if (inclusive(keyword.op) == measures[i].least) narrow(ranges[i], {.least = &keyword});
        if (inclusive(keyword.op) == measures[i].most) narrow(ranges[i], {.most = &keyword});
      }
      if (!is_conjunction(keyword.op)) continue;
      for (const Edge& edge : keyword.edges) {
        const Ranges inner = ranges_of(edge.node);
        for (std::size_t i = 0; i < measures.size(); ++i) narrow(ranges[i], inner[i]);
      }
    }
    known_.set(node, ranges);
    return ranges;
  }

  // One of the two bounds, or else the keyword that brings them together.
  std::string_view blame(NodeId node, const Range& range) const {
    std::string_view name;
    for (const Keyword& keyword : linter_.at(node).keywords) {
      if (&keyword == range.least || &keyword == range.most) return keyword.name;
      if (is_conjunction(keyword.op)) name = keyword.name;
    }
    return name;
  }

  static std::string describe(const Keyword& bound) {
    const bool is_made_exclusive = is_exclusive(bound) && !bound.name.starts_with("exclusive");
    return fmt::format("{}: {}{}", excerpt(bound.name), excerpt(bound.value),
                       is_made_exclusive ? " (exclusive)" : "");
  }

  Linter& linter_;
  schema::NodeMemo<Ranges> known_;
};

// Branches

// Numbers subschemas so that those with one number check the same. Annotations and the order of members make
// no difference.
class Shapes {
 public:
  explicit Shapes(Linter& linter) : linter_(linter) {}

  std::size_t of(NodeId node) {
    linter_.budget.spend(8);
    node = linter_.analysis.summary(node).target;
    if (const std::size_t* known = known_.find(node)) return *known;
    known_.set(node, unique(node));  // which is what a cycle finds
    std::vector<std::string> parts;
    for (const Keyword& keyword : linter_.at(node).keywords) parts.push_back(describe(node, keyword));
    const std::size_t shape = number(join_sorted(std::move(parts)));
    known_.set(node, shape);
    return shape;
  }

 private:
  // What references lead to is like itself alone, so recursive branches compare as their text does.
  std::size_t of_inner(NodeId node) {
    if (node == no_node) return number("none");
    node = linter_.analysis.summary(node).target;
    return linter_.is_target(linter_.at(node).value) ? unique(node) : of(node);
  }

  std::size_t unique(NodeId node) { return number(fmt::format("@{}", node)); }

  std::string describe(NodeId node, const Keyword& keyword) {
    std::string text = fmt::format("{} {} {} {} {} {}:", static_cast<int>(keyword.op), keyword.kinds,
                                   static_cast<int>(keyword.integers), keyword.marks_items, keyword.count,
                                   keyword.max_count);
    if (keyword.op == Op::type || keyword.op == Op::never) return text;
    if (keyword.op == Op::dynamic_ref) return text + std::to_string(node);
    std::vector<std::string> parts;
    if (schema::is_constant(keyword.op)) {
      schema::each_constant(keyword, [&](Value value) { parts.push_back(value.to_json()); });
    } else if (keyword.edges.empty() || keyword.op == Op::pattern) {
      parts.push_back(std::string(keyword.name) + keyword.value.to_json());
    } else {
      const bool is_ordered = keyword.op == Op::prefix_items || keyword.op == Op::condition;
      for (const Edge& edge : keyword.edges) {
        parts.push_back(fmt::format("{} {} {} {}", is_ordered ? parts.size() : 0, of_inner(edge.node),
                                    quote(edge.name), quote(edge.second_name)));
      }
    }
    return text + join_sorted(std::move(parts));
  }

  // With their lengths, so that no two lists give one text.
  static std::string join_sorted(std::vector<std::string> parts) {
    std::ranges::sort(parts);
    std::string text;
    for (const std::string& part : parts) text.append(std::to_string(part.size())).append(":").append(part);
    return text;
  }

  std::size_t number(std::string text) {
    linter_.budget.spend(text.size());
    return numbers_.try_emplace(std::move(text), numbers_.size()).first->second;
  }

  Linter& linter_;
  schema::NodeMemo<std::size_t> known_;
  std::unordered_map<std::string, std::size_t> numbers_;
};

// Cycles

// A search along the edges that a value cannot avoid. One that comes back to where it started is a cycle.
class Cycles {
 public:
  enum class Through : bool {
    applicators,  // any that stays on the value: validation then never ends
    children,     // those that a value must have: no document is then deep enough
  };

  Cycles(Linter& linter, Through through)
      : linter_(linter), through_(through), visits_(linter.graph.nodes.size()) {}

  void check(NodeId node) {
    if (visits_[node].state == State::not_yet) visit(node);
  }

 private:
  enum class State : std::uint8_t { not_yet, on_path, done };
  struct Visit {
    State state = State::not_yet;
    std::size_t children = 0;  // the steps to a child on the path before it
    std::size_t references = 0;
  };

  void visit(NodeId node) {
    linter_.budget.spend(4);
    visits_[node] = {State::on_path, children_, references_.size()};
    for (const Keyword& keyword : linter_.at(node).keywords) {
      const bool stays = through_ == Through::children ? is_conjunction(keyword.op) : is_evaluated(keyword);
      const bool may_be_blamed = keyword.op == Op::ref && linter_.wants(Rule::reference_cycle, node);
      if (may_be_blamed) references_.push_back(node);
      for (const Edge& edge : keyword.edges) {
        if (stays && edge.node != no_node) follow(edge.node);
      }
      if (may_be_blamed) references_.pop_back();
    }
    if (through_ == Through::children) {
      ++children_;
      for (const NodeId child : needed_children(node)) follow(child);
      --children_;
    }
    visits_[node].state = State::done;
  }

  static bool is_evaluated(const Keyword& keyword) {
    return schema::is_in_place(keyword.op) && keyword.op != Op::dynamic_ref;
  }

  std::vector<NodeId> needed_children(NodeId node) {
    std::vector<NodeId> children;
    const auto find = [&](Op op) { return linter_.analysis.find_keyword(node, op); };
    const json::Kinds kinds = linter_.declared_kinds(node);
    if (kinds == json::bit(json::Kind::object) && find(Op::required) && find(Op::properties)) {
      std::unordered_set<std::string_view> required;
      for (const Edge& edge : find(Op::required)->edges) required.insert(edge.name);
      for (const Edge& edge : find(Op::properties)->edges) {
        if (required.contains(edge.name)) children.push_back(edge.node);
      }
    }
    const Keyword* least = find(Op::min_items);
    const Keyword* items = find(Op::items);
    if (kinds == json::bit(json::Kind::array) && least && items && least->count > items->count)
      children.push_back(items->edges[0].node);
    return children;
  }

  void follow(NodeId node) {
    const Visit seen = visits_[node];
    if (seen.state == State::not_yet) visit(node);
    if (seen.state != State::on_path) return;
    // The other search reports a cycle that stays on one value.
    if (through_ == Through::children && seen.children == children_) return;
    // Only references lead back, so the cycle has one. The last that may be spoken of is blamed.
    if (references_.size() == seen.references) return;
    const NodeId holder = references_.back();
    const std::string_view why = through_ == Through::children
                                     ? "which every level must hold again, so no document can pass"
                                     : "for the same value, so validation may never end";
    linter_.report(Rule::reference_cycle, {holder, linter_.analysis.find_keyword(holder, Op::ref)->name},
                   fmt::format("this leads back to {}, {}", linter_.show(node), why));
  }

  Linter& linter_;
  Through through_;
  std::vector<Visit> visits_;
  std::vector<NodeId> references_;  // the nodes on the path whose `$ref` it takes, and may be blamed
  std::size_t children_ = 0;
};

class ImpossibleConstraints : public RuleGroup {
 public:
  explicit ImpossibleConstraints(Linter& linter) : linter_(linter) {}

  void check(NodeId node) override {
    if (linter_.at(node).keywords.empty()) return;
    if (linter_.wants(Rule::crossed_bounds, node)) bounds_.check(node);
    check_types(node);
    for (const Keyword& keyword : linter_.at(node).keywords) {
      if (schema::is_union(keyword.op)) check_branches(node, keyword);
    }
    endless_.check(node);
    bottomless_.check(node);
  }

 private:
  json::Kinds kinds_of(NodeId node) { return linter_.analysis.summary(node).truth.may; }

  void check_types(NodeId node) {
    if (linter_.declared_kinds(node) != 0) return;
    const Keyword* type = linter_.analysis.find_keyword(node, Op::type);
    json::Kinds so_far = type != nullptr ? type->kinds : json::all_kinds;
    for (const Keyword& keyword : linter_.at(node).keywords) {
      for (std::size_t i = 0; is_conjunction(keyword.op) && i < keyword.edges.size(); ++i) {
        const json::Kinds kinds = kinds_of(keyword.edges[i].node);
        // `false` is meant, and any other part that fails by itself has a finding of its own.
        if (kinds == 0 || so_far == 0) return;
        if ((so_far & kinds) != 0) {
          so_far &= kinds;
          continue;
        }
        return linter_.report(Rule::conflicting_types, edge_spot(node, keyword, i),
                              fmt::format("this allows only {}, but the schema around it only {}",
                                          name_kinds(kinds), name_kinds(so_far)));
      }
    }
  }

  Spot edge_spot(NodeId node, const Keyword& keyword, std::size_t edge) const {
    if (keyword.op == Op::ref) return {node, keyword.name};
    // The step knows the index as written, which in draft 3 may be another or none.
    const schema::Node& branch = linter_.at(keyword.edges[edge].node);
    const std::string_view index = branch.step.substr(std::min(branch.step.size(), keyword.name.size() + 1));
    return {node, keyword.name, std::string(index), true, branch.value};
  }

  void check_branches(NodeId node, const Keyword& keyword) {
    const json::Kinds allowed = linter_.declared_kinds(node);
    std::vector<bool> is_twin(keyword.edges.size());
    if (keyword.op == Op::one_of) is_twin = check_duplicates(node, keyword);

    // For each kind, the branches that pass all of it. Two of them are enough to know.
    std::array<std::vector<std::size_t>, json::kind_count> sure;
    for (std::size_t i = 0; keyword.op == Op::one_of && i < keyword.edges.size(); ++i) {
      const json::Kinds kinds = linter_.analysis.summary(keyword.edges[i].node).truth.sure;
      for (std::size_t kind = 0; kind < json::kind_count; ++kind) {
        if ((kinds >> kind & 1) != 0 && sure[kind].size() < 2) sure[kind].push_back(i);
      }
    }
    for (std::size_t i = 0; i < keyword.edges.size() && allowed != 0; ++i) {
      const json::Kinds kinds = kinds_of(keyword.edges[i].node);
      if (kinds == 0 || is_twin[i]) continue;
      if ((kinds & allowed) == 0) {
        linter_.report(Rule::unreachable_branch, edge_spot(node, keyword, i),
                       fmt::format("this branch allows only {}, but the schema around it only {}",
                                   name_kinds(kinds), name_kinds(allowed)));
      } else if (const auto rival = find_rival(sure, kinds & allowed, i)) {
        linter_.report(Rule::unreachable_branch, edge_spot(node, keyword, i),
                       fmt::format(R"(whatever matches this branch matches another too, such as branch {}, )"
                                   R"(so "oneOf" rejects it; did you mean "anyOf"?)",
                                   *rival));
      }
    }
  }

  // One of the other branches, if between them they pass every value of these kinds.
  static std::optional<std::size_t> find_rival(
      const std::array<std::vector<std::size_t>, json::kind_count>& sure, json::Kinds kinds,
      std::size_t branch) {
    std::optional<std::size_t> rival;
    for (std::size_t kind = 0; kind < json::kind_count; ++kind) {
      if ((kinds >> kind & 1) == 0) continue;
      const auto other = std::ranges::find_if(sure[kind], [&](std::size_t each) { return each != branch; });
      if (other == sure[kind].end()) return std::nullopt;
      rival = *other;
    }
    return rival;
  }

  // Gives for each branch whether another is the same.
  std::vector<bool> check_duplicates(NodeId node, const Keyword& one_of) {
    std::vector<bool> is_twin(one_of.edges.size());
    std::map<std::size_t, std::size_t> first_of_shape;
    for (std::size_t i = 0; i < one_of.edges.size(); ++i) {
      const NodeId branch = one_of.edges[i].node;
      const std::size_t first = first_of_shape.try_emplace(shapes_.of(branch), i).first->second;
      if (first == i || kinds_of(branch) == 0) continue;
      // One finding stands for all the branches that are like the first.
      const bool is_told = is_twin[first];
      is_twin[i] = is_twin[first] = true;
      if (is_told || !linter_.wants(Rule::duplicate_branch, node)) continue;
      linter_.report(Rule::duplicate_branch, edge_spot(node, one_of, i),
                     fmt::format(R"(this branch checks the same as branch {}, so "oneOf" rejects whatever )"
                                 "matches them{}",
                                 first, has_unchecked_format(branch) ? "; its format is not checked" : ""));
    }
    return is_twin;
  }

  bool has_unchecked_format(NodeId node) const {
    const auto& notes = linter_.at(linter_.analysis.summary(node).target).notes;
    linter_.budget.spend(notes.size());
    return std::ranges::count(notes, schema::Note::Role::unchecked_format, &schema::Note::role) > 0;
  }

  Linter& linter_;
  Bounds bounds_{linter_};
  Shapes shapes_{linter_};
  Cycles endless_{linter_, Cycles::Through::applicators};
  Cycles bottomless_{linter_, Cycles::Through::children};
};

}  // namespace

std::unique_ptr<RuleGroup> impossible_constraints(Linter& linter) {
  return std::make_unique<ImpossibleConstraints>(linter);
}

}  // namespace assay::linting
