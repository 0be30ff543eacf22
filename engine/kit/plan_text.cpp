// Writes a plan as text. Rules are numbered in the order in which the text first mentions them, so nothing
// depends on an address or on the order in which they were built.
//
//   {"properties": {"age": {"type": "integer", "minimum": 0}}, "required": ["age"]}
//
//   entry: null, boolean, number, string, array, object #1
//   #1 plain_object
//     required "age": integer #2, real #3
//     other names: anything
//   #2 number_range
//     ...
#include "kit/plan_text.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/compiled.h"
#include "kit/display.h"
#include "support/text.h"

namespace assay::plan {
namespace {

constexpr std::array<std::string_view, json::kind_count> kind_names = {"null", "false",  "true",  "integer",
                                                                       "real", "string", "array", "object"};

std::string_view op_name(Op op) {
  switch (op) {
    case Op::minimum: return "minimum";
    case Op::exclusive_minimum: return "exclusiveMinimum";
    case Op::maximum: return "maximum";
    case Op::exclusive_maximum: return "exclusiveMaximum";
    case Op::any_of: return "anyOf";
    case Op::one_of: return "oneOf";
    case Op::negation: return "not";
    case Op::condition: return "if, then, else";
    case Op::property_dependencies: return "propertyDependencies";
    default: return "allOf";
  }
}

class Dumper {
 public:
  // A rule holds only the address of a format's or a custom keyword's check. The graph has the names.
  explicit Dumper(const schema::Graph& graph) {
    for (const schema::Node& node : graph.nodes) {
      for (const schema::Keyword& keyword : node.keywords) {
        if (keyword.op == Op::format) check_names_.try_emplace(keyword.format, keyword.value.to_json());
        if (keyword.op == Op::custom) check_names_.try_emplace(keyword.custom, quote(keyword.name));
      }
    }
  }

  std::string dump(const Plan& plan) {
    if (!plan.is_fully_fused) text_ = "fusing reached its limit, so some subschemas are checked one by one\n";
    text_ += "entry: " + describe(plan.entry) + "\n";
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      const auto [rule, kind] = rules_[i];
      text_ += fmt::format("#{} {}\n", i + 1, shape_names[static_cast<std::size_t>(rule->shape)]);
      write_rule(*rule, kind);
    }
    return std::move(text_);
  }

 private:
  template <class... Parts>
  void line(fmt::format_string<Parts...> form, Parts&&... parts) {
    text_.append("  ").append(printable(fmt::format(form, std::forward<Parts>(parts)...))).append("\n");
  }

  // "#3". The rule itself is written later.
  std::string mention(const Rule& rule, Kind kind) {
    if (&rule == &accept || &rule == &reject) return &rule == &accept ? "accept" : "reject";
    const auto [entry, is_new] = numbers_.try_emplace(&rule, rules_.size() + 1);
    if (is_new) rules_.emplace_back(&rule, kind);
    return fmt::format("#{}", entry->second);
  }

  // The kinds that can pass, each with its rule unless it always does: "null, string #3".
  std::string describe(const Child& child) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < json::kind_count && !child.is_trivial(); ++i) {
      const auto kind = static_cast<Kind>(i);
      const json::Kinds pair = kind < Kind::integer ? json::boolean_kinds : json::number_kinds;
      if ((pair & bit(kind)) != 0 && (child.settled & pair) == pair) {
        parts.emplace_back(pair == json::boolean_kinds ? "boolean" : "number");
        ++i;
      } else if ((child.settled & bit(kind)) != 0) {
        parts.emplace_back(kind_names[i]);
      } else if (&child.rule(kind) != &reject) {
        parts.push_back(fmt::format("{} {}", kind_names[i], mention(child.rule(kind), kind)));
      }
    }
    if (parts.empty()) parts.emplace_back(child.is_trivial() ? "anything" : "nothing");
    return fmt::format("{}{}", fmt::join(parts, ", "), child.marks ? " (marks)" : "");
  }

  static std::string describe(Range range) {
    if (range.max == UINT64_MAX) return fmt::format("{} or more", range.min);
    return fmt::format("{} to {}", range.min, range.max);
  }

  // The names that have these bits, and these further flags, in the object rule that is being written.
  std::string flagged(std::uint64_t bits, std::span<const std::uint32_t> further = {}) const {
    std::string names;
    for (std::uint32_t flag = 0; flag < word_flags; ++flag) {
      if ((bits & bit_of_flag(flag)) != 0) names.append(" ").append(quote(flag_names_[flag]));
    }
    for (const std::uint32_t flag : further) names.append(" ").append(quote(flag_names_[flag]));
    return names;
  }

  void write_rule(const Rule& rule, Kind kind) {
    if (is_dispatch(rule.shape)) {
      write(static_cast<const Dispatch&>(rule));
    } else if (rule.shape == Shape::value_set) {
      write_values(rule.values);
    } else if (kind == Kind::object) {
      write(static_cast<const ObjectRule&>(rule));
    } else if (kind == Kind::array) {
      write(static_cast<const ArrayRule&>(rule));
    } else if (kind == Kind::string) {
      write(static_cast<const StringRule&>(rule));
    } else if (kind >= Kind::integer) {
      write(static_cast<const NumberRule&>(rule));
    }
    for (const Test& test : rule.tests) write(test, kind);
  }

  void write_values(const ValueSet* values) {
    if (values == nullptr) return;
    std::vector<std::string> texts;
    for (const Value& value : values->values().subspan(1)) texts.push_back(value.to_json());
    std::sort(texts.begin(), texts.end());
    line("one of: {}", fmt::join(texts, ", "));
  }

  void write(const Test& test, Kind kind) {
    if (test.op == Op::custom) return line("custom keyword {}", check_names_[test.custom]);
    line("{}{}", op_name(test.op), test.marks ? " (marks)" : "");
    if (test.edge != nullptr) line("  where {} is {}", quote(test.edge->name), quote(test.edge->second_name));
    for (const Operand& operand : test.operands) {
      std::string guards = flagged(operand.bits, operand.further_flags);
      if (!guards.empty()) guards.insert(0, ", needs");
      if (operand.one_of_bits != 0) guards += ", needs one of" + flagged(operand.one_of_bits);
      if (operand.run_bits != always_seen) guards += ", passes without" + flagged(operand.run_bits);
      line("  {}{}", mention(*operand.rule, kind), guards);
    }
  }

  void write(const NumberRule& rule) {
    if (rule.integers == json::Integers::by_value) line("whole");
    if (rule.integers == json::Integers::by_spelling) line("written as an integer");
    for (const NumberRule::Bound& bound : rule.bounds)
      line("{} {}", op_name(bound.op), json::to_string(bound.number));
    for (const json::Divisor& divisor : rule.divisors)
      line("multipleOf {}", json::to_string(divisor.value()));
    write_values(rule.values);
    if (rule.shape == Shape::number_range) line("surely passes between {} and {}", rule.above, rule.below);
  }

  void write(const StringRule& rule) {
    write_values(rule.values);
    if (!rule.length.is_unbounded()) line("length {}", describe(rule.length));
    for (const regex::Pattern* pattern : rule.patterns) line("pattern {}", quote(pattern->source()));
    for (const FormatCheck* format : rule.formats) line("format {}", check_names_[format]);
  }

  void write_container(const ContainerRule& rule) {
    if (!rule.size.is_unbounded()) line("size {}", describe(rule.size));
    if (rule.marks_all) line("marks every child for its caller");
    if (rule.marking == Marking::for_caller) line("marks for its caller");
    if (rule.marking == Marking::for_itself) line("unmarked children: {}", describe(rule.unevaluated));
  }

  void write(const ArrayRule& rule) {
    for (std::size_t i = 0; i < rule.prefix.size(); ++i) line("item {}: {}", i, describe(rule.prefix[i]));
    line("{}items: {}", rule.prefix.empty() ? "" : "other ", describe(rule.rest));
    for (const ArrayRule::Contains& contains : rule.contains)
      line("contains {}: {}", describe(contains.matches), describe(contains.child));
    if (rule.unique) line("unique");
    write_container(rule);
  }

  void write(const ObjectRule& rule) {
    flag_names_.assign(rule.flag_count, {});
    for (const ObjectRule::Property& property : rule.names.entries().subspan(1)) {
      if (property.flag != ObjectRule::no_flag) flag_names_[property.flag] = property.text();
      line("{}{}: {}", property.flag < rule.required_count ? "required " : "", quote(property.text()),
           describe(property.child));
    }
    line("other names: {}", describe(rule.undeclared));
    for (const ObjectRule::PatternGroup& group : rule.groups) {
      for (const ObjectRule::PatternProperty& property : group.patterns)
        line("  matching {}: {}", quote(property.pattern->source()), describe(property.child));
      line("  matching none of those: {}", describe(group.otherwise));
    }
    if (!rule.each_name.is_trivial())
      line("each name: {}", mention(rule.each_name.rule(Kind::string), Kind::string));
    write_container(rule);
    if (rule.shape == Shape::checked_object)
      line("pass: {}", shape_names[static_cast<std::size_t>(rule.loop)]);
    if (rule.test_bits != 0 && (rule.test_bits & always_seen) == 0)
      line("the tests pass without{}", flagged(rule.test_bits));
    if (rule.verdicts == nullptr) return;
    const std::span verdicts(rule.verdicts, std::size_t{1} << (rule.flag_count - rule.required_count));
    line("verdicts by{}: {:d}", flagged(~rule.required_bits & (bit_of_flag(rule.flag_count - 1) * 2 - 1)),
         fmt::join(verdicts, ""));
  }

  void write(const Dispatch& dispatch) {
    line("on {}", quote(dispatch.tag.text()));
    const std::span<const Value> values = dispatch.values->values();
    for (std::size_t number = 1; number < values.size(); ++number)
      line("{}: {}", values[number].to_json(), mention(*dispatch.cases[number], Kind::object));
    line("{}: {}", values.size() > 1 ? "other values" : "present",
         mention(*dispatch.cases[ValueSet::missing], Kind::object));
    line("absent: {}", mention(*dispatch.absent, Kind::object));
  }

  std::string text_;
  std::vector<std::pair<const Rule*, Kind>> rules_;  // in the order of their numbers
  std::unordered_map<const Rule*, std::size_t> numbers_;
  std::unordered_map<const void*, std::string> check_names_;
  std::vector<std::string_view> flag_names_;
};

}  // namespace

std::string describe(const Schema& schema) {
  const Compiled& compiled = compiled_of(schema);
  if (compiled.plan == nullptr) return "no plan: each document is checked keyword by keyword\n";
  return Dumper(compiled.graph).dump(*compiled.plan);
}

}  // namespace assay::plan
