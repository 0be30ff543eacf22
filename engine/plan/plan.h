// The plan: a schema rearranged so that most values are settled by one bit test, and most objects by one loop
// over their members. This file has its data. builder.h says how it is made, and run.h how it is run.
//
// A Child stands for all the subschemas that apply to one value, and has a Rule for each kind of value that
// needs one. `$ref` and `allOf` are gone, and so is any union or condition that the kind, or a tag, decides:
//
//   {"oneOf": [{"type": "string"}, {"$ref": "#/$defs/cat"}, {"$ref": "#/$defs/dog"}]}
//
//   Child -- string: passes
//         |- object: Dispatch on "pet" -- "cat": ObjectRule {name -> Child, ...}
//         `- others: reject            `- "dog": ObjectRule {name -> Child, ...}
//
// What cannot be decided ahead is left in a rule's `tests`, which apply other rules to the same value.
// `assay check --plan` prints the plan of any schema.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>

#include "format/formats.h"
#include "plan/tables.h"
#include "schema/analysis.h"
#include "schema/graph.h"

namespace assay::plan {

using json::Kind;
using json::Kinds;
using schema::Op;

// The loop over an object's members notes some of the names that it sees, each as a numbered flag. The first
// 56 flags are bits of one word, whose low byte `LoopChild::bits` has another use for.
inline constexpr std::uint32_t word_flags = 56;
constexpr std::uint64_t bit_of_flag(std::uint32_t flag) {
  return flag < word_flags ? std::uint64_t{0x100} << flag : 0;
}
// Stands in for a flag where no name is waited for. It lies in the low byte, so no real flag equals it.
inline constexpr std::uint64_t always_seen = 1;

struct Rule;

// One of the rules that a test combines. For an object, the flags often spare running it.
struct Operand {
  const Rule* rule = nullptr;
  std::uint64_t bits = 0;                             // it fails unless all of these flags are set,
  std::span<const std::uint32_t> further_flags = {};  // and these, which lie beyond the word,
  std::uint64_t one_of_bits = 0;                      // and at least one of these, if there are any
  std::uint64_t run_bits = always_seen;               // its rule passes unless one of these is set

  bool admits(std::uint64_t seen) const {
    return (seen & bits) == bits && (one_of_bits == 0 || (seen & one_of_bits) != 0);
  }
};

// An in-place applicator that the document must decide, or a custom keyword.
struct Test {
  Op op = Op::never;   // the `dependent*` keywords are conditions here
  bool marks = false;  // `unevaluated*` needs to know which children its operands evaluate
  std::span<Operand> operands = {};
  const KeywordCheck* custom = nullptr;
  const schema::Edge* edge = nullptr;  // for `property_dependencies`

  // The verdict of a test with operands, given a way to find theirs.
  template <class Passes>
  [[gnu::always_inline]] bool combines(Passes passes) const {
    if (is_union(op)) {
      bool passed = false;
      for (const Operand& operand : operands) {
        if (!passes(operand)) continue;
        if (op == Op::any_of && !marks) return true;
        if (op == Op::one_of && passed) return false;
        passed = true;
      }
      return passed;
    }
    if (op == Op::condition) return passes(operands[passes(operands[0]) ? 1 : 2]);
    return passes(operands[0]) != (op == Op::negation);
  }
};

// Says which of a rule's fields are in use, and so which of `run_functions` runs it.
enum class Shape : std::uint8_t {
  accept,
  reject,
  tests,           // tests and nothing else
  scalar,          // any other rule for a number or a string that has tests
  value_set,       // values and nothing else, for any kind but strings
  number,          // any NumberRule without tests
  number_range,    // one that surely passes between `above` and `below`
  string,          // any StringRule without tests
  string_set,      // one with only values
  string_length,   // one with only a length
  string_pattern,  // one with only a pattern
  string_format,   // one with only a built-in format
  array,           // any ArrayRule
  plain_array,     // one without tests, marks or `contains`
  uniform_array,   // a plain one with no prefix and no `uniqueItems`
  typed_array,     // a plain one that asks only for the kinds of its items
  typed_tuple,     // the same, with a prefix
  object,          // any ObjectRule
  checked_object,  // one without marks, and without flags beyond the word
  plain_object,    // one with a single child for each member, and with tests on the flags alone
  typed_object,    // a plain one that asks only for the kinds of its members, and whose table is not crowded
  sparse_object,   // a plain one that asks something of only one or two names
  uniform_object,  // a plain one that has no names
  presence,        // a Dispatch on whether the tag is there
  dispatch,        // any Dispatch
};
inline constexpr std::size_t shape_count = static_cast<std::size_t>(Shape::dispatch) + 1;

struct alignas(32) Rule {
  Shape shape = Shape::accept;
  std::span<const Test> tests = {};
  const ValueSet* values = nullptr;  // the only ones that can pass; for a Dispatch, those of the tag
};

inline constexpr Rule accept{Shape::accept};
inline constexpr Rule reject{Shape::reject};

using RulesByKind = std::array<const Rule*, json::kind_count>;
inline constexpr RulesByKind rejecting_rules = {&reject, &reject, &reject, &reject,
                                                &reject, &reject, &reject, &reject};

// What is asked of an item, a member or the whole document. By default, it accepts everything.
struct Child {
  const RulesByKind* rules = &rejecting_rules;
  Kinds settled = json::all_kinds;  // the kinds that pass without a rule
  Kinds unsettled = 0;              // the kinds that their rule may accept
  bool marks = false;               // the value counts as evaluated, for `unevaluated*`

  const Rule& rule(Kind kind) const { return *(*rules)[static_cast<std::size_t>(kind)]; }
  bool is_trivial() const { return settled == json::all_kinds; }
  bool may_accept(Kinds kinds) const { return ((settled | unsettled) & kinds) != 0; }

  // Whether the kind nearly always decides. It does for `type: integer`, since few write 1.0.
  bool is_typed() const {
    return unsettled == 0 || ((settled & bit(Kind::integer)) != 0 && unsettled == bit(Kind::real));
  }
};

inline constexpr Child rejecting_child{&rejecting_rules, 0};

// A rule's address with its shape in the bits that alignment leaves free, so that one load gives both.
class RuleRef {
 public:
  RuleRef() = default;
  explicit RuleRef(const Rule& rule)
      : bits_(reinterpret_cast<std::uintptr_t>(&rule) + static_cast<std::uintptr_t>(rule.shape)) {}

  Shape shape() const { return static_cast<Shape>(bits_ % alignof(Rule)); }
  template <class Struct>
  const Struct& as() const {
    return static_cast<const Struct&>(*reinterpret_cast<const Rule*>(bits_ & ~(alignof(Rule) - 1)));
  }

 private:
  static_assert(shape_count <= alignof(Rule));
  std::uintptr_t bits_ = 0;
};

// A child of the loops over members and items. Their speed is limited by loads that wait for other loads, so
// it holds copies of what they need, which `copy_rules` takes once all rules are built.
struct LoopChild : Child {
  LoopChild(Child child = {}) : Child(child) {}

  void copy_rules() {
    const auto to = [&](Kind kind) { return RuleRef((settled & bit(kind)) != 0 ? accept : rule(kind)); };
    integer = to(Kind::integer);
    string = to(Kind::string);
    array = to(Kind::array);
    object = to(Kind::object);
    bits |= settled;
  }

  std::uint64_t bits = 0;  // in the low byte, the settled kinds; above it, a property's flag
  RuleRef integer, string, array, object;
};

struct Range {
  std::uint64_t min = 0;
  std::uint64_t max = UINT64_MAX;

  bool holds(std::uint64_t count) const { return min <= count && count <= max; }
  bool is_unbounded() const { return min == 0 && max == UINT64_MAX; }
};

struct NumberRule : Rule {
  struct Bound {
    Op op;
    json::Number number;

    bool is_lower() const { return op == Op::minimum || op == Op::exclusive_minimum; }
    bool is_inclusive() const { return op == Op::minimum || op == Op::maximum; }
  };
  // A number whose double lies strictly between these meets every bound.
  double above = -HUGE_VAL;
  double below = HUGE_VAL;
  std::span<const Bound> bounds;
  std::span<const json::Divisor> divisors;
  json::Integers integers = json::Integers::not_required;
};

struct StringRule : Rule {
  NameTable<Name> strings;  // a copy of the table in `values`, which saves a load
  Range length;
  std::span<const regex::Pattern* const> patterns;
  std::span<const FormatCheck* const> formats;
  const regex::Pattern* first_pattern = nullptr;  // a copy too
  format::Check built_in_format = nullptr;        // the first format, if it can be called directly
};

// Where the children that `unevaluated*` applies to depend on the document, rules mark the evaluated ones by
// position, in a bit set.
enum class Marking : std::uint8_t {
  none,
  for_caller,  // into the set of the rule that applies this one
  for_itself,  // into a set of its own; `unevaluated` then applies to the children that are not in it
};

struct ContainerRule : Rule {
  Range size;
  Marking marking = Marking::none;
  bool marks_all = false;  // if it passes, the caller may count every child as evaluated
  Child unevaluated;
};

struct ArrayRule : ContainerRule {
  struct Contains {
    Child child;
    Range matches;
  };
  std::span<const LoopChild> prefix;
  LoopChild rest;
  std::span<const Contains> contains;
  bool unique = false;
};

// One loop looks each member up by name, checks its value against the child there, and collects the flags.
//
//   {"required": ["id"], "properties": {"id": I, "url": U}, "patternProperties": {"^x-": X},
//    "additionalProperties": false, "oneOf": [{"required": ["url"]}, {"required": ["path"]}]}
//
//   names    "id"     child I         flag 0      flags below `required_count` must all be seen
//            "url"    child U         flag 1
//            "path"   child nothing   flag 2      only the `oneOf` names it, so it is still additional
//            others   ---> groups: "^x-" has child X; otherwise nothing
//
//   tests    oneOf: needs flag 1 | needs flag 2
//
//   verdicts   flags 2 and 1   00     01     10     11        the tests, worked out ahead
//                              fail   pass   pass   fail
struct ObjectRule : ContainerRule {
  static constexpr std::uint32_t no_flag = UINT32_MAX;

  struct Property : Name {
    std::uint32_t flag = no_flag;
    LoopChild child;
  };
  struct PatternProperty {
    const regex::Pattern* pattern;
    Child child;
  };
  // What one subschema asks of an undeclared name: each pattern that matches it, or else `otherwise`.
  struct PatternGroup {
    std::span<const PatternProperty> patterns;
    Child otherwise;
  };

  // The entry for missing names has the child `undeclared`. If there are groups, it accepts only the kinds
  // that all of them accept too, and any other member is then checked against the groups.
  NameTable<Property> names;
  std::span<const PatternGroup> groups;
  LoopChild undeclared;  // for every name that is not in the table, whatever patterns it matches
  Child each_name;       // `propertyNames`
  std::uint32_t flag_count = 0;
  std::uint32_t required_count = 0;
  std::uint64_t required_bits = 0;  // the required flags that are in the word
  std::uint64_t test_bits = 0;      // every test passes unless one of these is seen
  const bool* verdicts = nullptr;   // if not null, indexed by the word of flags from bit `verdict_shift` up
  int verdict_shift = 0;
  std::uint64_t name_lengths = 0;    // a bit for the length of each name, modulo 64
  Shape loop = Shape::plain_object;  // the plain shape whose loop a `checked_object` uses; `tests` for none
};

// Picks an object's rule by the value of one member, its tag.
struct Dispatch : Rule {
  struct Case : Name {
    RuleRef rule;
  };
  Name tag;
  NameTable<Case> string_cases;        // the cases below again, for tags that are strings, as most are
  const Rule* const* cases = nullptr;  // by number in `values`; that of `missing` is for any other value
  const Rule* absent = nullptr;
};

constexpr bool is_dispatch(Shape shape) { return shape == Shape::presence || shape == Shape::dispatch; }

struct Plan {
  explicit Plan(std::size_t expected_bytes) : arena(expected_bytes) {}
  Arena arena;
  LoopChild entry;
  bool is_fully_fused = true;
  // For each node of the graph, a child that accepts only what the node does, and most often all of that.
  // The search for errors uses them to pass over the sound parts of a document.
  std::span<const Child> stand_ins;
};

// The plan refers to the graph. There is none where validation could loop on one value, a dynamic reference
// could fail, lowering does not know an assertion, or the plan would be out of proportion to the schema: the
// plain walk decides those. Must be called under `Budget::run`.
std::unique_ptr<const Plan> build_plan(const schema::Graph& graph, std::size_t fusing, Budget& budget);

}  // namespace assay::plan
