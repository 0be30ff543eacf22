// The plan: a schema rearranged so that most values are settled by one bit test, and most objects in one
// pass.
//
// A Node stands for a set of subschemas that all apply to one value, and has a Rule for each kind of value.
// `$ref` and `allOf` are gone, and so is any union or condition that the kind, or an object's tag, decides:
//
//   {"oneOf": [{"type": "string"}, {"$ref": "#/$defs/cat"}, {"$ref": "#/$defs/dog"}]}
//
//   Child ---- settled: string
//     `- Node -- object: Dispatch on "pet" -- "cat": ObjectRule {name -> Child, ...}
//            `-- others: reject            `- "dog": ObjectRule {name -> Child, ...}
//
// What cannot be decided ahead is left in a rule's `tests`, which apply other rules to the same value.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>

#include "format/formats.h"
#include "json/kind.h"
#include "json/number.h"
#include "plan/name_table.h"
#include "plan/value_set.h"
#include "schema/graph.h"
#include "support/arena.h"

namespace assay::plan {

struct Rule;

// A pass over an object notes the names that it sees as flags. The first of them are bits of one word, above
// a byte that `LinkedChild::bits` has another use for.
inline constexpr std::uint32_t word_flags = 56;
// For a test or an operand that waits for no name. It lies in that byte, where no flag can be taken for it.
inline constexpr std::uint64_t always_seen = 1;
constexpr std::uint64_t bit_of_flag(std::uint32_t flag) {
  return flag < word_flags ? std::uint64_t{0x100} << flag : 0;
}

// One of the rules that a test combines.
struct Operand {
  const Rule* rule = nullptr;
  // Names that an object needs to pass, as flags that the pass over it has already set or not.
  std::uint64_t bits = 0;  // those in the word
  std::span<const std::uint32_t> further_flags = {};
  std::uint64_t one_of_bits = 0;         // if not zero, it needs at least one of these too
  std::uint64_t run_bits = always_seen;  // without any of these, its rule passes

  bool admits(std::uint64_t seen) const {
    return (seen & bits) == bits && (one_of_bits == 0 || (seen & one_of_bits) != 0);
  }
};

// An in-place applicator, `enumeration` or `custom`. `dependent_*` are `condition`s here.
struct Test {
  schema::Op op = schema::Op::never;
  bool marks = false;  // what its operands evaluate is needed by `unevaluated*`
  std::span<const Operand> operands = {};
  const ValueSet* values = nullptr;
  const KeywordCheck* custom = nullptr;
  const schema::Edge* edge = nullptr;  // for `property_dependencies`

  // The verdict of a test with operands, given a way to find theirs.
  template <class Passes>
  [[gnu::always_inline]] bool combines(Passes passes) const {
    if (op == schema::Op::any_of || op == schema::Op::one_of) {
      bool passed = false;
      for (const Operand& operand : operands) {
        if (!passes(operand)) continue;
        if (op == schema::Op::any_of && !marks) return true;
        if (op == schema::Op::one_of && passed) return false;
        passed = true;
      }
      return passed;
    }
    if (op == schema::Op::condition) return passes(operands[passes(operands[0]) ? 1 : 2]);
    return passes(operands[0]) != (op == schema::Op::negation);
  }
};

// Says which struct a Rule is and which of its fields are in use, and so which function runs it.
enum class Shape : std::uint8_t {
  accept,
  reject,
  tests,   // and nothing else
  scalar,  // any other rule for a scalar that has tests
  number,
  number_range,  // surely passes between `above` and `below`
  string,
  string_set,      // only values
  string_length,   // only length
  string_pattern,  // only one pattern
  string_format,   // only one built-in format
  array,
  plain_array,    // no tests, marks or `contains`
  uniform_array,  // a plain one with no prefix and no `uniqueItems`
  typed_array,    // a plain one that asks only for the kinds of its items
  typed_tuple,    // the same, with a prefix
  object,
  checked_object,  // no marks, and no flags beyond the word
  plain_object,    // only one child for each member, and tests on the flags alone
  typed_object,    // a plain one that asks only for the kinds of its members, and is not crowded
  sparse_object,   // a plain one that asks nothing but of a few names
  uniform_object,  // a plain one that has no names
  presence,        // a dispatch on whether the tag is there
  dispatch,
};
inline constexpr std::size_t shape_count = static_cast<std::size_t>(Shape::dispatch) + 1;

struct alignas(32) Rule {
  Shape shape = Shape::accept;
  std::span<const Test> tests = {};
};

inline constexpr Rule accept{Shape::accept};
inline constexpr Rule reject{Shape::reject};

struct Node {
  std::array<const Rule*, json::kind_count> rules = {&reject, &reject, &reject, &reject,
                                                     &reject, &reject, &reject, &reject};
};

inline constexpr Node rejecting_node;

// By default, it accepts everything.
struct Child {
  const Node* node = &rejecting_node;
  json::Kinds settled = json::all_kinds;  // kinds that pass without a look at the node
  json::Kinds unsettled = 0;              // kinds that the node may accept
  bool marks = false;                     // a child that this applies to counts as evaluated

  const Rule& rule(json::Kind kind) const { return *node->rules[static_cast<std::size_t>(kind)]; }
  bool is_trivial() const { return settled == json::all_kinds; }
  bool may_accept(json::Kinds kinds) const { return ((settled | unsettled) & kinds) != 0; }

  // Whether the kind nearly always decides. It does for `type: integer`, since few write 1.0.
  bool is_typed() const {
    const bool takes_integers = (settled & bit(json::Kind::integer)) != 0;
    return unsettled == 0 || (takes_integers && unsettled == bit(json::Kind::real));
  }
};

inline constexpr Child rejecting_child{&rejecting_node, 0};

// A rule's address, with its shape in the bits that alignment leaves free.
class Link {
 public:
  Link() = default;
  explicit Link(const Rule& rule)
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

// A child of the loops over members and items. What limits those is the loads that must wait for a name to be
// found, so once its node is finished, the child takes a copy of what they need from it.
struct LinkedChild : Child {
  LinkedChild(Child child = {}) : Child(child) {}

  void link() {
    const auto to = [&](json::Kind kind) { return Link((settled & bit(kind)) != 0 ? accept : rule(kind)); };
    integer = to(json::Kind::integer);
    string = to(json::Kind::string);
    array = to(json::Kind::array);
    object = to(json::Kind::object);
    bits |= settled;
  }

  // In the low byte, the settled kinds. Above it, a property's flag.
  std::uint64_t bits = 0;
  Link integer, string, array, object;
};

struct Range {
  std::uint64_t min = 0;
  std::uint64_t max = UINT64_MAX;

  bool holds(std::uint64_t count) const { return min <= count && count <= max; }
  bool is_unbounded() const { return min == 0 && max == UINT64_MAX; }
};

struct NumberRule : Rule {
  struct Bound {
    schema::Op op;
    json::Number number;
  };
  // A number whose double lies strictly between these meets every bound.
  double above = -HUGE_VAL;
  double below = HUGE_VAL;
  std::span<const Bound> bounds;
  std::span<const json::Divisor> divisors;
  json::Integers integers = json::Integers::not_required;
  const ValueSet* values = nullptr;
};

struct StringRule : Rule {
  const ValueSet* values = nullptr;
  NameTable<Name> strings;  // those of `values`, a step nearer
  Range length;
  std::span<const regex::Pattern* const> patterns;
  std::span<const FormatCheck* const> formats;
  const regex::Pattern* first_pattern = nullptr;  // a step nearer too
  format::Check built_in_format = nullptr;        // the first of the formats, called directly
};

// Where the children that `unevaluated*` applies to depend on the document, rules mark the evaluated ones
// by position, in a bit set.
enum class Marking : std::uint8_t {
  none,
  for_caller,  // into the set of the rule that applies this one
  for_itself,  // into a set of its own, which `unevaluated` then reads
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
  std::span<const LinkedChild> prefix;
  LinkedChild rest;
  std::span<const Contains> contains;
  bool unique = false;
};

struct ObjectRule : ContainerRule {
  static constexpr std::uint32_t no_flag = UINT32_MAX;

  struct Property : Name {
    std::uint32_t flag = no_flag;  // set once the name is seen
    LinkedChild child;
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

  // The entry for undeclared names has the child that they all get. If there are `groups`, it refuses every
  // kind that they do not all leave alone, and they have the last word.
  NameTable<Property> names;
  std::span<const PatternGroup> groups;
  LinkedChild undeclared;  // that child as it is
  Child each_name;
  std::uint32_t flag_count = 0;
  std::uint32_t required_count = 0;  // the first flags are those of the required names
  std::uint64_t required_bits = 0;   // as far as they are in the word
  std::uint64_t test_bits = 0;       // unless the pass sees one of these, every test passes
  // If not null, the verdict of the tests for each combination of the flags from `verdict_shift` up.
  const bool* verdicts = nullptr;
  int verdict_shift = 0;
  std::uint64_t name_lengths = 0;    // a bit for each, modulo 64
  Shape pass = Shape::plain_object;  // the plain shape that does the rest of a `checked_object`
};

// Picks an object's rule by the value of one member.
struct Dispatch : Rule {
  struct Case : Name {
    Link link;
  };
  Name tag;
  NameTable<Case> string_cases;  // the same as below, for the usual kind of tag
  const ValueSet* values = nullptr;
  const Rule* const* cases = nullptr;  // by number; that of `missing` is for any other value
  const Rule* absent = nullptr;
};

struct Plan {
  explicit Plan(std::size_t expected_bytes) : arena(expected_bytes) {}
  Arena arena;
  LinkedChild entry;
  bool is_fully_fused = true;
  // For each node of the graph, a child that accepts only what the node does, and most often all of that.
  std::span<const Child> stand_ins;
};

// The plan refers to the graph. There is none where validation could loop on one value, a dynamic reference
// could fail, or the plan would be out of proportion to the schema: the plain walk decides those.
// Must be called under `Budget::run`.
std::unique_ptr<const Plan> build_plan(const schema::Graph& graph, std::size_t fusing, Budget& budget);

}  // namespace assay::plan
