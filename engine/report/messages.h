// The wording of errors. A sentence is made from the fields of an Error and from nothing else.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "assay/report.h"
#include "schema/graph.h"

namespace assay::report {

// The codes.
inline constexpr std::string_view missing_field = "missing_field";
inline constexpr std::string_view extra_field = "extra_field";
inline constexpr std::string_view type_mismatch = "type_mismatch";
inline constexpr std::string_view invalid_value = "invalid_value";

// What each Reason is called, which keyword gives it, and how its sentence is put.
struct ReasonRow {
  Reason reason;
  std::string_view name;
  std::optional<schema::Op> op;  // unless it depends on more than the keyword
  std::string_view code = invalid_value;
  std::string_view lead = {};  // what follows "expected "; those without it have a sentence of their own
  std::string_view one = {};   // what is counted, if anything is
  std::string_view many = {};
};

// In the order of the enumeration.
inline constexpr auto reasons = [] {
  using schema::Op;
  constexpr std::string_view match = R"(item that matches "contains")";
  constexpr std::string_view matches = R"(items that match "contains")";
  // clang-format off
  return std::to_array<ReasonRow>({
      {Reason::unknown, "unknown", {}},
      {Reason::type, "type", Op::type, type_mismatch},
      {Reason::value, "value", Op::enumeration, type_mismatch},
      {Reason::negation, "negation", Op::negation, invalid_value, "a value that does not match "},
      {Reason::custom, "custom", Op::custom, invalid_value, "a value that satisfies "},
      {Reason::no_alternative, "no_alternative", {}},
      {Reason::several_alternatives, "several_alternatives", {}},
      {Reason::minimum, "minimum", Op::minimum, invalid_value, "at least "},
      {Reason::exclusive_minimum, "exclusive_minimum", Op::exclusive_minimum, invalid_value, "more than "},
      {Reason::maximum, "maximum", Op::maximum, invalid_value, "at most "},
      {Reason::exclusive_maximum, "exclusive_maximum", Op::exclusive_maximum, invalid_value, "less than "},
      {Reason::multiple_of, "multiple_of", Op::multiple_of, invalid_value, "a multiple of "},
      {Reason::min_length, "min_length", Op::min_length, invalid_value, "at least ", "character", "characters"},
      {Reason::max_length, "max_length", Op::max_length, invalid_value, "at most ", "character", "characters"},
      {Reason::pattern, "pattern", Op::pattern, type_mismatch, "a string that matches "},
      {Reason::format, "format", Op::format, type_mismatch, "a string with "},
      {Reason::min_items, "min_items", Op::min_items, invalid_value, "at least ", "item", "items"},
      {Reason::max_items, "max_items", Op::max_items, invalid_value, "at most ", "item", "items"},
      {Reason::min_contains, "min_contains", {}, invalid_value, "at least ", match, matches},
      {Reason::max_contains, "max_contains", {}, invalid_value, "at most ", match, matches},
      {Reason::unique_items, "unique_items", Op::unique_items},
      {Reason::unexpected_item, "unexpected_item", {}},
      {Reason::min_properties, "min_properties", Op::min_properties, missing_field, "at least ", "property", "properties"},
      {Reason::max_properties, "max_properties", Op::max_properties, extra_field, "at most ", "property", "properties"},
      {Reason::unexpected_property, "unexpected_property", {}, extra_field},
      {Reason::missing_property, "missing_property", Op::required, missing_field},
      {Reason::missing_dependency, "missing_dependency", Op::dependent_required, missing_field},
      {Reason::missing_tag, "missing_tag", {}, missing_field},
      {Reason::missing_alternative, "missing_alternative", {}, missing_field},
  });
  // clang-format on
}();

constexpr const ReasonRow& row_of(Reason reason) { return reasons[static_cast<std::size_t>(reason)]; }
static_assert(std::ranges::all_of(reasons, [](const ReasonRow& row) { return &row_of(row.reason) == &row; }));

// Sets `message`, around what a custom keyword has put there. The error's alternatives must have theirs.
void write_message(Error& error);

// `Expected::summary`, from the types and the values.
std::string summarise(const Expected& expected);

// Adds that only a reader which keeps the first of the members with this name sees the error.
void note_repeated_name(Error& error, std::string_view name);

// Cuts the cause of a malformed document off where it starts to quote words of the document.
void hide_quotations(std::string& cause);

// For an invalid document whose errors were not found, because of `cause`.
Error unknown_error(std::string_view cause);

}  // namespace assay::report
