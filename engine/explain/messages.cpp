#include "explain/messages.h"

#include <fmt/format.h>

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

void append_shown(std::string& text, const Value& value) {
  if (value.type() == Type::string) {
    append_name(text, value.string());
  } else {
    text += value.to_json(64);
  }
}

std::string show(Value value) {
  std::string text;
  append_shown(text, value);
  return text;
}

// Room for most messages, so that building one allocates once.
std::string begin_message(std::string_view start) {
  std::string text;
  text.reserve(200);
  text += start;
  return text;
}

// Appends "a, b or c" to a text.
class List {
 public:
  explicit List(std::string& text) : text_(text) {}

  // The text, ready for one more item.
  std::string& next() {
    if (size_++ != 0) {
      last_comma_ = text_.size();
      text_ += ", ";
    }
    return text_;
  }
  std::size_t size() const { return size_; }
  void finish(std::string_view conjunction) {
    if (size_ > 1) text_.replace(last_comma_, 1, conjunction);
  }

 private:
  std::string& text_;
  std::size_t size_ = 0;
  std::size_t last_comma_ = 0;
};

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

std::string expected_one_of(std::span<const Value> allowed, std::size_t total, const Value& actual) {
  std::string message = begin_message("expected ");
  append_values(message, allowed, total);
  message += ", got ";
  append_shown(message, actual);
  return message;
}

std::string suggest_value(std::span<const Value> allowed, const Value& actual, Budget& budget) {
  if (actual.type() != Type::string || allowed.size() < 2) return "";
  Speller speller{actual.string(), budget};
  for (const Value& value : allowed) {
    if (value.type() == Type::string) speller.consider(value.string());
  }
  return speller.suggestion();
}

std::string describe_enum(const Keyword& keyword, const Value& instance, Hints hints, Budget& budget) {
  const std::size_t total = keyword.value.size();
  const std::size_t wanted = hints == Hints::wanted ? total : std::min<std::size_t>(total, 100);
  budget.spend(wanted);
  std::vector<Value> allowed;
  allowed.reserve(wanted);
  for (const Value& value : keyword.value.items()) {
    if (allowed.size() == wanted) break;
    allowed.push_back(value);
  }
  std::string message = expected_one_of(allowed, total, instance);
  if (hints == Hints::wanted) message += suggest_value(allowed, instance, budget);
  return message;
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
    default: return {{}, invalid_value, expected_types(0, instance)};
  }
}

std::string sentence(const Fault& fault, const Value& instance, Hints hints, Budget& budget) {
  const Keyword& keyword = *fault.keyword;
  const auto expected = [&](std::string_view what) {
    return fmt::format("expected {} {}, got {}", what, show(keyword.value), show(instance));
  };
  switch (keyword.op) {
    case Op::type: return expected_types(named_kinds(keyword), instance);
    case Op::constant: return expected_one_of({&keyword.value, 1}, 1, instance);
    case Op::enumeration: return describe_enum(keyword, instance, hints, budget);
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

// A branch by its position, and by its title, the reference that it is or the properties that it requires.
std::string name_branch(const schema::Node& branch, std::size_t position) {
  for (const schema::Note& note : branch.notes) {
    if (note.name == "title") return fmt::format("{} ({})", position, show(note.value));
  }
  for (const Keyword& keyword : branch.keywords) {
    if (keyword.op == Op::ref) return fmt::format("{} ({})", position, show(keyword.value));
  }
  for (const Keyword& keyword : branch.keywords) {
    if (keyword.op == Op::required && keyword.value.type() == Type::array)
      return fmt::format("{} (requires {})", position, show(keyword.value));
  }
  return std::to_string(position);
}

}  // namespace

json::Kinds named_kinds(const Keyword& type) {
  return type.integers == json::Integers::not_required ? type.kinds : type.kinds & ~json::bit(Kind::real);
}

std::string expected_types(json::Kinds kinds, const Value& actual) {
  const bool any_number = (kinds & json::bit(Kind::real)) != 0;
  const std::pair<json::Kinds, std::string_view> names[] = {
      {json::bit(Kind::string), "string"}, {json::number_kinds, any_number ? "number" : "integer"},
      {json::boolean_kinds, "boolean"},    {json::bit(Kind::array), "array"},
      {json::bit(Kind::object), "object"}, {json::bit(Kind::null), "null"}};
  std::string message = begin_message(kinds == 0 ? "expected no value here" : "expected ");
  List list{message};
  for (const auto& [named, name] : names) {
    if ((kinds & named) != 0) list.next() += name;
  }
  list.finish(" or");
  message += ", got ";
  if (actual.type() != Type::null) message.append(to_string(actual.type())) += ' ';
  append_shown(message, actual);
  return message;
}

void append_values(std::string& text, std::span<const Value> values, std::size_t total) {
  if (values.empty()) text += "no value here";
  if (values.size() > 2) text += "one of ";
  const std::size_t enough = text.size() + 300;
  List list{text};
  while (list.size() < values.size() && text.size() < enough) {
    const Value& value = values[list.size()];
    append_shown(list.next(), value);
  }
  if (const std::size_t more = total - list.size(); more != 0) list.next() += fmt::format("{} more", more);
  list.finish(" or");
}

std::string expected_values(std::span<const Value> allowed, Value actual, Budget& budget) {
  return expected_one_of(allowed, allowed.size(), actual) + suggest_value(allowed, actual, budget);
}

Complaint describe(const Fault& fault, const Value& instance, Hints hints, Budget& budget) {
  const Keyword& keyword = *fault.keyword;
  if (keyword.op == Op::never) {
    Complaint refusal = describe_refusal(fault.refused, instance);
    if (!keyword.name.empty()) refusal.message += fmt::format(", which is {}", keyword.name);
    return refusal;
  }
  if (keyword.op == Op::contains) return describe_contains(keyword, fault.first);
  Complaint complaint{keyword.name, code_of(keyword.op), sentence(fault, instance, hints, budget)};
  if (keyword.op == Op::required && keyword.value.type() == Type::object) {
    complaint.within_property = &keyword.edges[fault.first];
  }
  return complaint;
}

std::optional<Complaint> describe_alternatives(const Keyword& keyword, std::span<const Fault> faults,
                                               const Value& instance, Budget& budget) {
  constexpr std::size_t max_listed = 4;
  std::vector<Complaint> distinct;
  for (const Fault& fault : faults) {
    budget.spend(32);
    Complaint next = describe(fault, instance, Hints::none, budget);
    const auto same = [&](const Complaint& other) { return other.message == next.message; };
    if (std::none_of(distinct.begin(), distinct.end(), same)) distinct.push_back(std::move(next));
    if (distinct.size() > max_listed) break;
  }
  if (distinct.size() == 1) return std::nullopt;

  Complaint all{keyword.name, distinct[0].code, "no alternative matches: "};
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    if (i != 0) all.message += "; or ";
    all.message += i < max_listed ? distinct[i].message : "others";
    if (distinct[i].code != all.code) all.code = invalid_value;
  }
  return all;
}

Complaint describe_several_matches(const schema::Graph& graph, const Keyword& keyword,
                                   std::span<const std::size_t> matches) {
  constexpr std::size_t max_named = 8;
  std::string message = "expected exactly one alternative to match, but ";
  List list{message};
  for (const std::size_t match : matches.first(std::min(matches.size(), max_named))) {
    list.next() += name_branch(graph.nodes[keyword.edges[match].node], match);
  }
  if (matches.size() > max_named) list.next() += fmt::format("{} more", matches.size() - max_named);
  list.finish(" and");
  return {keyword.name, invalid_value, message + " do"};
}

}  // namespace assay::explain
