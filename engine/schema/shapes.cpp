#include "schema/shapes.h"

#include <fmt/format.h>

#include <algorithm>

#include "format/formats.h"
#include "json/number.h"
#include "schema/uri.h"
#include "support/characters.h"
#include "support/text.h"

namespace assay::schema {
namespace {

using Fault = std::optional<std::string>;

std::string must_be(std::string_view what, Value value) {
  return fmt::format("must be {}, not {}", what, excerpt(value));
}

Fault unless(bool holds, std::string_view what, Value value) {
  return holds ? Fault{} : must_be(what, value);
}

std::string must_hold(std::string_view what, std::string_view name, Value value) {
  return fmt::format("must be {}, but {} is {}", what, excerpt(name), excerpt(value));
}

int sign_of(Value number) {
  const auto order = json::compare(json::number_of(number), json::Number::of(std::int64_t{0}));
  return std::is_gt(order) ? 1 : std::is_lt(order) ? -1 : 0;
}

bool is_anchor_name(std::string_view name, Dialect dialect) {
  const bool old = dialect == Dialect::draft2019_09;
  const auto may_follow = [&](char c) {
    return letters_and_digits.has(c) || c == '-' || c == '_' || c == '.' || (old && c == ':');
  };
  if (name.empty() || !(letters.has(name[0]) || (!old && name[0] == '_'))) return false;
  return std::all_of(name.begin(), name.end(), may_follow);
}

class ShapeRules {
 public:
  ShapeRules(Dialect dialect, json::Comparer& comparer, Budget& budget)
      : dialect_(dialect), comparer_(comparer), budget_(budget) {}

  Fault check(Shape shape, Value value) {
    const Type type = value.type();
    switch (shape) {
      case Shape::any:
      case Shape::schema:
      case Shape::schema_or_boolean:
      case Shape::schema_or_list: return {};
      case Shape::boolean: return unless(type == Type::boolean, "a boolean", value);
      case Shape::string: return unless(type == Type::string, "a string", value);
      case Shape::number: return unless(type == Type::number, "a number", value);
      case Shape::exclusive_bound: return exclusive_bound(value);
      case Shape::positive_number:
        return unless(type == Type::number && sign_of(value) > 0, "a number above zero", value);
      case Shape::count: return unless(is_count(value), "a non-negative integer", value);
      case Shape::array: return unless(type == Type::array, "an array", value);
      case Shape::filled_array: return unless(is_filled(value), "a non-empty array", value);
      case Shape::object: return unless(type == Type::object, "an object", value);
      case Shape::names: return unless(is_names(value), "an array of distinct strings", value);
      case Shape::filled_names:
        return unless(is_filled(value) && is_names(value), "a non-empty array of distinct strings", value);
      case Shape::name_lists:
        return object_of("an object of arrays of distinct strings", value,
                         [&](const Member& member) { return is_names(member.value); });
      case Shape::types: return types(value);
      case Shape::one_type:
        return unless(is_type_name(value) && value.string() != "null",
                      "one of array, boolean, integer, number, object and string in OpenAPI 3.0, where "
                      "\"nullable\" allows null",
                      value);
      case Shape::types_or_schemas: return types_or_schemas(value);
      case Shape::identifier: return identifier(value);
      case Shape::anchor: return anchor(value);
      case Shape::vocabularies:
        return object_of("an object of booleans keyed by absolute URIs", value, [](const Member& member) {
          return member.value.type() == Type::boolean && format::is_uri(member.name);
        });
      case Shape::schema_list: return unless(is_filled(value), "a non-empty array of schemas", value);
      case Shape::schema_map: return unless(type == Type::object, "an object of schemas", value);
      case Shape::schema_map_map:
        return object_of("an object of objects of schemas", value,
                         [](const Member& member) { return member.value.type() == Type::object; });
      case Shape::dependencies:
        return object_of(dialect_ == Dialect::draft4
                             ? "an object of schemas or non-empty arrays of distinct names"
                             : "an object of schemas or arrays of distinct names",
                         value, [&](const Member& member) { return is_dependency(member.value); });
    }
    return {};
  }

 private:
  static bool is_filled(Value value) { return value.type() == Type::array && value.size() > 0; }

  template <class Predicate>
  bool all_items(Value array, Predicate holds) {
    for (const Value item : array.items()) {
      budget_.spend();
      if (!holds(item)) return false;
    }
    return true;
  }

  template <class Predicate>
  Fault object_of(std::string_view what, Value value, Predicate holds) {
    if (value.type() != Type::object) return must_be(what, value);
    for (const Member& member : value.members()) {
      budget_.spend();
      if (!holds(member)) return must_hold(what, member.name, member.value);
    }
    return {};
  }

  bool is_names(Value value) {
    return value.type() == Type::array &&
           all_items(value, [](Value item) { return item.type() == Type::string; }) &&
           !comparer_.find_equal_items(value, budget_);
  }

  bool is_dependency(Value value) {
    return is_schema(value, dialect_) ||
           (is_names(value) && (dialect_ != Dialect::draft4 || is_filled(value))) ||
           (dialect_ == Dialect::draft3 && value.type() == Type::string);
  }

  bool is_type_name(Value value) const {
    return value.type() == Type::string && kinds_named(value.string(), dialect_) != 0;
  }

  static Fault exclusive_bound(Value value) {
    if (value.type() != Type::boolean) return unless(value.type() == Type::number, "a number", value);
    return must_be("a number", value) + "; a boolean is the draft-4 form, so give the bound itself here";
  }

  Fault types(Value value) {
    const auto is_name = [&](Value item) { return is_type_name(item); };
    return unless(is_name(value) || (is_filled(value) && all_items(value, is_name) && is_names(value)),
                  "one of array, boolean, integer, null, number, object and string, or a non-empty array of "
                  "distinct ones",
                  value);
  }

  Fault types_or_schemas(Value value) {
    const auto is_choice = [&](Value item) { return is_type_name(item) || item.type() == Type::object; };
    return unless(
        is_type_name(value) || (value.type() == Type::array && all_items(value, is_choice)),
        "one of any, array, boolean, integer, null, number, object and string, or an array of those "
        "and schemas",
        value);
  }

  Fault identifier(Value value) const {
    const std::string_view text = value.type() == Type::string ? value.string() : "";
    const format::Check is_reference = dialect_ == Dialect::v1
                                           ? format::find("iri-reference", dialect_, Formats::assert)
                                           : format::is_uri_reference;
    if (text.empty() || !is_reference(text)) return must_be("a non-empty URI reference", value);
    const UriParts parts = split_fragment(text);
    if (parts.fragment.empty()) return {};
    if (dialect_ <= Dialect::draft7) {
      return unless(parts.document.empty(), "a URI without a fragment, or a fragment alone", value);
    }
    return must_be("a URI without a fragment", value) + "; \"$anchor\" names a subschema";
  }

  Fault anchor(Value value) const {
    return unless(value.type() == Type::string && is_anchor_name(value.string(), dialect_),
                  dialect_ == Dialect::draft2019_09
                      ? "a plain name: a letter, then letters, digits and any of -_.:"
                      : "a plain name: a letter or _, then letters, digits and any of -_.",
                  value);
  }

  Dialect dialect_;
  json::Comparer& comparer_;
  Budget& budget_;
};

}  // namespace

Fault shape_fault(Shape shape, Value value, Dialect dialect, json::Comparer& comparer, Budget& budget) {
  return ShapeRules(dialect, comparer, budget).check(shape, value);
}

bool is_schema(Value value, Dialect dialect) {
  const Type type = value.type();
  return type == Type::object || (type == Type::boolean && dialect >= Dialect::draft6);
}

Fault slot_fault(const KeywordSpec& spec, const Slot& slot, Dialect dialect) {
  if (spec.shape == Shape::schema_or_boolean) dialect = std::max(dialect, Dialect::draft6);
  if (is_schema(slot.value, dialect)) return {};
  const std::string_view what = dialect >= Dialect::draft6 ? "an object or a boolean" : "an object";
  if (slot.index || slot.name) {
    const std::string which = slot.index ? fmt::format("item {}", *slot.index)
                                         : excerpt(slot.second_name ? *slot.second_name : *slot.name);
    return fmt::format("must hold schemas, each {}, but {} is {}", what, which, excerpt(slot.value));
  }
  const std::string fault =
      must_be(fmt::format("a schema ({}){}", what,
                          spec.shape == Shape::schema_or_list ? " or an array of schemas" : ""),
              slot.value);
  const bool is_tuple = spec.name == "items" && slot.value.type() == Type::array && dialect > Dialect::draft4;
  return is_tuple ? fault + "; a schema for each position goes in \"prefixItems\"" : fault;
}

bool is_count(Value value) {
  return value.type() == Type::number && sign_of(value) >= 0 && json::is_integer(json::number_of(value));
}

json::Kinds kinds_named(std::string_view name, Dialect dialect) {
  using json::bit, json::Kind;
  if (name == "string") return bit(Kind::string);
  if (name == "object") return bit(Kind::object);
  if (name == "array") return bit(Kind::array);
  if (name == "boolean") return json::boolean_kinds;
  if (name == "number") return json::number_kinds;
  if (name == "integer") return bit(Kind::integer);
  if (name == "null") return bit(Kind::null);
  return name == "any" && dialect == Dialect::draft3 ? json::all_kinds : 0;
}

std::string excerpt(Value value) {
  constexpr std::size_t enough_bytes = 300;  // for the 64 characters that `clip` keeps
  return value.type() == Type::string ? excerpt(value.string()) : clip(value.to_json(enough_bytes));
}

std::string excerpt(std::string_view text) { return quote(clip(text)); }

std::string excerpt_uri(std::string_view uri) { return quote(clip(uri, 200)); }

}  // namespace assay::schema
