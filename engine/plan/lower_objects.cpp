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
#include <bit>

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

// An operand, until the names that it needs have flags.
struct DraftOperand {
  const Rule* rule;
  Names all_of = {};   // it fails without any one of these,
  Names one_of = {};   // or without all of these;
  Names run_for = {};  // it passes without all of these
};

// Makes a rule's tests and flags. The names that they need are added to `names`, from which the caller makes
// the rule's table before it calls `finish`.
class TestMaker {
 public:
  TestMaker(Builder& builder, ObjectRule& rule, Names& names)
      : builder_(builder), rule_(rule), names_(names) {}

  void add_required(std::span<const Edge> edges) { required_.push_back(edges); }

  void add_dependent_required(std::span<const Edge> edges) {
    builder_.fuel.make(edges.size());
    for (std::size_t i = 0; i < edges.size();) {
      const std::string_view trigger = edges[i].name;
      DraftOperand then{&accept};
      for (; i < edges.size() && edges[i].name == trigger; ++i) then.all_of.push_back(edges[i].second_name);
      add_test({Op::condition}, {{&accept, {trigger}}, then, {&accept}});
    }
  }

  void add_clause(const Clause& clause) {
    std::vector<DraftOperand> operands;
    for (const Rule* rule : operand_rules(builder_, clause, Kind::object))
      operands.push_back(clause.op == Op::all_of ? DraftOperand{rule} : guarded(rule));
    if (clause.op == Op::dependent_schemas) {
      add_test({Op::condition, clause.marks}, {{&accept, {clause.edge->name}}, operands[0], {&accept}});
    } else {
      add_test({.op = clause.op, .marks = clause.marks, .edge = clause.edge}, std::move(operands));
    }
  }

  // `tests` are those that need no flags.
  void finish(std::vector<Test> tests) {
    for (const auto edges : required_) {
      for (const Edge& edge : edges) rule_.required_bits |= bit_of_flag(flag_for(edge.name));
    }
    rule_.required_count = rule_.flag_count;

    for (DraftTest& draft : drafts_) {
      const auto operands = builder_.arena.array<Operand>(draft.operands.size());
      for (std::size_t i = 0; i < operands.size(); ++i) operands[i] = make_operand(draft.operands[i]);
      draft.test.operands = operands;
      tests.push_back(draft.test);
    }
    for (const Test& test : tests) rule_.test_bits |= bits_that_start(test);
    rule_.tests = builder_.arena.copy(tests);
    if (builder_.fuel.can_spare() && has_only_flag_tests(rule_)) tabulate();
  }

 private:
  struct DraftTest {
    Test test;
    std::vector<DraftOperand> operands;
  };

  void add_test(const Test& test, std::vector<DraftOperand> operands) {
    for (const DraftOperand& operand : operands) {
      for (const Names* names : {&operand.all_of, &operand.one_of, &operand.run_for})
        names_.insert(names_.end(), names->begin(), names->end());
    }
    drafts_.push_back({test, std::move(operands)});
  }

  // An operand fails without the names that it requires, which this rule's loop can note for all operands at
  // once. If it asks something of only a few members besides, it needs a loop of its own only when one is
  // there.
  DraftOperand guarded(const Rule* rule) {
    if (is_verdict(rule) || rule->shape == Shape::value_set) return {rule};
    if (is_dispatch(rule->shape)) {
      const auto& dispatch = static_cast<const Dispatch&>(*rule);
      return dispatch.absent == &reject ? DraftOperand{rule, {dispatch.tag.text()}} : DraftOperand{rule};
    }
    const auto& inner = static_cast<const ObjectRule&>(*rule);
    builder_.fuel.look(inner.names.size() + 1);
    DraftOperand operand{rule};
    Names checked;
    for (const ObjectRule::Property& property : inner.names.entries().subspan(1)) {
      if (property.flag < inner.required_count) operand.all_of.push_back(property.text());
      if (!property.child.is_trivial()) checked.push_back(property.text());
    }
    const bool is_open =
        rule->shape == inner.loop && inner.names.missing().child.is_trivial() && inner.tests.empty();
    if (is_open && checked.empty()) return {&accept, std::move(operand.all_of)};

    if (operand.all_of.size() > few_names) operand.all_of.resize(few_names);
    if (operand.all_of.empty()) operand.one_of = names_of_a_union(inner);
    // Without names of its own, this rule would loop only for the sake of these.
    if (is_open && inner.required_count == 0 && checked.size() <= few_names && !names_.empty())
      operand.run_for = std::move(checked);
    return operand;
  }

  std::uint32_t flag_for(std::string_view name) {
    ObjectRule::Property& property = rule_.names.find(name);
    if (property.flag == ObjectRule::no_flag) {
      property.flag = rule_.flag_count++;
      property.child.bits = bit_of_flag(property.flag);
    }
    return property.flag;
  }

  // Zero if there are none, or if they do not all fit in the word.
  std::uint64_t bits_if_room(const Names& names) {
    if (rule_.flag_count + names.size() > word_flags) return 0;
    std::uint64_t bits = 0;
    for (const std::string_view name : names) bits |= bit_of_flag(flag_for(name));
    return bits;
  }

  Operand make_operand(const DraftOperand& draft) {
    Operand operand{draft.rule};
    std::vector<std::uint32_t> further;
    for (const std::string_view name : draft.all_of) {
      const std::uint32_t flag = flag_for(name);
      operand.bits |= bit_of_flag(flag);
      if (flag >= word_flags) further.push_back(flag);
    }
    operand.further_flags = builder_.arena.copy(further);
    operand.one_of_bits = bits_if_room(draft.one_of);
    if (const std::uint64_t bits = bits_if_room(draft.run_for); bits != 0) operand.run_bits = bits;
    return operand;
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
  std::vector<std::span<const Edge>> required_;
  std::vector<DraftTest> drafts_;
};

class ObjectRuleMaker {
 public:
  ObjectRuleMaker(Builder& builder, const Recipe& recipe)
      : builder_(builder), recipe_(recipe), arena_(builder.arena) {}

  const Rule* make() {
    fill_container_rule(builder_, recipe_, rule_);
    for (const NodeId part : recipe_.parts) read_part(part);
    for (const Recipe::FixedUnevaluated& keyword : recipe_.fixed) read_unevaluated(keyword);
    for (const Clause& clause : recipe_.clauses) tests_.add_clause(clause);

    builder_.fuel.make(names_.size());
    rule_.names = NameTable<ObjectRule::Property>(names_, arena_);
    properties_ = rule_.names.entries();
    // A name is a string, so a child that takes every string asks nothing.
    const Child each_name = builder_.child_for(name_schemas_);
    if ((each_name.settled & bit(Kind::string)) == 0) rule_.each_name = each_name;
    make_declared();
    make_undeclared();
    tests_.finish(custom_tests(builder_, recipe_));

    for (const std::string_view name : names_) rule_.name_lengths |= std::uint64_t{1} << name.size() % 64;
    rule_.loop = loop();
    rule_.shape = shape();
    ObjectRule* kept = arena_.keep(rule_);
    builder_.copy_rules_later(kept->undeclared);
    for (ObjectRule::Property& property : properties_) builder_.copy_rules_later(property.child);
    return kept;
  }

 private:
  // The names and patterns of one part.
  struct Declarations {
    NodeId part;
    std::span<const Edge> properties = {};
    std::span<const Edge> patterns = {};
    bool grouped = false;  // its patterns are in a group already
  };
  // A subschema for the names that some declarations leave out: one part's for `additionalProperties`,
  // several parts' for `unevaluatedProperties`.
  struct Remainder {
    NodeId schema;
    std::vector<std::size_t> scope;  // positions in `declarations_`
  };
  // A subschema that one part's declarations apply to a declared name.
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

  void read_part(NodeId part) {
    Declarations own{part};
    for (const Keyword& keyword : builder_.analysis.keywords(part)) {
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

  void read_unevaluated(const Recipe::FixedUnevaluated& keyword) {
    const Ids& parts = recipe_.parts;
    Remainder& remainder = remainders_.emplace_back(Remainder{keyword.schema, {}});
    for (const NodeId part : keyword.scope) {
      remainder.scope.push_back(std::lower_bound(parts.begin(), parts.end(), part) - parts.begin());
    }
  }

  // In the order of the names' numbers.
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
        builder_.fuel.look(4 * std::size_t{rule_.names.size()});
        for (std::uint32_t number = 1; number <= rule_.names.size(); ++number) {
          if (edge.pattern->matches(properties_[number].text(), builder_.fuel.budget()))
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
        marks = marks || recipe_.is_marking(declarations_[use->declarations].part);
      }
      for (const Remainder& remainder : remainders_) {
        builder_.fuel.look(remainder.scope.size());
        const auto names_it = [&](std::size_t i) { return last_named[i] == number; };
        if (std::none_of(remainder.scope.begin(), remainder.scope.end(), names_it))
          schemas.push_back(remainder.schema);
      }
      builder_.fuel.make(schemas.size() / 4);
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
      builder_.fuel.make(declarations_[i].patterns.size());
      for (const Edge& edge : declarations_[i].patterns) {
        Child child = declarations_[i].grouped ? Child() : builder_.child_for(edge.node);
        child.marks = recipe_.is_marking(declarations_[i].part);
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
  std::vector<Declarations> declarations_;  // one for each part
  std::vector<Remainder> remainders_;
  Ids name_schemas_;
  TestMaker tests_{builder_, rule_, names_};
};

}  // namespace

const Rule* lower_object(Builder& builder, const Recipe& recipe) {
  return ObjectRuleMaker(builder, recipe).make();
}

}  // namespace assay::plan
