#include "driver/forms.h"

#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <simdjson.h>

#include "assay/json.h"
#include "kit/values/values.h"

namespace assay::suite {
namespace {

template <class Integer>
bool reads_as(std::string_view literal) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(literal.begin(), literal.end(), value);
  return error == std::errc() && end == literal.end();
}

// Whether each number is a 64-bit integer or the shortest decimal form of a double.
bool has_only_machine_numbers(Value value) {
  if (value.type() == Type::array) {
    for (const Value item : value.items()) {
      if (!has_only_machine_numbers(item)) return false;
    }
  } else if (value.type() == Type::object) {
    for (const Member& member : value.members()) {
      if (!has_only_machine_numbers(member.value)) return false;
    }
  } else if (value.type() == Type::number) {
    const std::string literal = value.to_json();
    if (literal.find_first_of(".eE") == literal.npos) {
      return reads_as<std::int64_t>(literal) || reads_as<std::uint64_t>(literal);
    }
    return std::isfinite(value.number()) &&
           json::equal(value, json::Document(fmt::format("{}", value.number())).root());
  }
  return true;
}

}  // namespace

void for_each_form(const std::string& text, const std::function<void(const Form&)>& visit) {
  const Input plain(text);
  visit({"text", &plain});

  const simdjson::padded_string padded_text(text);
  const Input padded(padded_text);
  visit({"padded text", &padded});

  const json::Document exact(text);
  const bool fits = has_only_machine_numbers(exact.root());
  simdjson::dom::parser parser;
  simdjson::dom::element element;
  const bool parsed = parser.parse(padded_text).get(element) == simdjson::SUCCESS;
  const Input from_simdjson(element);
  visit({"simdjson", parsed ? &from_simdjson : nullptr, fits});

  const bool repeats_a_name = json::repeats_a_name(exact.root());
  for (const ValueLibrary& library : value_libraries()) {
    const std::optional<ParsedValue> value = library.parse(text);
    // Each library has numbers that it refuses, such as 0e999 for RapidJSON.
    visit({library.name, value ? &value->input : nullptr,
           value && fits && (library.keeps_repeated_names || !repeats_a_name)});
  }
}

}  // namespace assay::suite
