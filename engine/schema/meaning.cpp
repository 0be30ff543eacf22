// Translates a well-formed keyword of any dialect into the Graph's terms. Most keywords are the `Op` of their
// row in the keyword table. This file is for the rest, such as draft 4's
//
//   {"minimum": 0, "exclusiveMinimum": true}      one keyword, exclusive_minimum 0
//   {"items": [A], "additionalItems": B}          prefix_items [A], and items B from index 1 on
//
// The functions named make_... complete a keyword, and return false if it turns out to have no effect.
#include <fmt/format.h>

#include <stdexcept>

#include "format/formats.h"
#include "openapi/openapi.h"
#include "schema/compilation.h"
#include "schema/keywords.h"

namespace assay::schema {
namespace {

// Another keyword of the same subschema, if the dialect has it and its value is of this type.
std::optional<Value> sibling(const Subschema& schema, std::string_view name, Type type) {
  const std::optional<Value> value =
      find_keyword(name, schema.grammar) ? schema.value.find(name) : std::nullopt;
  return value && value->type() == type ? value : std::nullopt;
}

// Takes a type name or an array. Draft 3's may hold schemas too, which are passed over.
void set_types(const Subschema& schema, Keyword& keyword) {
  const Grammar& grammar = schema.grammar;
  keyword.kinds = 0;
  const auto add = [&](Value name) {
    if (name.type() == Type::string) keyword.kinds |= kinds_named(name.string(), grammar.draft);
  };
  add(keyword.value);
  if (keyword.value.type() == Type::array) {
    for (const Value name : keyword.value.items()) add(name);
  }
  if (grammar.is_openapi_3_0() && json::has_true(schema.value, "nullable"))
    keyword.kinds |= json::bit(json::Kind::null);
  if ((keyword.kinds & json::number_kinds) != json::bit(json::Kind::integer)) return;
  keyword.kinds |= json::number_kinds;
  const bool by_spelling = grammar.draft <= Dialect::draft4 && !grammar.is_openapi();
  keyword.integers = by_spelling ? json::Integers::by_spelling : json::Integers::by_value;
}

// Draft 3's `type` is any of its names and schemas, and `disallow` is the negation of that.
void make_draft3_union(const Subschema& schema, Keyword& keyword) {
  Compilation& state = schema.state;
  // A node that stands for part of a keyword has the location of the schema that holds it.
  const auto edge_to = [&](const Keyword& only) {
    const NodeId node = state.add_node({}, schema.node, {});
    state.graph.nodes[node].keywords = state.arena.array(1, only);
    return Edge{node};
  };
  Keyword choice{.op = Op::type, .name = keyword.name, .value = keyword.value};
  set_types(schema, choice);
  if (!keyword.edges.empty()) {
    if (choice.kinds != 0) state.edges.push_back(edge_to(choice));
    state.edges.insert(state.edges.end(), keyword.edges.begin(), keyword.edges.end());
    choice = {.op = Op::any_of, .name = keyword.name, .value = keyword.value, .edges = schema.take_edges()};
  }
  if (keyword.op == Op::type) {
    keyword = choice;
  } else {
    keyword.edges = state.arena.array(1, edge_to(choice));
  }
}

// In drafts 3 and 4, a boolean beside a bound makes it exclusive.
bool make_draft4_bound(const Subschema& schema, Keyword& keyword) {
  const bool is_lower = keyword.op == Op::minimum || keyword.op == Op::exclusive_minimum;
  if (keyword.value.type() == Type::boolean) {
    const std::string_view bound = is_lower ? "minimum" : "maximum";
    if (!schema.value.find(bound))
      schema.report(keyword.name, fmt::format("must have \"{}\" beside it", bound));
    return false;
  }
  if (json::has_true(schema.value, is_lower ? "exclusiveMinimum" : "exclusiveMaximum"))
    keyword.op = is_lower ? Op::exclusive_minimum : Op::exclusive_maximum;
  return true;
}

bool make_items(const Subschema& schema, Keyword& keyword) {
  if (keyword.value.type() == Type::array) {
    keyword.op = Op::prefix_items;
    return !keyword.edges.empty();
  }
  const bool is_additional = keyword.name == "additionalItems";
  const std::optional<Value> tuple = sibling(schema, is_additional ? "items" : "prefixItems", Type::array);
  if (tuple) keyword.count = tuple->size();
  return tuple || !is_additional;
}

void make_contains(const Subschema& schema, Keyword& keyword) {
  const auto count_or = [&](std::string_view name, std::uint64_t otherwise) {
    const std::optional<Value> value = sibling(schema, name, Type::number);
    return value && is_count(*value) ? json::to_count(json::number_of(*value)) : otherwise;
  };
  keyword.count = count_or("minContains", 1);
  keyword.max_count = count_or("maxContains", UINT64_MAX);
  keyword.marks_items = schema.grammar.draft >= Dialect::draft2020_12;
}

// The three keywords fill in one set of edges, in whichever order they come. `if` carries it.
bool make_condition(Subschema& schema, Keyword& keyword) {
  if (keyword.edges.empty()) return false;
  if (schema.condition.empty()) schema.condition = schema.state.arena.array<Edge>(3);
  const std::size_t place = keyword.name == "if" ? 0 : keyword.name == "then" ? 1 : 2;
  schema.condition[place] = keyword.edges[0];
  keyword.edges = schema.condition;
  return place == 0;
}

// Adds a keyword that requires the names which are on the stack of edges, if there are any.
void require(const Subschema& schema, Op op, std::string_view name, Value value) {
  const Keyword keyword{
      .op = op, .kinds = bit(json::Kind::object), .name = name, .value = value, .edges = schema.take_edges()};
  if (!keyword.edges.empty()) schema.state.keywords.push_back(keyword);
}

// The entries of `dependentRequired` or `dependencies` that list names.
void require_dependents(const Subschema& schema, const Keyword& keyword) {
  for (const auto& [name, needed] : keyword.value.members()) {
    if (needed.type() == Type::string) schema.state.edges.push_back({no_node, name, needed.string()});
    if (needed.type() != Type::array) continue;
    for (const Value other : needed.items()) schema.state.edges.push_back({no_node, name, other.string()});
  }
  require(schema, Op::dependent_required, keyword.name, keyword.value);
}

// Draft 3 marks a required property in the property's own schema.
void require_draft3_properties(const Subschema& schema, Value properties) {
  for (const Member& member : properties.members()) {
    if (json::has_true(member.value, "required")) schema.state.edges.push_back({.name = member.name});
  }
  require(schema, Op::required, "required", properties);
}

Formats format_mode(const Options& options, const Grammar& grammar) {
  const bool by_default =
      grammar.asserts_formats || (grammar.draft <= Dialect::draft7 && options.assert_formats_up_to_draft7);
  const Formats mode = options.formats.value_or(by_default ? Formats::assert : Formats::annotate);
  return options.assert_means_ajv && mode == Formats::assert ? Formats::ajv : mode;
}

// The check for strings of a format that is built in; empty if there is none.
FormatCheck find_format(const Options& options, const Grammar& grammar, std::string_view name) {
  const bool prefers_ajv = options.assert_means_ajv || options.formats == Formats::ajv;
  const format::Check as_ajv = prefers_ajv ? format::find(name, grammar.draft, Formats::ajv) : nullptr;
  if (as_ajv || options.assert_means_ajv) return as_ajv;
  if (name == "byte" && grammar.is_openapi()) return format::find_content_encoding("base64");
  if (name != "regex") return format::find(name, grammar.draft, Formats::assert);
  // Parsing a pattern takes some 80 bytes for each character, so one in a document has the limit of any
  // other.
  return [limit = options.limits.pattern_length](std::string_view text) {
    if (!regex::is_too_long(text, limit)) return regex::is_ecma_pattern(text);
    throw LimitReached(fmt::format("a string with the format regex has over {} characters", limit),
                       "pattern_length");
  };
}

bool set_format(Compilation& state, Keyword& keyword, FormatCheck check) {
  if (check) keyword.format = &state.storage->formats.emplace_front(std::move(check));
  return keyword.format != nullptr;
}

bool make_format(const Subschema& schema, Keyword& keyword) {
  Compilation& state = schema.state;
  const Options& options = state.options;
  const Grammar& grammar = schema.grammar;
  const std::string_view name = keyword.value.string();
  const auto custom = options.custom_formats.find(name);
  const bool is_custom = custom != options.custom_formats.end();
  FormatCheck check = is_custom ? custom->second : find_format(options, grammar, name);
  std::vector<Keyword> bounds;
  if (grammar.is_openapi() && !is_custom && !options.assert_means_ajv)
    bounds = openapi::bounds_of_format(name, schema.value);
  const bool is_known = check || !bounds.empty();

  const Formats mode = format_mode(options, grammar);
  if (mode == Formats::annotate) {
    if (is_known) state.notes.back().role = Note::Role::unchecked_format;
    return false;
  }
  // A dialect that asserts formats by itself forbids passing over an unknown one; 2019-09 does not.
  const bool must_know =
      grammar.asserts_formats && grammar.draft >= Dialect::draft2020_12 && mode == Formats::assert;
  if (must_know && !is_known && !is_custom)
    schema.report(keyword.name,
                  "must be a standard or registered format in this dialect, not " + excerpt(name));
  state.keywords.insert(state.keywords.end(), bounds.begin(), bounds.end());
  return set_format(state, keyword, std::move(check));
}

// `contentEncoding` and `contentMediaType` assert only on request.
bool make_content(const Subschema& schema, Keyword& keyword) {
  const Options& options = schema.state.options;
  if (options.formats != Formats::assert || options.assert_means_ajv) return false;
  const std::string_view name = keyword.value.string();
  const std::optional<Value> encoding = sibling(schema, "contentEncoding", Type::string);
  return set_format(schema.state, keyword,
                    keyword.name == "contentEncoding"
                        ? format::find_content_encoding(name)
                        : format::find_content_media_type(name, encoding ? encoding->string() : ""));
}

bool make_keyword(Subschema& schema, const KeywordSpec& spec, Keyword& keyword) {
  Compilation& state = schema.state;
  const Value value = keyword.value;
  if (spec.takes == Takes::count) keyword.count = json::to_count(json::number_of(value));
  if (spec.takes == Takes::types || spec.takes == Takes::one_type) set_types(schema, keyword);
  if (spec.takes == Takes::types_or_schemas) make_draft3_union(schema, keyword);
  switch (keyword.op) {
    case Op::minimum:
    case Op::maximum:
    case Op::exclusive_minimum:
    case Op::exclusive_maximum:
      return schema.grammar.draft > Dialect::draft4 || make_draft4_bound(schema, keyword);
    case Op::pattern:
      state.edges.push_back({.pattern = compile_pattern(schema, spec.name, value.string())});
      keyword.edges = schema.take_edges();
      return true;
    case Op::format:
      return spec.name == "format" ? make_format(schema, keyword) : make_content(schema, keyword);
    case Op::unique_items: return value.boolean();
    case Op::required:
      for (const Value name : value.items()) state.edges.push_back({.name = name.string()});
      keyword.edges = schema.take_edges();
      return !keyword.edges.empty();
    case Op::dependent_required:
    case Op::dependent_schemas:
      if (spec.takes != Takes::schema_map) require_dependents(schema, keyword);
      return !keyword.edges.empty();
    case Op::all_of: return !keyword.edges.empty();
    case Op::condition: return make_condition(schema, keyword);
    case Op::items: return make_items(schema, keyword);
    case Op::contains: make_contains(schema, keyword); return true;
    case Op::properties:
      if (schema.grammar.draft == Dialect::draft3) require_draft3_properties(schema, value);
      return true;
    default: return true;
  }
}

}  // namespace

void translate(Subschema& schema, const KeywordSpec& spec, Value value, std::span<Edge> edges) {
  Compilation& state = schema.state;
  if (spec.vocabulary == vocabulary::content) {
    const bool counts = spec.takes != Takes::schema || schema.value.find("contentMediaType");
    if (counts) state.notes.push_back({spec.name, value, json::bit(json::Kind::string)});
  } else if (spec.vocabulary == vocabulary::meta_data || spec.vocabulary == vocabulary::format ||
             (spec.vocabulary == vocabulary::openapi && !spec.op)) {
    state.notes.push_back({spec.name, value});
  }
  if (!spec.op) return;
  Keyword keyword{.op = *spec.op, .kinds = spec.kinds, .name = spec.name, .value = value, .edges = edges};
  if (make_keyword(schema, spec, keyword)) state.keywords.push_back(keyword);
}

void translate_unknown(const Subschema& schema, const Member& member) {
  Compilation& state = schema.state;
  const auto custom = state.options.custom_keywords.find(member.name);
  if (custom == state.options.custom_keywords.end())
    return state.notes.push_back({member.name, member.value, json::all_kinds, Note::Role::unknown_keyword});
  try {
    KeywordCheck check = custom->second(member.value);
    if (!check) return;
    const KeywordCheck& kept = state.storage->customs.emplace_front(std::move(check));
    state.keywords.push_back({.op = Op::custom, .name = member.name, .value = member.value, .custom = &kept});
  } catch (const std::invalid_argument& refusal) {
    const std::string what = refusal.what();
    schema.report(member.name, what.starts_with("must ") ? what : "is refused: " + what);
  }
}

const regex::Pattern* compile_pattern(const Subschema& schema, std::string_view keyword,
                                      std::string_view source) {
  Compilation& state = schema.state;
  const regex::Pattern*& pattern = state.patterns[source];
  try {
    if (!pattern) pattern = &state.storage->patterns.emplace_front(source, state.options, state.budget);
  } catch (const UnusablePattern& unusable) {
    state.report({schema.node, keyword},
                 Problem{.message = fmt::format("cannot use {}: {}", excerpt(source), unusable.what()),
                         .limit = std::string(unusable.limit)});
  }
  return pattern;
}

}  // namespace assay::schema
