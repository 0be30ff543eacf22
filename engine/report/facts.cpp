#include "report/facts.h"

#include <fmt/format.h>

#include <algorithm>

#include "json/tape.h"
#include "report/messages.h"
#include "report/spelling.h"
#include "support/text.h"
#include "support/uri.h"

namespace assay::report {
namespace {

using json::Kind;
using To = walk::Step::To;

Reason reason_of(const Fault& fault) {
  const Op op = fault.keyword->op;
  const std::size_t matches = fault.failure.first;
  if (op == Op::constant) return Reason::value;
  if (schema::is_union(op)) return matches == 0 ? Reason::no_alternative : Reason::several_alternatives;
  if (op == Op::contains) return matches < fault.keyword->count ? Reason::min_contains : Reason::max_contains;
  if (op == Op::never && fault.refused.to == To::root) return Reason::type;
  if (op == Op::never)
    return fault.refused.to == To::item ? Reason::unexpected_item : Reason::unexpected_property;
  const auto* const row =
      std::ranges::find_if(reasons, [&](const ReasonRow& known) { return known.op == op; });
  return row == reasons.end() ? Reason::custom : row->reason;  // which suits any keyword
}

std::vector<std::string> type_names(json::Kinds kinds) {
  const bool any_number = (kinds & json::bit(Kind::real)) != 0;
  const std::pair<json::Kinds, const char*> all[] = {
      {json::bit(Kind::string), "string"}, {json::number_kinds, any_number ? "number" : "integer"},
      {json::boolean_kinds, "boolean"},    {json::bit(Kind::array), "array"},
      {json::bit(Kind::object), "object"}, {json::bit(Kind::null), "null"}};
  std::vector<std::string> names;
  for (const auto& [named, name] : all) {
    if ((kinds & named) != 0) names.emplace_back(name);
  }
  return names;
}

// A branch's title, the reference that it is, or the properties that it requires.
Value label_of(const schema::Node& branch) {
  for (const schema::Note& note : branch.notes) {
    if (note.name == "title") return note.value;
  }
  for (const Keyword& keyword : branch.keywords) {
    if (keyword.op == Op::ref) return keyword.value;
  }
  for (const Keyword& keyword : branch.keywords) {
    if (keyword.op == Op::required && keyword.value.type() == Type::array) return keyword.value;
  }
  return {};
}

void fill_expected(Expected& expected, const schema::Graph& graph, const Keyword& keyword, Reason reason) {
  const Value value = keyword.value;
  switch (keyword.op) {
    case Op::type: {
      const bool only_integers = keyword.integers != json::Integers::not_required;
      expected.types = type_names(only_integers ? keyword.kinds & ~json::bit(Kind::real) : keyword.kinds);
      break;
    }
    case Op::constant:
    case Op::enumeration:
      schema::each_constant(keyword, [&](Value allowed) { expected.values.push_back(allowed.to_json()); });
      break;
    case Op::minimum:
    case Op::exclusive_minimum:
    case Op::maximum:
    case Op::exclusive_maximum:
    case Op::multiple_of: expected.limit = value.to_json(); break;
    case Op::pattern: expected.pattern = value.string(); break;
    case Op::format: expected.format = value.string(); break;
    case Op::never: expected.access = keyword.name; break;
    case Op::any_of:
    case Op::one_of:
      for (const auto& edge : keyword.edges)
        expected.branches.push_back(label_of(graph.nodes[edge.node]).to_json());
      break;
    default:
      if (reason == Reason::negation || reason == Reason::custom) expected.schema = value.to_json();
      if (!row_of(reason).one.empty())
        expected.limit = std::to_string(reason == Reason::max_contains ? keyword.max_count : keyword.count);
  }
}

constexpr bool needs_escape(char c) { return c == '~' || c == '/'; }

// The walk may have used nearly all of the stack by now, so this must not recurse.
std::string keyword_location(const schema::Graph& graph, const Frame& last) {
  std::vector<const Frame*> frames;
  frames.reserve(32);
  for (const Frame* frame = &last; frame->parent != nullptr; frame = frame->parent) frames.push_back(frame);
  std::string pointer;
  for (; !frames.empty(); frames.pop_back()) {
    const Keyword& applicator = *frames.back()->parent->keyword;
    if (is_reference(applicator)) {
      append_pointer_token(pointer, applicator.name);
    } else {
      pointer += graph.nodes[frames.back()->node].step;
    }
  }
  return pointer;
}

}  // namespace

std::string_view name_of(const Keyword& keyword, Reason reason) {
  if (reason == Reason::max_contains) return "maxContains";
  return reason == Reason::min_contains && keyword.count != 1 ? "minContains" : keyword.name;
}

std::string_view applicator_of(const schema::Graph& graph, const Frame& frame) {
  if (frame.parent == nullptr) return "false";
  const Keyword& applicator = *frame.parent->keyword;
  // `if`, `then` and `else` are one keyword in the graph.
  return applicator.op == Op::condition ? graph.nodes[frame.node].step.substr(1) : applicator.name;
}

// It is written from its end, since that is the way that frames lead.
std::string instance_location(const Frame& last, const Secrets* secrets) {
  const auto name_at = [&](const walk::Step& step) {
    return secrets == nullptr || step.to == To::item ? step.name : secrets->shown(step.name);
  };
  std::size_t most = 0;
  for (const Frame* frame = &last; frame->parent != nullptr; frame = frame->parent) {
    if (frame->on_child())
      most += 2 * name_at(frame->instance.step).size() + 1 + 20;  // an index has 20 digits
  }
  fmt::memory_buffer buffer;
  buffer.resize(most);
  char* start = buffer.end();
  for (const Frame* frame = &last; frame->parent != nullptr; frame = frame->parent) {
    if (!frame->on_child()) continue;
    const walk::Step& step = frame->instance.step;
    if (step.to == To::item) {
      const fmt::format_int index(step.index);
      start = std::copy_backward(index.data(), index.data() + index.size(), start);
    }
    const std::string_view name = name_at(step);
    for (auto next = name.rbegin(); next != name.rend(); ++next) {
      const char c = *next;
      *--start = needs_escape(c) ? (c == '~' ? '0' : '1') : c;
      if (needs_escape(c)) *--start = '~';
    }
    *--start = '/';
  }
  return {start, buffer.end()};
}

void Facts::trim() {
  constexpr std::size_t most_places = 4096;  // a recursive schema has no end of them
  if (places_.size() > most_places) places_.clear();
  if (bytes_ <= budget_.limits().report_size && !advisor_.is_full()) return;
  advisor_.forget();
  expected_.clear();
  locations_.clear();
  places_.clear();
  texts_.clear();
  bytes_ = 0;
}

// What is expected.

template <class Fill>
const Facts::Shared& Facts::expected(Key key, Fill fill) {
  if (const Shared* known = expected_.find(key)) return *known;
  auto made = std::make_shared<Expected>();
  fill(*made);
  made->summary = summarise(*made);
  std::size_t bytes = sizeof(Expected) + made->schema.size();
  for (const std::string& value : made->values) bytes += sizeof(std::string) + value.size();
  budget_.spend(bytes / 16);
  bytes_ += bytes;
  return expected_[key] = std::move(made);
}

const Facts::Shared& Facts::expected_by(const Keyword& keyword, Reason reason) {
  return expected({&keyword, static_cast<std::uint64_t>(reason)},
                  [&](Expected& made) { fill_expected(made, graph_, keyword, reason); });
}

const Facts::Shared& Facts::expected_any_of(json::Kinds kinds, const ValueLists& lists) {
  std::uint64_t variant = kinds;
  for (const auto* list : lists) variant = mix(variant, reinterpret_cast<std::uintptr_t>(list));
  return expected({nullptr, variant}, [&](Expected& made) {
    made.types = type_names(kinds);
    Table<std::uint64_t, bool> seen;
    for (const auto* list : lists) {
      for (const Value value : *list) {
        if (!std::exchange(seen[json::Comparer::hash(value, budget_)], true))
          made.values.push_back(value.to_json());
      }
    }
  });
}

// What was found.

// The value is the instance or its tag. A name is hidden only if the error's location hides it too.
void Facts::show_actual(Error& error, Value value, const walk::Instance& instance) {
  constexpr std::size_t max_bytes = 1000;
  error.hidden = instance.step.to == To::name
                     ? secrets_.hides_name(instance.step.name)
                     : secrets_.in_document() && error.actualType != Type::null && secrets_.touch(value);
  if (error.hidden) return;
  error.actual = walk_.without_repeats(value).to_json(max_bytes);
  budget_.spend(error.actual.size() / 8);
}

void Facts::suggest_value(Error& error, Value actual, const ValueLists& lists) {
  if (error.hidden || actual.type() != Type::string || error.expected->values.size() < 2) return;
  Speller speller(actual.string(), budget_);
  for (const auto* list : lists) {
    for (const Value value : *list) {
      if (value.type() == Type::string) speller.consider(value.string());
    }
  }
  error.suggestion = speller.nearest().value_or("");
}

void Facts::of_fault(Error& error, const Fault& fault, const walk::Instance& instance) {
  budget_.spend(32);
  const Keyword& keyword = *fault.keyword;
  const Reason reason = reason_of(fault);
  const bool is_fixed = keyword.op == Op::constant || (keyword.op == Op::never && reason == Reason::type);
  const auto [first, second] = fault.failure;
  error.keyword = std::string(name_of(keyword, reason));
  error.code = std::string(is_fixed ? invalid_value : row_of(reason).code);
  error.reason = reason;
  error.expected = expected_by(keyword, reason);
  error.actualType = instance.value.type();
  switch (reason) {
    case Reason::min_length:
    case Reason::max_length:
      show_actual(error, instance.value, instance);
      if (!error.hidden) error.count = count_code_points(instance.value.string());
      break;
    case Reason::min_items:
    case Reason::max_items:
    case Reason::min_properties:
    case Reason::max_properties: error.count = instance.value.size(); break;
    case Reason::min_contains:
    case Reason::max_contains: error.count = first; break;
    case Reason::unique_items: error.indices = {first, second}; break;
    case Reason::missing_property: error.property = keyword.edges[first].name; break;
    case Reason::missing_dependency:
      error.property = keyword.edges[first].second_name;
      error.requiredBy = keyword.edges[first].name;
      break;
    case Reason::unexpected_property:
      error.property = secrets_.shown(fault.refused.name);
      error.aboutName = true;
      break;
    case Reason::unexpected_item: error.indices = {fault.refused.index}; break;
    case Reason::several_alternatives: break;
    default: show_actual(error, instance.value, instance);
  }
  // A custom message could quote the value.
  if (reason != Reason::custom || error.hidden) return;
  const auto custom = custom_messages_.find(keyword.name);
  if (custom != custom_messages_.end()) error.message = custom->second(keyword.value, instance.value);
}

Beyond Facts::of_failure(Error& error, const Frame& frame, walk::Failure failure,
                         std::size_t earlier_errors) {
  const Keyword& keyword = *frame.keyword;
  const Fault fault(frame, failure);
  of_fault(error, fault, frame.instance);
  if (keyword.op == Op::never) error.keyword = applicator_of(graph_, frame);
  error.aboutName = error.aboutName || frame.instance.step.to == To::name;
  error.nullableIgnored = keyword.op == Op::type && advisor_.ignores_nullable(frame);
  if (error.reason == Reason::several_alternatives) error.indices = matching_branches(frame);

  // A hint takes time in proportion to the choices, and is for people, who do not read on for ever.
  const bool wants_hint = earlier_errors < 100;
  if (wants_hint && keyword.op == Op::enumeration && frame.instance.kind == Kind::string) {
    std::vector<Value> allowed;
    schema::each_constant(keyword, [&](Value value) { allowed.push_back(value); });
    suggest_value(error, frame.instance.value, {&allowed});
  } else if (wants_hint && fault.refused.to == To::member) {
    error.suggestion = advisor_.suggest_property(*frame.parent, fault.refused.name);
  } else if (wants_hint && keyword.op == Op::required) {
    const Member* slip = advisor_.find_misspelling(frame, error.property);
    if (slip != nullptr && !secrets_.hides_name(slip->name)) error.misspelling = slip->name;
  }
  if (keyword.op != Op::required || keyword.value.type() != Type::object) return {};
  return {.within_property = keyword.edges[failure.first].name};
}

// For a `oneOf` of which several match.
std::vector<std::size_t> Facts::matching_branches(const Frame& frame) {
  std::vector<std::size_t> matches;
  for (std::size_t i = 0; i < frame.keyword->edges.size(); ++i) {
    Frame branch = frame.in_place(frame.keyword->edges[i].node, walk::Role::trial);
    try {
      if (walk_.evaluate(branch, nullptr)) matches.push_back(i);
    } catch (const LimitReached&) {
      if (matches.size() < 2) throw;
      break;  // two matches have settled it
    }
  }
  return matches;
}

// Says whether the faults have more than one thing to say.
bool Facts::of_alternatives(Error& error, std::span<const Fault> faults, const walk::Instance& instance) {
  constexpr std::size_t max_alternatives = 16;
  std::vector<Error> distinct;
  distinct.reserve(std::min(faults.size(), max_alternatives));
  for (const Fault& fault : faults) {
    Error& next = distinct.emplace_back();
    of_fault(next, fault, instance);
    write_message(next);
    const auto is_same = [&](const Error& other) { return other.message == next.message; };
    if (std::any_of(distinct.begin(), distinct.end() - 1, is_same)) distinct.pop_back();
    if (distinct.size() == max_alternatives) break;
  }
  if (distinct.size() == 1) return false;
  const auto has_other_code = [&](const Error& other) { return other.code != distinct[0].code; };
  error.code = std::ranges::any_of(distinct, has_other_code) ? invalid_value : distinct[0].code;
  error.alternatives = std::move(distinct);
  return true;
}

std::optional<Beyond> Facts::of_union(Error& error, const Frame& frame, const Advice& advice) {
  const Reason reason = advice.reason;
  if (reason == Reason::no_alternative && !of_alternatives(error, advice.faults, frame.instance)) return {};
  const Value value = advice.member != nullptr ? advice.member->value : frame.instance.value;
  error.keyword = frame.keyword->name;
  error.reason = reason;
  if (reason != Reason::no_alternative) error.code = row_of(reason).code;
  error.aboutName = frame.instance.step.to == To::name;
  error.nullableIgnored = advisor_.ignores_nullable(frame);
  error.actualType = value.type();
  if (reason == Reason::type || reason == Reason::value) {
    error.expected = expected_any_of(advice.kinds, advice.values);
    show_actual(error, value, frame.instance);
    suggest_value(error, value, advice.values);
  } else if (reason == Reason::missing_tag) {
    error.expected = expected_any_of(0, advice.values);
    error.property = advice.missing[0];
  } else if (reason == Reason::missing_alternative) {
    auto names = std::make_shared<Expected>();
    Table<std::string_view, bool> seen;
    for (const std::string_view name : advice.missing) {
      if (!std::exchange(seen[name], true)) names->properties.emplace_back(name);
    }
    error.expected = std::move(names);
  } else {
    error.expected = expected_by(*frame.keyword, reason);
  }
  return advice.member != nullptr ? Beyond{advice.member->name} : Beyond{};
}

void Facts::add_others(Error& error, const Frame& frame, const Beyond& beyond) {
  // To one who has written an object and left something out, it is no help that a string would do.
  const bool is_about_parts = error.code == missing_field || error.code == extra_field || beyond.member;
  const bool has_told_all = schema::is_union(frame.keyword->op) &&
                            (error.reason == Reason::type || error.reason == Reason::several_alternatives);
  if (is_about_parts || has_told_all) return;
  json::Kinds kinds = 0;
  ValueLists values;
  advisor_.find_others(frame, kinds, values);
  if (kinds != 0 || !values.empty()) error.alsoAllowed = expected_any_of(kinds, values);
}

// Where it is.

const std::string& Facts::absolute_location(NodeId node) {
  if (const std::string* known = locations_.find(node)) return *known;
  std::string location = walk::absolute_location(graph_, node);
  bytes_ += location.size();
  return locations_[node] = std::move(location);
}

std::string Facts::absolute_location(NodeId node, std::string_view rest) {
  const std::string& start = absolute_location(node);
  std::string uri;
  uri.reserve(start.size() + rest.size());
  append_to_uri(uri += start, rest);
  return uri;
}

const std::string& Facts::json_of(Value value) {
  std::string& text = texts_[value.address()];
  if (text.empty()) bytes_ += (text = value.to_json()).size();
  return text;
}

[[gnu::noinline]] Facts::Place Facts::place_of(const Frame& frame, const Error& error, const Beyond& beyond) {
  Place place{keyword_location(graph_, frame), {}};
  const std::size_t subschema_end = place.path.size();
  if (beyond.within_property) append_pointer_token(place.path += "/properties", *beyond.within_property);
  // The schema `false` has no keyword, and speaks for itself.
  if (frame.keyword->op != Op::never) append_pointer_token(place.path, error.keyword);
  place.uri = absolute_location(frame.node, std::string_view(place.path).substr(subschema_end));
  bytes_ += sizeof(Place) + place.path.size() + place.uri.size();
  return place;
}

[[gnu::flatten]] void Facts::locate(Error& error, const Frame& frame, const Beyond& beyond) {
  error.instanceLocation = instance_location(frame, secrets_.hides_names() ? &secrets_ : nullptr);
  if (beyond.member) append_pointer_token(error.instanceLocation, *beyond.member);

  // The same few paths come up again and again, and to hash one is much quicker than to spell it.
  auto path = static_cast<std::uint64_t>(error.reason);
  for (const Frame* outer = &frame; outer != nullptr; outer = outer->parent) {
    path = mix(path + outer->node, reinterpret_cast<std::uintptr_t>(outer->keyword));
  }
  Place& place = places_[{frame.keyword, path}];
  if (place.uri.empty() || beyond.within_property) place = place_of(frame, error, beyond);
  budget_.spend(place.path.size() / 32);
  error.keywordLocation = std::string(place.path);
  error.absoluteKeywordLocation = std::string(place.uri);
}

}  // namespace assay::report
