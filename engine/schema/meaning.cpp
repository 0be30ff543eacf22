// The part of the Reader that turns a well-formed keyword of any dialect into the Graph's terms.
#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "format/formats.h"
#include "schema/reader.h"
#include "schema/shapes.h"

namespace assay::schema {
namespace {

std::optional<Value> sibling(Value object, const Grammar& grammar, std::string_view name, Type type) {
  const std::optional<Value> value = find_keyword(name, grammar) ? object.find(name) : std::nullopt;
  return value && value->type() == type ? value : std::nullopt;
}

bool is_true(Value object, std::string_view name) {
  const std::optional<Value> value = object.find(name);
  return value && value->type() == Type::boolean && value->boolean();
}

std::uint64_t count_or(const std::optional<Value>& value, std::uint64_t otherwise) {
  return value && is_count(*value) ? json::to_count(json::number_of(*value)) : otherwise;
}

// Takes a type name or an array. Draft 3's may hold schemas too, which are passed over.
void set_types(Keyword& keyword, Value types, const Grammar& grammar) {
  const auto add = [&](Value name) {
    if (name.type() == Type::string) keyword.kinds |= kinds_named(name.string(), grammar.dialect);
  };
  add(types);
  if (types.type() == Type::array) {
    for (const Value name : types.items()) add(name);
  }
  if ((keyword.kinds & json::number_kinds) == json::bit(json::Kind::integer)) {
    keyword.kinds |= json::number_kinds;
    const bool by_spelling = grammar.dialect <= Dialect::draft4 && !grammar.is_openapi();
    keyword.integers = by_spelling ? json::Integers::by_spelling : json::Integers::by_value;
  }
}

bool make_items(Value object, const Grammar& grammar, Keyword& keyword) {
  if (keyword.value.type() == Type::array) {
    keyword.op = Op::prefix_items;
    return !keyword.edges.empty();
  }
  const bool is_additional = keyword.name == "additionalItems";
  const std::optional<Value> tuple =
      sibling(object, grammar, is_additional ? "items" : "prefixItems", Type::array);
  if (tuple) keyword.count = tuple->size();
  return tuple || !is_additional;
}

void make_contains(Value object, const Grammar& grammar, Keyword& keyword) {
  keyword.count = count_or(sibling(object, grammar, "minContains", Type::number), 1);
  keyword.max_count = count_or(sibling(object, grammar, "maxContains", Type::number), UINT64_MAX);
  keyword.marks_items = grammar.dialect >= Dialect::draft2020_12;
}

Formats format_mode(const Options& options, const Grammar& grammar) {
  const bool by_default =
      grammar.asserts_formats || (grammar.dialect <= Dialect::draft7 && options.assert_formats_up_to_draft7);
  const Formats mode = options.formats.value_or(by_default ? Formats::assert : Formats::annotate);
  return options.assert_means_ajv && mode == Formats::assert ? Formats::ajv : mode;
}

// Parsing a pattern takes some 80 bytes for each character, so one in a document has the limit of any other.
FormatCheck limited_regex_check(std::size_t limit) {
  return [limit](std::string_view text) {
    if (!regex::is_too_long(text, limit)) return regex::is_ecma_pattern(text);
    throw LimitReached(fmt::format("a string with the format regex has over {} characters", limit),
                       "pattern_length");
  };
}

}  // namespace

void Reader::apply(Frame& frame, const KeywordSpec& spec, Value value, std::span<Edge> edges) {
  Keyword keyword{.op = spec.op.value_or(Op::never), .name = spec.name, .value = value, .edges = edges};
  const Dialect dialect = frame.grammar.dialect;
  const std::size_t first_edge = edges_.size();
  bool has_effect = true;
  if (spec.shape == Shape::count) keyword.count = json::to_count(json::number_of(value));
  switch (keyword.op) {
    case Op::type:
    case Op::negation:
      if (spec.shape == Shape::types || spec.shape == Shape::one_type)
        set_types(keyword, value, frame.grammar);
      if (spec.shape == Shape::one_type && is_true(frame.object, "nullable"))
        keyword.kinds |= json::bit(json::Kind::null);
      if (spec.shape == Shape::types_or_schemas) make_draft3_union(frame, keyword);
      break;
    case Op::minimum:
    case Op::maximum:
    case Op::exclusive_minimum:
    case Op::exclusive_maximum: has_effect = dialect > Dialect::draft4 || make_bound(frame, keyword); break;
    case Op::pattern:
      edges_.push_back({.pattern = compile_pattern({frame.node, spec.name}, value.string())});
      keyword.edges = take_edges(first_edge);
      break;
    case Op::format: has_effect = make_format(frame, keyword); break;
    case Op::unique_items: has_effect = value.boolean(); break;
    case Op::required:
      for (const Value name : value.items()) edges_.push_back({.name = name.string()});
      keyword.edges = take_edges(first_edge);
      has_effect = !keyword.edges.empty();
      break;
    case Op::dependent_required:
    case Op::dependent_schemas:
      if (spec.shape != Shape::schema_map) require_dependents(keyword);
      has_effect = !edges.empty();
      break;
    case Op::all_of: has_effect = !edges.empty(); break;
    case Op::condition: has_effect = make_condition(frame, keyword); break;
    case Op::items: has_effect = make_items(frame.object, frame.grammar, keyword); break;
    case Op::contains: make_contains(frame.object, frame.grammar, keyword); break;
    case Op::properties:
      if (dialect == Dialect::draft3) require_draft3_properties(value);
      break;
    default: break;
  }
  if (has_effect) keywords_.push_back(keyword);
}

void Reader::apply_unknown(const Frame& frame, const Member& member) {
  const auto custom = state_.options.custom_keywords.find(member.name);
  if (custom == state_.options.custom_keywords.end())
    return notes_.push_back({member.name, member.value, json::all_kinds, Note::Role::unknown_keyword});
  KeywordCheck check;
  try {
    check = custom->second(member.value);
  } catch (const std::invalid_argument& refusal) {
    const std::string what = refusal.what();
    return state_.report({frame.node, member.name}, what.starts_with("must ") ? what : "is refused: " + what);
  }
  if (!check) return;
  const KeywordCheck& kept = state_.storage->customs.emplace_front(std::move(check));
  keywords_.push_back({.op = Op::custom, .name = member.name, .value = member.value, .custom = &kept});
}

void Reader::annotate(const Frame& frame, const KeywordSpec& spec, Value value) {
  if (spec.vocabulary == vocabulary::meta_data || spec.vocabulary == vocabulary::format ||
      (spec.vocabulary == vocabulary::openapi && !spec.op)) {
    notes_.push_back({spec.name, value});
  } else if (spec.vocabulary == vocabulary::content) {
    if (spec.shape == Shape::schema && !frame.object.find("contentMediaType")) return;
    notes_.push_back({spec.name, value, json::bit(json::Kind::string)});
  }
}

// In drafts 3 and 4, a boolean beside a bound makes it exclusive.
bool Reader::make_bound(const Frame& frame, Keyword& keyword) {
  const bool is_lower = keyword.op == Op::minimum || keyword.op == Op::exclusive_minimum;
  if (keyword.value.type() == Type::boolean) {
    const std::string_view bound = is_lower ? "minimum" : "maximum";
    if (!frame.object.find(bound)) {
      state_.report({frame.node, keyword.name}, fmt::format("must have \"{}\" beside it", bound));
    }
    return false;
  }
  const std::optional<Value> exclusive =
      sibling(frame.object, frame.grammar, is_lower ? "exclusiveMinimum" : "exclusiveMaximum", Type::boolean);
  if (exclusive && exclusive->boolean())
    keyword.op = is_lower ? Op::exclusive_minimum : Op::exclusive_maximum;
  return true;
}

// Empty if `mode` has no check for strings of this format.
FormatCheck Reader::find_format(std::string_view name, const Grammar& grammar, Formats mode) const {
  const Options& options = state_.options;
  if (const auto custom = options.custom_formats.find(name); custom != options.custom_formats.end())
    return custom->second;
  const format::Check as_ajv = mode == Formats::ajv ? format::find(name, grammar.dialect, mode) : nullptr;
  if (as_ajv || options.assert_means_ajv) return as_ajv;
  if (name == "regex") return limited_regex_check(options.limits.pattern_length);
  if (name == "byte" && grammar.is_openapi()) return format::find_content_encoding("base64");
  return format::find(name, grammar.dialect, Formats::assert);
}

bool Reader::make_format(const Frame& frame, Keyword& keyword) {
  const Options& options = state_.options;
  const Formats mode = format_mode(options, frame.grammar);
  const std::string_view name = keyword.value.string();
  FormatCheck check;
  if (keyword.name == "format") {
    check = find_format(name, frame.grammar, options.assert_means_ajv ? Formats::ajv : mode);
    const bool is_custom = options.custom_formats.contains(name);
    const NumberFormat* range = frame.grammar.is_openapi() && !is_custom && !options.assert_means_ajv
                                    ? find_number_format(name)
                                    : nullptr;
    if (mode == Formats::annotate) {
      if (check || range) notes_.back().role = Note::Role::unchecked_format;
      return false;
    }
    if (range) bound_by_format(frame, *range);
    // A dialect that asserts formats by itself forbids passing over an unknown one; 2019-09 does not.
    const bool must_know = frame.grammar.asserts_formats && frame.grammar.dialect >= Dialect::draft2020_12;
    if (!check && !range && !is_custom && must_know && mode == Formats::assert) {
      state_.report(
          {frame.node, keyword.name},
          fmt::format("must be a standard or registered format in this dialect, not {}", excerpt(name)));
    }
  } else if (mode == Formats::assert && options.formats) {  // the content keywords assert only on request
    const auto encoding = sibling(frame.object, frame.grammar, "contentEncoding", Type::string);
    check = keyword.name == "contentEncoding"
                ? format::find_content_encoding(name)
                : format::find_content_media_type(name, encoding ? encoding->string() : "");
  }
  if (check) keyword.format = &state_.storage->formats.emplace_front(std::move(check));
  return keyword.format != nullptr;
}

void Reader::bound_by_format(const Frame& frame, const NumberFormat& format) {
  keywords_.push_back({.op = Op::minimum, .name = "format", .value = format.minimum});
  keywords_.push_back({.op = Op::maximum, .name = "format", .value = format.maximum});
  const std::optional<Value> type = sibling(frame.object, frame.grammar, "type", Type::string);
  if (format.unit && !(type && type->string() == "integer"))
    keywords_.push_back({.op = Op::multiple_of, .name = "format", .value = *format.unit});
}

// Breaking these two rules of the OpenAPI text leaves a schema's meaning plain, so it stops nobody who
// validates from an entry point. They hold where a description is checked as a whole.
void Reader::check_openapi_3_0(const Frame& frame) {
  const std::optional<Value> type = sibling(frame.object, frame.grammar, "type", Type::string);
  if (type && type->string() == "array" && !frame.object.find("items"))
    state_.report({frame.node, "type"},
                  "must have \"items\" beside it where it is \"array\", in OpenAPI 3.0");
  if (is_true(frame.object, "readOnly") && is_true(frame.object, "writeOnly"))
    state_.report({frame.node, "writeOnly"}, "must not be true where \"readOnly\" is, in OpenAPI 3.0");
}

// The three keywords fill in one set of edges, in whichever order they come. `if` carries it.
bool Reader::make_condition(Frame& frame, Keyword& keyword) {
  if (keyword.edges.empty()) return false;
  if (frame.condition.empty()) frame.condition = state_.storage->copy<Edge>(std::array<Edge, 3>{});
  const std::size_t place = keyword.name == "if" ? 0 : keyword.name == "then" ? 1 : 2;
  frame.condition[place] = keyword.edges[0];
  keyword.edges = frame.condition;
  return place == 0;
}

// Draft 3's `type` is any of its names and schemas, and `disallow` is the negation of that.
void Reader::make_draft3_union(const Frame& frame, Keyword& keyword) {
  const auto node_with = [&](const Keyword& only, std::string_view step) {
    const Mark start = mark();
    const NodeId node = add_node({}, frame.node, step);
    keywords_.push_back(only);
    finish_node(node, start);
    return node;
  };
  Keyword choice{.op = Op::type, .name = keyword.name, .value = keyword.value};
  set_types(choice, keyword.value, frame.grammar);
  const std::size_t first_edge = edges_.size();
  if (!keyword.edges.empty()) {
    // A node that stands for part of a keyword has the location of the schema that holds it.
    if (choice.kinds != 0) edges_.push_back({node_with(choice, {})});
    edges_.insert(edges_.end(), keyword.edges.begin(), keyword.edges.end());
    choice = {
        .op = Op::any_of, .name = keyword.name, .value = keyword.value, .edges = take_edges(first_edge)};
  }
  if (keyword.op == Op::type) {
    keyword = choice;
  } else {
    edges_.push_back({node_with(choice, {})});
    keyword.edges = take_edges(first_edge);
  }
}

// The entries of `dependentRequired` or `dependencies` that list names.
void Reader::require_dependents(Keyword keyword) {
  const std::size_t first_edge = edges_.size();
  for (const Member& member : keyword.value.members()) {
    if (member.value.type() == Type::string) edges_.push_back({no_node, member.name, member.value.string()});
    if (member.value.type() != Type::array) continue;
    for (const Value name : member.value.items()) edges_.push_back({no_node, member.name, name.string()});
  }
  keyword.op = Op::dependent_required;
  keyword.edges = take_edges(first_edge);
  if (!keyword.edges.empty()) keywords_.push_back(keyword);
}

void Reader::require_draft3_properties(Value properties) {
  const std::size_t first_edge = edges_.size();
  for (const Member& member : properties.members()) {
    if (is_true(member.value, "required")) edges_.push_back({.name = member.name});
  }
  if (edges_.size() == first_edge) return;
  keywords_.push_back(
      {.op = Op::required, .name = "required", .value = properties, .edges = take_edges(first_edge)});
}

const regex::Pattern* Reader::compile_pattern(Site site, std::string_view source) {
  const regex::Pattern*& pattern = patterns_[source];
  if (pattern) return pattern;
  try {
    pattern = &state_.storage->patterns.emplace_front(source, state_.options, state_.budget);
  } catch (const regex::UnusablePattern& unusable) {
    state_.report(site, fmt::format("cannot use {}: {}", excerpt(source), unusable.what()));
  }
  return pattern;
}

}  // namespace assay::schema
