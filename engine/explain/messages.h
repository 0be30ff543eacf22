// The wording and the code of each error.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "explain/frame.h"
#include "support/budget.h"

namespace assay::explain {

inline constexpr std::string_view missing_field = "missing_field";
inline constexpr std::string_view extra_field = "extra_field";
inline constexpr std::string_view type_mismatch = "type_mismatch";
inline constexpr std::string_view invalid_value = "invalid_value";

struct Complaint {
  std::string_view keyword;
  std::string_view code;
  std::string message;
  std::optional<std::string_view> member = {};  // if it is about one member of the instance
  // Draft 3's `required` stands in the subschema of the property that is missing.
  const schema::Edge* within_property = nullptr;
};

// Looking for a "did you mean" takes time in proportion to the choices, so it can be left out.
enum class Hints : bool { none, wanted };

Complaint describe(const Fault& fault, const Value& instance, Hints hints, Budget& budget);

// For a union whose branches fail on the instance itself. Nothing, if they all say the same.
std::optional<Complaint> describe_alternatives(const schema::Keyword& keyword, std::span<const Fault> faults,
                                               const Value& instance, Budget& budget);

// For a `oneOf` whose branches at these positions all match.
Complaint describe_several_matches(const schema::Graph& graph, const schema::Keyword& keyword,
                                   std::span<const std::size_t> matches);

// expected string or null, got number 5
std::string expected_types(json::Kinds kinds, const Value& actual);
// expected "a" or "b", got "bb"; did you mean "b"?
std::string expected_values(std::span<const Value> allowed, Value actual, Budget& budget);
// one of "a", "b", "c" or 12 more. `values` may be just the start of a list of `total`.
void append_values(std::string& text, std::span<const Value> values, std::size_t total);

// The kinds that `type` names. `integer` alone leaves out Kind::real.
json::Kinds named_kinds(const schema::Keyword& type);

}  // namespace assay::explain
