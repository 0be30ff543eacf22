// The tests of a rule for objects, and the flags by which the one pass over the members answers most of them.
//
//   "oneOf": [{"required": ["uses"]}, {"required": ["run"], "properties": {"shell": S}}]
//
//   operand 1   needs the flag of "uses", and nothing else
//   operand 2   needs the flag of "run"; only then is its own rule run
//
// Where the flags alone decide, as in any formula of `required`, the verdicts are worked out ahead.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "plan/conjunction.h"
#include "plan/plan.h"

namespace assay::plan {

class ObjectTests {
 public:
  // The names that the tests need are added to `names`.
  ObjectTests(ObjectRule& rule, std::vector<std::string_view>& names, Arena& arena, Fuel& fuel)
      : rule_(rule), names_(names), arena_(arena), fuel_(fuel) {}

  void add_required(std::span<const Edge> edges) { required_.push_back(edges); }
  void add_dependent_required(std::span<const Edge> edges);
  // There is a rule for each of the clause's branches.
  void add_clause(const Clause& clause, std::span<const Rule* const> rules);

  // Gives the rule its flags, and these tests with the ones added. It must have its table of names by now.
  void finish(std::vector<Test> tests);

 private:
  using Names = std::vector<std::string_view>;

  // A test, until the names that its operands need have flags.
  struct DraftOperand {
    const Rule* rule;
    Names all_of = {};      // it fails without any one of these,
    Names one_of = {};      // or without all of these;
    Names run_for = {};     // it passes without all of these
    Names in_formula = {};  // empty unless the presence of these is all that it asks about
  };
  struct DraftTest {
    Test test;
    std::vector<DraftOperand> operands;
  };

  // From this rule's flags to those of a formula.
  struct SameName {
    std::uint64_t own_bit;
    std::uint64_t its_bit;
  };
  using Translation = std::vector<SameName>;

  void add_test(const Test& test, std::vector<DraftOperand> operands);
  DraftOperand guarded(const Rule* rule);
  std::uint32_t flag_for(std::string_view name);
  std::uint64_t bits_if_room(const Names& names);
  Operand make_operand(const DraftOperand& draft);
  Translation translation_for(const Rule* rule);
  static bool passes(const Operand& operand, const Translation& translation, std::uint64_t seen);
  void tabulate();

  ObjectRule& rule_;
  Names& names_;
  Arena& arena_;
  Fuel& fuel_;
  std::vector<std::span<const Edge>> required_;
  std::vector<DraftTest> drafts_;
};

// Whether the flags alone answer all of the rule's tests.
bool has_only_flag_tests(const ObjectRule& rule);

}  // namespace assay::plan
