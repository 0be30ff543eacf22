#include "explain/messages.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "explain/spelling.h"
#include "support/text.h"

namespace assay::explain {
namespace {

using json::Kind;
using schema::Keyword;
using schema::Op;

std::string show(Value value) {
  return value.type() == Type::string ? show_name(value.string()) : value.to_json(64);
}

std::string show_with_type(Value value) {
  return value.type() == Type::null ? "null" : fmt::format("{} {}", to_string(value.type()), show(value));
}

// a, b or c
std::string join(std::span<const std::string> words, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i != 0) text += i + 1 == words.size() ? conjunction : ", ";
    text += words[i];
  }
  return text;
}

std::string expected_count(std::string_view bound, std::uint64_t expected, std::string_view one,
                           std::string_view many, std::size_t actual) {
  return fmt::format("expected {} {} {}, got {}", bound, expected, expected == 1 ? one : many, actual);
}

std::string describe_size(const Keyword& keyword, Value instance) {
  const bool least =
      keyword.op == Op::min_length || keyword.op == Op::min_items || keyword.op == Op::min_properties;
  const std::string_view bound = least ? "at least" : "at most";
  if (instance.type() == Type::string) {
    const std::size_t length = count_code_points(instance.string());
    return expected_count(bound, keyword.count, "character", "characters", length) + " in " + show(instance);
  }
  if (instance.type() == Type::array)
    return expected_count(bound, keyword.count, "item", "items", instance.size());
  return expected_count(bound, keyword.count, "property", "properties", instance.size());
}

std::string describe_enum(const Keyword& keyword, Value instance, Budget& budget) {
  std::vector<Value> allowed;
  for (const Value value : keyword.value.items()) allowed.push_back(value);
  budget.spend(allowed.size());
  return expected_values(allowed, instance, budget);
}

Complaint describe_contains(const Keyword& keyword, std::size_t matches) {
  const bool few = matches < keyword.count;
  std::string_view name = "maxContains";
  if (few) name = keyword.count == 1 ? keyword.name : "minContains";
  return {name, invalid_value,
          expected_count(few ? "at least" : "at most", few ? keyword.count : keyword.max_count,
                         "item that matches \"contains\"", "items that match \"contains\"", matches)};
}

Complaint describe_refusal(const Step& refused, Value instance) {
  switch (refused.to) {
    case Step::To::member:
    case Step::To::name: return {{}, extra_field, "unexpected property " + show_name(refused.name)};
    case Step::To::item:
      return {{}, invalid_value, fmt::format("unexpected item at index {}", refused.index)};
    default: return {{}, invalid_value, "expected no value here, got " + show_with_type(instance)};
  }
}

std::string sentence(const Fault& fault, Value instance, Budget& budget) {
  const Keyword& keyword = *fault.keyword;
  const auto expected = [&](std::string_view what) {
    return fmt::format("expected {} {}, got {}", what, show(keyword.value), show(instance));
  };
  switch (keyword.op) {
    case Op::type: return expected_types(named_kinds(keyword), instance);
    case Op::constant: return expected_values({&keyword.value, 1}, instance, budget);
    case Op::enumeration: return describe_enum(keyword, instance, budget);
    case Op::minimum: return expected("at least");
    case Op::exclusive_minimum: return expected("more than");
    case Op::maximum: return expected("at most");
    case Op::exclusive_maximum: return expected("less than");
    case Op::multiple_of: return expected("a multiple of");
    case Op::pattern: return expected("a string that matches");
    case Op::format: return expected(fmt::format("a string with {}", keyword.name));
    case Op::custom: return expected(fmt::format("a value that satisfies {}:", show_name(keyword.name)));
    case Op::negation: return expected("a value that does not match");
    case Op::unique_items:
      return fmt::format("expected unique items, but items {} and {} are equal", fault.first, fault.second);
    case Op::required: return "missing required property " + show_name(keyword.edges[fault.first].name);
    case Op::dependent_required:
      return fmt::format("missing property {}, which is required when {} is present",
                         show_name(keyword.edges[fault.first].second_name),
                         show_name(keyword.edges[fault.first].name));
    case Op::any_of:
    case Op::one_of:
      return fmt::format("expected a value that matches {} one of {} alternatives, got {}, which matches {}",
                         keyword.op == Op::any_of ? "at least" : "exactly", keyword.edges.size(),
                         show(instance), fault.first == 0 ? "none" : "several");
    default: return describe_size(keyword, instance);
  }
}

std::string_view code_of(Op op) {
  switch (op) {
    case Op::required:
    case Op::dependent_required:
    case Op::min_properties: return missing_field;
    case Op::max_properties: return extra_field;
    case Op::type:
    case Op::enumeration:
    case Op::pattern:
    case Op::format: return type_mismatch;
    default: return invalid_value;
  }
}

// A branch by its position, and by its title or the reference that it is.
std::string name_branch(const schema::Node& branch, std::size_t position) {
  for (const schema::Note& note : branch.notes) {
    if (note.name == "title") return fmt::format("{} ({})", position, show(note.value));
  }
  for (const Keyword& keyword : branch.keywords) {
    if (keyword.op == Op::ref) return fmt::format("{} ({})", position, show(keyword.value));
  }
  return std::to_string(position);
}

}  // namespace

json::Kinds named_kinds(const Keyword& type) {
  return type.integers == json::Integers::not_required ? type.kinds : type.kinds & ~json::bit(Kind::real);
}

std::string expected_types(json::Kinds kinds, Value actual) {
  const bool any_number = (kinds & json::bit(Kind::real)) != 0;
  const std::pair<json::Kinds, const char*> names[] = {
      {json::bit(Kind::string), "string"}, {json::number_kinds, any_number ? "number" : "integer"},
      {json::boolean_kinds, "boolean"},    {json::bit(Kind::array), "array"},
      {json::bit(Kind::object), "object"}, {json::bit(Kind::null), "null"}};
  std::vector<std::string> expected;
  for (const auto& [named, name] : names) {
    if ((kinds & named) != 0) expected.emplace_back(name);
  }
  if (expected.empty()) expected.emplace_back("no value here");
  return fmt::format("expected {}, got {}", join(expected, " or "), show_with_type(actual));
}

std::string list_values(std::span<const Value> values) {
  constexpr std::size_t max_bytes = 400;
  std::vector<std::string> shown;
  std::size_t bytes = 0;
  std::size_t seen = 0;
  for (; seen < values.size() && bytes < max_bytes; ++seen) {
    std::string text = show(values[seen]);
    if (std::find(shown.begin(), shown.end(), text) != shown.end()) continue;
    bytes += text.size() + 2;
    shown.push_back(std::move(text));
  }
  if (seen < values.size()) shown.push_back(fmt::format("{} more", values.size() - seen));
  if (shown.empty()) return "no value here";
  return (shown.size() > 2 ? "one of " : "") + join(shown, " or ");
}

std::string expected_values(std::span<const Value> allowed, Value actual, Budget& budget) {
  std::string message = fmt::format("expected {}, got {}", list_values(allowed), show(actual));
  if (actual.type() != Type::string || allowed.size() < 2) return message;
  Speller speller{actual.string(), budget};
  for (const Value value : allowed) {
    if (value.type() == Type::string) speller.consider(value.string());
  }
  return message + speller.suggestion();
}

Complaint describe(const Fault& fault, Value instance, Budget& budget) {
  const Keyword& keyword = *fault.keyword;
  if (keyword.op == Op::never) return describe_refusal(fault.refused, instance);
  if (keyword.op == Op::contains) return describe_contains(keyword, fault.first);
  return {keyword.name, code_of(keyword.op), sentence(fault, instance, budget)};
}

Complaint describe_several_matches(const schema::Graph& graph, const Keyword& keyword,
                                   std::span<const std::size_t> matches) {
  constexpr std::size_t max_named = 8;
  std::vector<std::string> names;
  for (const std::size_t match : matches.first(std::min(matches.size(), max_named))) {
    names.push_back(name_branch(graph.nodes[keyword.edges[match].node], match));
  }
  if (matches.size() > max_named) names.push_back(fmt::format("{} more", matches.size() - max_named));
  return {keyword.name, invalid_value,
          fmt::format("expected exactly one alternative to match, but {} do", join(names, " and "))};
}

}  // namespace assay::explain
