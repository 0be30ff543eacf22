#include "plan/object_tests.h"

#include <algorithm>
#include <bit>

namespace assay::plan {
namespace {

constexpr std::size_t few_names = 4;  // as many as are worth a flag for one operand
constexpr std::uint32_t most_tabulated_flags = 8;

bool is_verdict(const Rule* rule) { return rule == &accept || rule == &reject; }

// The test looks at the object through its operands alone.
bool is_combination(const Test& test) { return !test.operands.empty() && test.edge == nullptr; }

// If every branch of one of the rule's unions needs a name, the rule needs one of those names.
std::vector<std::string_view> names_of_a_union(const ObjectRule& rule) {
  std::vector<std::string_view> names;
  for (const Test& test : rule.tests) {
    const auto has_names = [](const Operand& operand) { return (operand.bits | operand.one_of_bits) != 0; };
    if (test.op != Op::any_of && test.op != Op::one_of) continue;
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

}  // namespace

bool has_only_flag_tests(const ObjectRule& rule) {
  const auto needs_no_pass = [](const Test& test) {
    return is_combination(test) &&
           std::all_of(test.operands.begin(), test.operands.end(),
                       [](const Operand& operand) { return is_verdict(operand.rule); });
  };
  return rule.verdicts != nullptr || std::all_of(rule.tests.begin(), rule.tests.end(), needs_no_pass);
}

void ObjectTests::add_test(const Test& test, std::vector<DraftOperand> operands) {
  fuel_.make(operands.size());
  for (const DraftOperand& operand : operands) {
    for (const Names* names : {&operand.all_of, &operand.one_of, &operand.run_for, &operand.in_formula})
      names_.insert(names_.end(), names->begin(), names->end());
  }
  drafts_.push_back({test, std::move(operands)});
}

void ObjectTests::add_dependent_required(std::span<const Edge> edges) {
  for (std::size_t i = 0; i < edges.size();) {
    const std::string_view trigger = edges[i].name;
    DraftOperand then{&accept};
    for (; i < edges.size() && edges[i].name == trigger; ++i) then.all_of.push_back(edges[i].second_name);
    add_test({Op::condition}, {{&accept, {trigger}}, then, {&accept}});
  }
}

void ObjectTests::add_clause(const Clause& clause, std::span<const Rule* const> rules) {
  std::vector<DraftOperand> operands;
  for (const Rule* rule : rules)
    operands.push_back(clause.op == Op::all_of ? DraftOperand{rule} : guarded(rule));
  if (clause.op == Op::dependent_schemas) {
    add_test({Op::condition, clause.marks}, {{&accept, {clause.edge->name}}, operands[0], {&accept}});
  } else {
    add_test({.op = clause.op, .marks = clause.marks, .edge = clause.edge}, std::move(operands));
  }
}

// An operand fails without the names that it requires, which this rule's pass can note for all operands at
// once. If it asks something of only a few members besides, it needs a pass of its own only when one is
// there.
ObjectTests::DraftOperand ObjectTests::guarded(const Rule* rule) {
  if (is_verdict(rule)) return {rule};
  if (rule->shape == Shape::presence || rule->shape == Shape::dispatch) {
    const auto& dispatch = static_cast<const Dispatch&>(*rule);
    return dispatch.absent == &reject ? DraftOperand{rule, {dispatch.tag.text()}} : DraftOperand{rule};
  }
  const auto& inner = static_cast<const ObjectRule&>(*rule);
  fuel_.look(inner.names.size() + 1);
  DraftOperand operand{rule};
  const auto properties = inner.names.entries().subspan(1);
  Names checked;
  for (const ObjectRule::Property& property : properties) {
    if (property.flag < inner.required_count) operand.all_of.push_back(property.text());
    if (!property.child.is_trivial()) checked.push_back(property.text());
  }
  const bool ignores_the_rest = rule->shape == inner.pass && inner.names.missing().child.is_trivial();
  const bool is_open = ignores_the_rest && inner.tests.empty();
  if (is_open && checked.empty()) return {&accept, std::move(operand.all_of)};

  // A formula asks only which of a few names there are, and has the answers in a table.
  if (ignores_the_rest && checked.empty() && inner.verdicts != nullptr &&
      properties.size() <= most_tabulated_flags) {
    for (const ObjectRule::Property& property : properties) operand.in_formula.push_back(property.text());
  }
  if (operand.all_of.size() > few_names) operand.all_of.resize(few_names);
  if (operand.all_of.empty()) operand.one_of = names_of_a_union(inner);
  // Without names of its own, this rule would make a pass only for the sake of these.
  if (is_open && inner.required_count == 0 && checked.size() <= few_names && !names_.empty())
    operand.run_for = std::move(checked);
  return operand;
}

std::uint32_t ObjectTests::flag_for(std::string_view name) {
  ObjectRule::Property& property = rule_.names.find(name);
  if (property.flag == ObjectRule::no_flag) {
    property.flag = rule_.flag_count++;
    property.child.bits = bit_of_flag(property.flag);
  }
  return property.flag;
}

// Zero if there are none, or if they do not all fit in the word.
std::uint64_t ObjectTests::bits_if_room(const Names& names) {
  if (rule_.flag_count + names.size() > word_flags) return 0;
  std::uint64_t bits = 0;
  for (const std::string_view name : names) bits |= bit_of_flag(flag_for(name));
  return bits;
}

Operand ObjectTests::make_operand(const DraftOperand& draft) {
  Operand operand{draft.rule};
  std::vector<std::uint32_t> further;
  for (const std::string_view name : draft.all_of) {
    const std::uint32_t flag = flag_for(name);
    operand.bits |= bit_of_flag(flag);
    if (flag >= word_flags) further.push_back(flag);
  }
  operand.further_flags = arena_.copy(further);
  operand.one_of_bits = bits_if_room(draft.one_of);
  if (const std::uint64_t bits = bits_if_room(draft.run_for); bits != 0) operand.run_bits = bits;
  return operand;
}

void ObjectTests::finish(std::vector<Test> tests) {
  for (const auto edges : required_) {
    for (const Edge& edge : edges) rule_.required_bits |= bit_of_flag(flag_for(edge.name));
  }
  rule_.required_count = rule_.flag_count;

  for (DraftTest& draft : drafts_) {
    const auto operands = arena_.array<Operand>(draft.operands.size());
    for (std::size_t i = 0; i < operands.size(); ++i) operands[i] = make_operand(draft.operands[i]);
    draft.test.operands = operands;
    tests.push_back(draft.test);
  }
  for (const Test& test : tests) rule_.test_bits |= bits_that_start(test);
  rule_.tests = arena_.copy(tests);
  if (fuel_.fusing() && std::all_of(tests.begin(), tests.end(), is_combination)) tabulate();
}

ObjectTests::Translation ObjectTests::translation_for(const Rule* rule) {
  Translation translation;
  if (is_verdict(rule)) return translation;
  for (const ObjectRule::Property& property :
       static_cast<const ObjectRule*>(rule)->names.entries().subspan(1)) {
    fuel_.look(1 + property.size() / 64);
    translation.push_back({rule_.names.find(property.text()).child.bits, property.child.bits});
  }
  return translation;
}

// The operand is a verdict or a formula.
bool ObjectTests::passes(const Operand& operand, const Translation& translation, std::uint64_t seen) {
  if (!operand.admits(seen)) return false;
  if (is_verdict(operand.rule)) return operand.rule == &accept;
  const auto& formula = static_cast<const ObjectRule&>(*operand.rule);
  std::uint64_t its_flags = 0;
  for (const SameName& name : translation) its_flags |= (seen & name.own_bit) != 0 ? name.its_bit : 0;
  return (~its_flags & formula.required_bits) == 0 && formula.verdicts[its_flags >> formula.verdict_shift];
}

// Tests run once the required names are known to be there, so only the other flags can vary.
void ObjectTests::tabulate() {
  for (const DraftTest& draft : drafts_) {
    for (const DraftOperand& operand : draft.operands) {
      if (is_verdict(operand.rule)) continue;
      if (operand.in_formula.empty() || bits_if_room(operand.in_formula) == 0) return;
    }
  }
  const std::uint32_t varying = rule_.flag_count - rule_.required_count;
  if (varying == 0 || varying > most_tabulated_flags || rule_.flag_count > word_flags) return;

  const auto verdicts = arena_.array<bool>(std::size_t{1} << varying, true);
  rule_.verdict_shift = std::countr_zero(bit_of_flag(rule_.required_count));
  for (const Test& test : rule_.tests) {
    fuel_.look(verdicts.size() * test.operands.size() / 2);
    std::vector<Translation> translations;
    for (const Operand& operand : test.operands) translations.push_back(translation_for(operand.rule));
    for (std::uint64_t flags = 0; flags < verdicts.size(); ++flags) {
      const std::uint64_t seen = rule_.required_bits | flags << rule_.verdict_shift;
      const auto operand_passes = [&](const Operand& operand) {
        return passes(operand, translations[&operand - test.operands.data()], seen);
      };
      verdicts[flags] = verdicts[flags] && test.combines(operand_passes);
    }
  }
  rule_.verdicts = verdicts.data();
}

}  // namespace assay::plan
