#include "driver/forms.h"

#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <simdjson.h>
#include <nlohmann/json.hpp>

#include "assay/json.h"
#include "json/equality.h"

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
    return std::isfinite(value.number()) && are_equal(literal, fmt::format("{}", value.number()));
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

  const bool fits = has_only_machine_numbers(json::Document(text).root());
  simdjson::dom::parser parser;
  simdjson::dom::element element;
  const bool parsed = parser.parse(padded_text).get(element) == simdjson::SUCCESS;
  const Input from_simdjson(element);
  visit({"simdjson", parsed ? &from_simdjson : nullptr, fits});

  const auto value = nlohmann::json::parse(text, nullptr, false);
  const Input from_nlohmann(value);
  visit({"nlohmann", value.is_discarded() ? nullptr : &from_nlohmann, fits && !has_repeated_name(text)});
}

bool has_repeated_name(std::string_view text) {
  const json::Document document(text);
  Budget budget;
  return budget.run(text.size(), [&] {
    return json::Comparer().find_repeated_name_within(document.root(), budget).has_value();
  });
}

bool are_equal(std::string_view a_text, std::string_view b_text) {
  if (has_repeated_name(a_text) || has_repeated_name(b_text)) return false;
  const json::Document a(a_text);
  const json::Document b(b_text);
  Budget budget;
  return budget.run(a_text.size() + b_text.size(),
                    [&] { return json::Comparer().equal(a.root(), b.root(), budget); });
}

}  // namespace assay::suite
