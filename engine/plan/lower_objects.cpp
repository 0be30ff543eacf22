// Lowers a recipe for objects to an ObjectRule, of which plan.h has a picture.
//
// A declared name's Child stands for every subschema that applies to it: from `properties`, from the patterns
// that match it, and from the `additionalProperties` of parts that have neither for it. So at run time,
// patterns are tried on undeclared names only.
//
// The clauses become tests, and the names that their branches need get flags:
//
//   "oneOf": [{"required": ["uses"]}, {"required": ["run"], "properties": {"shell": S}}]
//
//   operand 1   needs the flag of "uses", and nothing else
//   operand 2   needs the flag of "run"; only then is its own rule run
//
// Where the flags alone decide, as in a union of `required`, the verdicts are worked out ahead.
#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <map>
#include <set>

#include "plan/builder.h"

namespace assay::plan {
namespace {

using Names = std::vector<std::string_view>;

constexpr std::size_t few_names = 4;  // as many as are worth a flag for one operand
constexpr std::uint32_t most_tabulated_flags = 8;

bool is_verdict(const Rule* rule) { return rule == &accept || rule == &reject; }

// If every branch of one of the rule's unions needs a name, the rule needs one of those names.
Names names_of_a_union(const ObjectRule& rule) {
  Names names;
  for (const Test& test : rule.tests) {
    const auto has_names = [](const Operand& operand) { return (operand.bits | operand.one_of_bits) != 0; };
    if (!is_union(test.op)) continue;
    if (!std::all_of(test.operands.begin(), test.operands.end(), has_names)) continue;
    std::uint64_t bits = 0;
    for (const Operand& operand : test.operands) bits |= operand.bits | operand.one_of_bits;
    for (const ObjectRule::Property& property : rule.names.entries()) {
      if ((property.child.bits & bits) != 0) names.push_back(property.text());
    }
    break;
  }
  return names;
}

bool needs_no_names(const Operand& operand) { return operand.admits(0) && operand.further_flags.empty(); }

// The flags without which a test passes.
std::uint64_t bits_that_start(const Test& test) {
  if (test.op == Op::any_of) {
    for (const Operand& operand : test.operands) {
      if (needs_no_names(operand) && operand.run_bits != always_seen) return operand.run_bits;
    }
  }
  // A negation passes, and a condition takes its `else`, while the first operand lacks a name that it needs.
  const bool rests =
      test.op == Op::negation ||
      (test.op == Op::condition && test.operands[2].rule == &accept && needs_no_names(test.operands[2]));
  return rests && test.operands[0].bits != 0 ? std::bit_floor(test.operands[0].bits) : always_seen;
}

// Whether the flags alone answer all of the rule's tests.
bool has_only_flag_tests(const ObjectRule& rule) {
  return std::ranges::all_of(rule.tests, [](const Test& test) {
    return test.custom == nullptr && test.edge == nullptr &&
           std::ranges::all_of(test.operands, is_verdict, &Operand::rule);
  });
}

// Makes a rule's tests and flags. The names that they need are added to `names`, from which the caller makes
// the rule's table before it calls `finish`.
class TestMaker {
 public:
  TestMaker(Builder& builder, ObjectRule& rule, Names& names)
      : builder_(builder), rule_(rule), names_(names) {}

  // These come before any test, so that they get the lowest flags.
  void add_required(std::span<const Edge> edges) {
    for (const Edge& edge : edges) rule_.required_bits |= bit_of_flag(flag_for(edge.name));
    rule_.required_count = flags_.size();
  }

  void add_dependent_required(std::span<const Edge> edges) {
    builder_.fuel.make(edges.size());
    for (std::size_t i = 0; i < edges.size();) {
      const std::string_view trigger = edges[i].name;
      Names needed;
      for (; i < edges.size() && edges[i].name == trigger; ++i) needed.push_back(edges[i].second_name);
      tests_.push_back(if_present(trigger, {&accept}, false));
      require(tests_.back().operands[1], needed);
    }
  }

  // Takes one from `make_tests`, whose operands know nothing of names yet.
  void add(Test test) {
    const bool has_loop = !names_.empty();
    if (test.op == Op::dependent_schemas) test = if_present(test.edge->name, test.operands[0], test.marks);
    for (Operand& operand : test.operands) {
      if (test.op != Op::all_of) guard(operand, has_loop);
    }
    tests_.push_back(test);
  }

  void finish() {
    rule_.flag_count = flags_.size();
    for (const auto& [name, flag] : flags_) {
      ObjectRule::Property& property = rule_.names.find(name);
      property.flag = flag;
      property.child.bits = bit_of_flag(flag);
    }
    // Custom keywords go first, as they do for other kinds.
    std::stable_partition(tests_.begin(), tests_.end(),
                          [](const Test& test) { return test.op == Op::custom; });
    for (const Test& test : tests_) rule_.test_bits |= bits_that_start(test);
    rule_.tests = builder_.arena.copy(tests_);
    if (builder_.fuel.can_spare() && has_only_flag_tests(rule_)) tabulate();
  }

 private:
  std::uint32_t flag_for(std::string_view name) {
    return flags_.try_emplace(name, flags_.size()).first->second;
  }

  Test if_present(std::string_view name, Operand then, bool marks) {
    const auto operands = builder_.arena.copy(std::array{Operand{&accept}, then, Operand{&accept}});
    require(operands[0], {name});
    return {Op::condition, marks, operands};
  }

  // The operand fails without any one of the names.
  void require(Operand& operand, const Names& names) {
    names_.insert(names_.end(), names.begin(), names.end());
    std::vector<std::uint32_t> further;
    for (const std::string_view name : names) {
      const std::uint32_t flag = flag_for(name);
      operand.bits |= bit_of_flag(flag);
      if (flag >= word_flags) further.push_back(flag);
    }
    operand.further_flags = builder_.arena.copy(further);
  }

  // Zero if there are none, or if they do not all fit in the word.
  std::uint64_t bits_if_room(const Names& names) {
    names_.insert(names_.end(), names.begin(), names.end());
    if (flags_.size() + names.size() > word_flags) return 0;
    std::uint64_t bits = 0;
    for (const std::string_view name : names) bits |= bit_of_flag(flag_for(name));
    return bits;
  }

  // An operand fails without the names that it requires, which this rule's loop can note for all operands at
  // once. If it asks something of only a few members besides, it needs a loop of its own only when one is
  // there.
  void guard(Operand& operand, bool has_loop) {
    const Rule& rule = *operand.rule;
    if (is_verdict(&rule) || rule.shape == Shape::value_set) return;
    if (is_dispatch(rule.shape)) {
      const auto& dispatch = static_cast<const Dispatch&>(rule);
      if (dispatch.absent == &reject) require(operand, {dispatch.tag.text()});
      return;
    }
    const auto& inner = static_cast<const ObjectRule&>(rule);
    builder_.fuel.look(inner.names.size() + 1);
    Names required;
    Names checked;
    for (const ObjectRule::Property& property : inner.names.entries().subspan(1)) {
      if (property.flag < inner.required_count) required.push_back(property.text());
      if (!property.child.is_trivial()) checked.push_back(property.text());
    }
    const bool is_open =
        inner.shape == inner.loop && inner.names.missing().child.is_trivial() && inner.tests.empty();
    if (is_open && checked.empty()) {
      operand.rule = &accept;
    } else if (required.size() > few_names) {
      required.resize(few_names);
    }
    if (!required.empty()) return require(operand, required);

    operand.one_of_bits = bits_if_room(names_of_a_union(inner));
    // Without names of its own, this rule would loop only for the sake of these.
    if (!is_open || checked.size() > few_names || !has_loop) return;
    if (const std::uint64_t bits = bits_if_room(checked); bits != 0) operand.run_bits = bits;
  }

  // Tests run once the required names are known to be there, so only the other flags can vary.
  void tabulate() {
    const std::uint32_t varying = rule_.flag_count - rule_.required_count;
    if (varying == 0 || varying > most_tabulated_flags || rule_.flag_count > word_flags) return;

    const auto verdicts = builder_.arena.array<bool>(std::size_t{1} << varying, true);
    rule_.verdict_shift = std::countr_zero(bit_of_flag(rule_.required_count));
    for (const Test& test : rule_.tests) {
      builder_.fuel.look(verdicts.size() * test.operands.size() / 2);
      for (std::uint64_t flags = 0; flags < verdicts.size(); ++flags) {
        const std::uint64_t seen = rule_.required_bits | flags << rule_.verdict_shift;
        const auto passes = [&](const Operand& operand) {
          return operand.admits(seen) && operand.rule == &accept;
        };
        verdicts[flags] = verdicts[flags] && test.combines(passes);
      }
    }
    rule_.verdicts = verdicts.data();
  }

  Builder& builder_;
  ObjectRule& rule_;
  Names& names_;
  std::map<std::string_view, std::uint32_t> flags_;
  std::vector<Test> tests_;
};

class ObjectRuleMaker {
 public:
  ObjectRuleMaker(Builder& builder, const Recipe& recipe)
      : builder_(builder), recipe_(recipe), arena_(builder.arena) {}

  const Rule* make() {
    fill_container_rule(builder_, recipe_, rule_);
    builder_.each_keyword(recipe_.parts, [&](const Keyword& keyword, NodeId) {
      if (keyword.op == Op::required) tests_.add_required(keyword.edges);
    });
    builder_.each_keyword(recipe_.parts, [&](const Keyword& keyword, NodeId part) { read(keyword, part); });
    remainders_.insert(remainders_.end(), recipe_.fixed.begin(), recipe_.fixed.end());
    for (const Test& test : make_tests(builder_, recipe_)) tests_.add(test);

    builder_.fuel.make(names_.size());
    rule_.names = NameTable<ObjectRule::Property>(names_, arena_);
    properties_ = rule_.names.entries();
    // A name is a string, so a child that takes every string asks nothing.
    const Child each_name = builder_.child_for(name_schemas_);
    if ((each_name.settled & bit(Kind::string)) == 0) rule_.each_name = each_name;
    make_declared();
    make_undeclared();
    tests_.finish();

    for (const std::string_view name : names_) rule_.name_lengths |= std::uint64_t{1} << name.size() % 64;
    rule_.loop = loop();
    rule_.shape = shape();
    ObjectRule* kept = arena_.keep(rule_);
    builder_.copy_rules_later(kept->undeclared);
    for (ObjectRule::Property& property : properties_) builder_.copy_rules_later(property.child);
    return kept;
  }

 private:
  // A subschema that one part's `properties` or patterns apply to a declared name.
  struct Use {
    std::uint32_t number;
    NodeId part;
    NodeId schema;

    auto operator<=>(const Use&) const = default;
  };

  // Only a rule that can apply several others to one value needs the memo, and so is not plain.
  Shape shape() const {
    if (rule_.flag_count > word_flags || rule_.marking != Marking::none || rule_.marks_all)
      return Shape::object;
    if (!rule_.size.is_unbounded() || !rule_.each_name.is_trivial()) return Shape::checked_object;
    if (rule_.loop == Shape::tests) return Shape::tests;
    const bool one_child_each =
        rule_.groups.empty() ||
        (rule_.groups.size() == 1 && rule_.groups[0].patterns.size() == 1 && rule_.undeclared.is_trivial());
    return one_child_each && has_only_flag_tests(rule_) ? rule_.loop : Shape::checked_object;
  }

  Shape loop() const {
    constexpr std::size_t most_sparse_names = 2;
    if (!rule_.groups.empty()) return Shape::plain_object;
    if (names_.empty()) return rule_.undeclared.is_trivial() ? Shape::tests : Shape::uniform_object;
    if (rule_.names.size() <= most_sparse_names && rule_.undeclared.is_trivial()) return Shape::sparse_object;
    if (rule_.names.is_crowded()) return Shape::plain_object;
    const auto is_typed = [](const ObjectRule::Property& property) { return property.child.is_typed(); };
    return std::all_of(properties_.begin(), properties_.end(), is_typed) ? Shape::typed_object
                                                                         : Shape::plain_object;
  }

  void read(const Keyword& keyword, NodeId part) {
    if (keyword.op == Op::pattern_properties) ungrouped_.insert(part);
    if (keyword.op == Op::additional_properties) remainders_.push_back({keyword.edges[0].node, {part}});
    if (keyword.op == Op::property_names) name_schemas_.push_back(keyword.edges[0].node);
    if (keyword.op == Op::dependent_required) tests_.add_dependent_required(keyword.edges);
    if (keyword.op != Op::properties && keyword.op != Op::required) return;
    if (names_.empty()) names_.reserve(16 + keyword.edges.size());
    for (const Edge& edge : keyword.edges) names_.push_back(edge.name);
  }

  // By the number of the name, and then by part.
  std::vector<Use> find_uses() {
    std::vector<Use> uses;
    uses.reserve(names_.size());
    builder_.each_keyword(recipe_.parts, [&](const Keyword& keyword, NodeId part) {
      for (const Edge& edge : keyword.edges) {
        if (keyword.op == Op::properties) {
          const NodeId schema = std::ranges::binary_search(recipe_.passed, &edge) ? no_node : edge.node;
          uses.push_back({rule_.names.number_of(rule_.names.find(edge.name)), part, schema});
        }
        if (keyword.op != Op::pattern_properties) continue;
        builder_.fuel.look(4 * std::size_t{rule_.names.size()});
        for (std::uint32_t number = 1; number <= rule_.names.size(); ++number) {
          if (edge.pattern->matches(properties_[number].text(), builder_.fuel.budget()))
            uses.push_back({number, part, edge.node});
        }
      }
    });
    if (!std::is_sorted(uses.begin(), uses.end())) std::sort(uses.begin(), uses.end());
    return uses;
  }

  void make_declared() {
    const std::vector<Use> uses = find_uses();
    Ids schemas;
    auto use = uses.begin();
    for (std::uint32_t number = 1; number <= rule_.names.size(); ++number) {
      schemas.clear();
      bool marks = false;
      const auto first = use;
      for (; use != uses.end() && use->number == number; ++use) {
        if (use->schema != no_node) schemas.push_back(use->schema);
        marks = marks || recipe_.is_marking(use->part);
      }
      const auto names_it = [&](NodeId part) {
        return std::ranges::binary_search(first, use, part, {}, &Use::part);
      };
      for (const Remainder& remainder : remainders_) {
        builder_.fuel.look(remainder.scope.size());
        if (std::ranges::none_of(remainder.scope, names_it)) schemas.push_back(remainder.schema);
      }
      builder_.fuel.make(schemas.size() / 4);
      properties_[number].child = builder_.child_for(schemas);
      properties_[number].child.marks = marks;
    }
  }

  // A pattern applies its subschema in the first group that has it; in any other it only keeps the remainder
  // off.
  std::span<const ObjectRule::PatternProperty> take_patterns(const Ids& parts) {
    std::vector<ObjectRule::PatternProperty> patterns;
    builder_.each_keyword(parts, [&](const Keyword& keyword, NodeId part) {
      if (keyword.op != Op::pattern_properties) return;
      builder_.fuel.make(keyword.edges.size());
      for (const Edge& edge : keyword.edges) {
        patterns.push_back(
            {edge.pattern, ungrouped_.contains(part) ? builder_.child_for(edge.node) : Child()});
        patterns.back().child.marks = recipe_.is_marking(part);
      }
      ungrouped_.erase(part);
    });
    return arena_.copy(patterns);
  }

  // Each remainder takes the patterns in its scope as a group, and any that are left make one more.
  void make_undeclared() {
    std::vector<ObjectRule::PatternGroup> groups;
    Ids unconditional;
    for (const Remainder& remainder : remainders_) {
      const auto patterns = take_patterns(remainder.scope);
      if (patterns.empty()) {
        unconditional.push_back(remainder.schema);
      } else {
        groups.push_back({patterns, builder_.child_for(remainder.schema)});
      }
    }
    const auto others = take_patterns({ungrouped_.begin(), ungrouped_.end()});
    if (!others.empty()) groups.push_back({others, {}});
    rule_.groups = arena_.copy(groups);
    rule_.undeclared = builder_.child_for(unconditional);
    settle_undeclared_kinds();
  }

  // A kind that every group accepts, whatever matches, needs no pattern tried.
  void settle_undeclared_kinds() {
    Child& shortcut = rule_.names.missing().child = rule_.undeclared;
    if (!rule_.groups.empty()) shortcut = {&rejecting_rules, shortcut.settled};
    for (const ObjectRule::PatternGroup& group : rule_.groups) {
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
  Names names_;
  std::vector<Remainder> remainders_;  // from `additionalProperties` and `unevaluatedProperties`
  std::set<NodeId> ungrouped_;         // the parts that have patterns, until those are in a group
  Ids name_schemas_;
  TestMaker tests_{builder_, rule_, names_};
};

}  // namespace

const Rule* lower_object(Builder& builder, const Recipe& recipe) {
  return ObjectRuleMaker(builder, recipe).make();
}

}  // namespace assay::plan
