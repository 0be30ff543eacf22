// The rule for objects: one table for the names of all the members of a recipe.
//
// A declared name's Child stands for every subschema that applies to it: from `properties`, from the patterns
// that match it, and from the `additionalProperties` of members that have neither for it. So at run time,
// patterns are tried on undeclared names only.
#include <algorithm>

#include "plan/builder.h"
#include "plan/object_tests.h"

namespace assay::plan {

class ObjectRuleMaker {
 public:
  ObjectRuleMaker(Builder& builder, const Recipe& recipe)
      : builder_(builder), recipe_(recipe), arena_(builder.arena_) {}

  const Rule* make() {
    builder_.fill_container_rule(rule_, recipe_);
    for (const NodeId member : recipe_.members) read_member(member);
    for (const Reader& reader : recipe_.fixed_readers) read_reader(reader);
    for (const Clause& clause : recipe_.clauses) read_clause(clause);

    builder_.fuel_.make(names_.size());
    rule_.names = NameTable<ObjectRule::Property>(names_, arena_);
    properties_ = rule_.names.entries();
    // A name is a string, so a child that takes every string asks nothing.
    const Child each_name = builder_.child_for(name_schemas_);
    if ((each_name.settled & bit(Kind::string)) == 0) rule_.each_name = each_name;
    make_declared();
    make_undeclared();
    tests_.finish(builder_.keyword_tests(recipe_));

    for (const std::string_view name : names_) rule_.name_lengths |= std::uint64_t{1} << name.size() % 64;
    rule_.pass = pass();
    rule_.shape = shape();
    ObjectRule* kept = arena_.keep(rule_);
    builder_.unlinked_.push_back(&kept->undeclared);
    for (ObjectRule::Property& property : properties_) builder_.unlinked_.push_back(&property.child);
    return kept;
  }

 private:
  struct Declarations {
    NodeId member;
    std::span<const Edge> properties = {};
    std::span<const Edge> patterns = {};
    bool grouped = false;
  };
  // A subschema for the names that some declarations leave out: one member's for `additionalProperties`,
  // several members' for a fixed reader.
  struct Remainder {
    NodeId schema;
    std::vector<std::size_t> scope;
  };
  // A subschema that one member's declarations apply to a declared name.
  struct Use {
    std::uint32_t number;
    std::uint32_t declarations;
    NodeId schema;
  };

  // Only a rule that can apply several others to one value needs the memo, and so is not plain.
  Shape shape() const {
    if (rule_.flag_count > word_flags || rule_.marking != Marking::none || rule_.marks_all)
      return Shape::object;
    if (!rule_.size.is_unbounded() || !rule_.each_name.is_trivial()) return Shape::checked_object;
    if (rule_.pass == Shape::tests) return Shape::tests;
    const bool one_child_each =
        rule_.groups.empty() ||
        (rule_.groups.size() == 1 && rule_.groups[0].patterns.size() == 1 && rule_.undeclared.is_trivial());
    return one_child_each && has_only_flag_tests(rule_) ? rule_.pass : Shape::checked_object;
  }

  Shape pass() const {
    constexpr std::size_t most_sparse_names = 2;
    if (!rule_.groups.empty()) return Shape::plain_object;
    if (names_.empty()) return rule_.undeclared.is_trivial() ? Shape::tests : Shape::uniform_object;
    if (rule_.names.size() <= most_sparse_names && rule_.undeclared.is_trivial()) return Shape::sparse_object;
    if (rule_.names.is_crowded()) return Shape::plain_object;
    const auto is_typed = [](const ObjectRule::Property& property) { return property.child.is_typed(); };
    return std::all_of(properties_.begin(), properties_.end(), is_typed) ? Shape::typed_object
                                                                         : Shape::plain_object;
  }

  void read_member(NodeId member) {
    Declarations own{member};
    for (const Keyword& keyword : builder_.summaries_.keywords(member)) {
      switch (keyword.op) {
        case Op::properties: own.properties = keyword.edges; break;
        case Op::pattern_properties: own.patterns = keyword.edges; break;
        case Op::additional_properties:
          remainders_.push_back({keyword.edges[0].node, {declarations_.size()}});
          break;
        case Op::property_names: name_schemas_.push_back(keyword.edges[0].node); break;
        case Op::required: tests_.add_required(keyword.edges); break;
        case Op::dependent_required: tests_.add_dependent_required(keyword.edges); break;
        default: break;
      }
      if (keyword.op != Op::properties && keyword.op != Op::required) continue;
      if (names_.empty()) names_.reserve(16 + keyword.edges.size());
      for (const Edge& edge : keyword.edges) names_.push_back(edge.name);
    }
    declarations_.push_back(own);
  }

  void read_reader(const Reader& reader) {
    const Ids& members = recipe_.members;
    Remainder& remainder = remainders_.emplace_back(Remainder{reader.schema, {}});
    for (const NodeId member : reader.scope) {
      remainder.scope.push_back(std::lower_bound(members.begin(), members.end(), member) - members.begin());
    }
  }

  void read_clause(const Clause& clause) {
    std::vector<const Rule*> rules;
    for (const NodeId branch : clause.branches)
      rules.push_back(builder_.operand_rule(branch, Kind::object, clause.marks));
    tests_.add_clause(clause, rules);
  }

  // In the order of the names.
  std::vector<Use> find_uses() {
    std::vector<Use> uses;
    uses.reserve(names_.size());
    for (std::uint32_t i = 0; i < declarations_.size(); ++i) {
      for (const Edge& edge : declarations_[i].properties) {
        const bool passed =
            std::binary_search(recipe_.passed.begin(), recipe_.passed.end(), &edge, std::less<>());
        uses.push_back({rule_.names.number_of(rule_.names.find(edge.name)), i, passed ? no_node : edge.node});
      }
      for (const Edge& edge : declarations_[i].patterns) {
        builder_.fuel_.look(4 * std::size_t{rule_.names.size()});
        for (std::uint32_t number = 1; number <= rule_.names.size(); ++number) {
          if (edge.pattern->matches(properties_[number].text(), builder_.fuel_.budget()))
            uses.push_back({number, i, edge.node});
        }
      }
    }
    const auto by_number = [](const Use& a, const Use& b) { return a.number < b.number; };
    if (!std::is_sorted(uses.begin(), uses.end(), by_number)) std::sort(uses.begin(), uses.end(), by_number);
    return uses;
  }

  void make_declared() {
    const std::vector<Use> uses = find_uses();
    std::vector<std::uint32_t> last_named(declarations_.size());
    Ids schemas;
    auto use = uses.begin();
    for (std::uint32_t number = 1; number <= rule_.names.size(); ++number) {
      schemas.clear();
      bool marks = false;
      for (; use != uses.end() && use->number == number; ++use) {
        if (use->schema != no_node) schemas.push_back(use->schema);
        last_named[use->declarations] = number;
        marks = marks || recipe_.is_marking(declarations_[use->declarations].member);
      }
      for (const Remainder& remainder : remainders_) {
        builder_.fuel_.look(remainder.scope.size());
        const auto names_it = [&](std::size_t i) { return last_named[i] == number; };
        if (std::none_of(remainder.scope.begin(), remainder.scope.end(), names_it))
          schemas.push_back(remainder.schema);
      }
      builder_.fuel_.make(schemas.size() / 4);
      properties_[number].child = builder_.child_for(schemas);
      properties_[number].child.marks = marks;
    }
  }

  // Each remainder takes the patterns in its scope as a group. A pattern applies its subschema in the first
  // group that has it; in any other it only keeps the remainder off.
  void make_undeclared() {
    std::vector<ObjectRule::PatternGroup> groups;
    std::vector<ObjectRule::PatternProperty> patterns;
    const auto take_patterns = [&](std::size_t i) {
      builder_.fuel_.make(declarations_[i].patterns.size());
      for (const Edge& edge : declarations_[i].patterns) {
        Child child = declarations_[i].grouped ? Child() : builder_.child_for(edge.node);
        child.marks = recipe_.is_marking(declarations_[i].member);
        patterns.push_back({edge.pattern, child});
      }
      declarations_[i].grouped = true;
    };

    Ids unconditional;
    for (const Remainder& remainder : remainders_) {
      patterns.clear();
      for (const std::size_t i : remainder.scope) take_patterns(i);
      if (patterns.empty()) {
        unconditional.push_back(remainder.schema);
      } else {
        groups.push_back({arena_.copy(patterns), builder_.child_for(remainder.schema)});
      }
    }
    patterns.clear();
    for (std::size_t i = 0; i < declarations_.size(); ++i) {
      if (!declarations_[i].grouped) take_patterns(i);
    }
    if (!patterns.empty()) groups.push_back({arena_.copy(patterns), {}});
    rule_.groups = arena_.copy(groups);
    rule_.undeclared = builder_.child_for(unconditional);
    Child& shortcut = rule_.names.missing().child = rule_.undeclared;
    if (!groups.empty()) shortcut = {&rejecting_node, shortcut.settled};
    for (const ObjectRule::PatternGroup& group : groups) {
      shortcut.settled &= group.otherwise.settled;
      for (const ObjectRule::PatternProperty& property : group.patterns) {
        shortcut.settled &= property.child.marks ? 0 : property.child.settled;
      }
    }
  }

  Builder& builder_;
  const Recipe& recipe_;
  Arena& arena_;
  ObjectRule rule_;
  std::span<ObjectRule::Property> properties_;
  std::vector<std::string_view> names_;
  std::vector<Declarations> declarations_;  // one for each member
  std::vector<Remainder> remainders_;
  Ids name_schemas_;
  ObjectTests tests_{rule_, names_, arena_, builder_.fuel_};
};

const Rule* Builder::make_object_rule(const Recipe& recipe) { return ObjectRuleMaker(*this, recipe).make(); }

}  // namespace assay::plan
