// The rules for the value of each keyword. A schema that breaks one is unusable, because any guess at what
// {"minLength": "3"} means could pass documents that its author wanted rejected.
#include "schema/keywords.h"

#include <fmt/format.h>

#include "format/formats.h"
#include "json/number.h"
#include "support/text.h"
#include "support/uri.h"

namespace assay::schema {
namespace {

Objection unless(bool holds, std::string_view what, Value value, std::string_view hint = {}) {
  return holds ? Objection{} : fmt::format("must be {}, not {}{}", what, excerpt(value), hint);
}

template <class Predicate>
Objection unless_members(std::string_view what, Value value, Budget& budget, Predicate holds) {
  if (value.type() != Type::object) return unless(false, what, value);
  for (const Member& member : value.members()) {
    budget.spend();
    if (!holds(member))
      return fmt::format("must be {}, but {} is {}", what, excerpt(member.name), excerpt(member.value));
  }
  return {};
}

template <class Predicate>
bool is_array_of(Value value, Budget& budget, Predicate holds) {
  if (value.type() != Type::array) return false;
  for (const Value item : value.items()) {
    budget.spend();
    if (!holds(item)) return false;
  }
  return true;
}

bool is_filled(Value value) { return value.type() == Type::array && value.size() > 0; }

std::strong_ordering sign_of(Value number) {
  return json::compare(json::number_of(number), json::Number::of(std::int64_t{0}));
}

Objection check_anchor(Value value, Dialect draft) {
  const std::string_view name = value.type() == Type::string ? value.string() : "";
  const bool old = draft == Dialect::draft2019_09;
  const bool starts_well = !name.empty() && (letters.has(name[0]) || (!old && name[0] == '_'));
  return unless(starts_well && letters_and_digits.with(old ? "-_.:" : "-_.").covers(name),
                old ? "a plain name: a letter, then letters, digits and any of -_.:"
                    : "a plain name: a letter or _, then letters, digits and any of -_.",
                value);
}

Objection check_identifier(Value value, Dialect draft) {
  const std::string_view text = value.type() == Type::string ? value.string() : "";
  const format::Check is_reference =
      draft == Dialect::v1 ? format::find("iri-reference", draft, Formats::assert) : format::is_uri_reference;
  if (text.empty() || !is_reference(text)) return unless(false, "a non-empty URI reference", value);
  const auto [document, fragment] = split_fragment(text);
  if (draft > Dialect::draft7)
    return unless(fragment.empty(), "a URI without a fragment", value, "; \"$anchor\" names a subschema");
  return unless(fragment.empty() || document.empty(), "a URI without a fragment, or a fragment alone", value);
}

}  // namespace

Objection Preflight::check(Takes takes, Value value) const {
  const Type type = value.type();
  const auto is_names = [&](Value list) {
    return is_array_of(list, budget, [](Value item) { return item.type() == Type::string; }) &&
           !comparer.find_equal_items(list, budget);
  };
  const auto is_type = [&](Value name) {
    return name.type() == Type::string && kinds_named(name.string(), draft) != 0;
  };
  const auto is_type_or_schema = [&](Value item) { return is_type(item) || item.type() == Type::object; };
  const auto is_dependency = [&](const Member& member) {
    if (member.value.type() == Type::string) return draft == Dialect::draft3;
    return is_schema(member.value, draft) ||
           (is_names(member.value) && (draft != Dialect::draft4 || is_filled(member.value)));
  };
  switch (takes) {
    case Takes::any:
    case Takes::schema:
    case Takes::schema_or_boolean:
    case Takes::schema_or_list: return {};
    case Takes::boolean: return unless(type == Type::boolean, "a boolean", value);
    case Takes::string: return unless(type == Type::string, "a string", value);
    case Takes::number: return unless(type == Type::number, "a number", value);
    case Takes::exclusive_bound:
      return unless(
          type == Type::number, "a number", value,
          type == Type::boolean ? "; a boolean is the draft-4 form, so give the bound itself here" : "");
    case Takes::positive_number:
      return unless(type == Type::number && std::is_gt(sign_of(value)), "a number above zero", value);
    case Takes::count: return unless(is_count(value), "a non-negative integer", value);
    case Takes::array: return unless(type == Type::array, "an array", value);
    case Takes::filled_array: return unless(is_filled(value), "a non-empty array", value);
    case Takes::object: return unless(type == Type::object, "an object", value);
    case Takes::names: return unless(is_names(value), "an array of distinct strings", value);
    case Takes::filled_names:
      return unless(is_filled(value) && is_names(value), "a non-empty array of distinct strings", value);
    case Takes::name_lists:
      return unless_members("an object of arrays of distinct strings", value, budget,
                            [&](const Member& member) { return is_names(member.value); });
    case Takes::types:
      return unless(
          is_type(value) || (is_filled(value) && is_array_of(value, budget, is_type) && is_names(value)),
          "one of array, boolean, integer, null, number, object and string, or a non-empty array of distinct "
          "ones",
          value);
    case Takes::one_type:
      return unless(is_type(value) && value.string() != "null",
                    "one of array, boolean, integer, number, object and string in OpenAPI 3.0, where "
                    "\"nullable\" allows null",
                    value);
    case Takes::types_or_schemas:
      return unless(is_type(value) || is_array_of(value, budget, is_type_or_schema),
                    "one of any, array, boolean, integer, null, number, object and string, or an array of "
                    "those and schemas",
                    value);
    case Takes::identifier: return check_identifier(value, draft);
    case Takes::anchor: return check_anchor(value, draft);
    case Takes::vocabularies:
      return unless_members("an object of booleans keyed by absolute URIs", value, budget,
                            [](const Member& member) {
                              return member.value.type() == Type::boolean && format::is_uri(member.name);
                            });
    case Takes::schema_list: return unless(is_filled(value), "a non-empty array of schemas", value);
    case Takes::schema_map: return unless(type == Type::object, "an object of schemas", value);
    case Takes::schema_map_map:
      return unless_members("an object of objects of schemas", value, budget,
                            [](const Member& member) { return member.value.type() == Type::object; });
    case Takes::dependencies:
      return unless_members(draft == Dialect::draft4
                                ? "an object of schemas or non-empty arrays of distinct names"
                                : "an object of schemas or arrays of distinct names",
                            value, budget, is_dependency);
  }
  return {};
}

Objection Preflight::check(const KeywordSpec& spec, const Slot& slot) const {
  const bool may_be_boolean = draft >= Dialect::draft6 || spec.takes == Takes::schema_or_boolean;
  if (is_schema(slot.value, may_be_boolean ? Dialect::draft6 : draft)) return {};
  const std::string_view what = may_be_boolean ? "an object or a boolean" : "an object";
  if (slot.index || slot.name) {
    const std::string which = slot.index ? fmt::format("item {}", *slot.index)
                                         : excerpt(slot.second_name.value_or(slot.name.value_or("")));
    return fmt::format("must hold schemas, each {}, but {} is {}", what, which, excerpt(slot.value));
  }
  const bool is_tuple = spec.name == "items" && slot.value.type() == Type::array && draft > Dialect::draft4;
  return unless(false,
                fmt::format("a schema ({}){}", what,
                            spec.takes == Takes::schema_or_list ? " or an array of schemas" : ""),
                slot.value, is_tuple ? "; a schema for each position goes in \"prefixItems\"" : "");
}

bool Preflight::allows(std::string_view keyword, Value value) const {
  const KeywordSpec* spec = find_keyword(keyword, official_grammar(draft));
  bool is_right = spec && !check(spec->takes, value);
  if (is_right) for_each_slot(spec->takes, value, [&](const Slot& slot) { is_right &= !check(*spec, slot); });
  return is_right;
}

bool is_schema(Value value, Dialect draft) {
  return value.type() == Type::object || (value.type() == Type::boolean && draft >= Dialect::draft6);
}

bool is_count(Value value) {
  return value.type() == Type::number && std::is_gteq(sign_of(value)) &&
         json::is_integer(json::number_of(value));
}

json::Kinds kinds_named(std::string_view name, Dialect draft) {
  using json::bit, json::Kind;
  if (name == "string") return bit(Kind::string);
  if (name == "object") return bit(Kind::object);
  if (name == "array") return bit(Kind::array);
  if (name == "boolean") return json::boolean_kinds;
  if (name == "number") return json::number_kinds;
  if (name == "integer") return bit(Kind::integer);
  if (name == "null") return bit(Kind::null);
  return name == "any" && draft == Dialect::draft3 ? json::all_kinds : 0;
}

std::string excerpt(Value value) {
  constexpr std::size_t enough_bytes = 300;  // for the 64 characters that `clip` keeps
  return value.type() == Type::string ? excerpt(value.string()) : clip(value.to_json(enough_bytes));
}
std::string excerpt(std::string_view text) { return quote(clip(text)); }
std::string excerpt_uri(std::string_view uri) { return quote(clip(uri, 200)); }

}  // namespace assay::schema
