// The core schema of YAML 1.2 (section 10.3.2). YAML 1.1 is read as Helm and Kubernetes read it: it has more
// booleans and more ways to write a number, but `12:30` and dates stay strings.
#include "cli/inputs/yaml_scalar.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "cli/inputs/conversion.h"
#include "support/characters.h"
#include "support/text.h"

namespace assay::cli {
namespace {

constexpr CharacterSet number_starts = digits.with("+-.");

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

bool is_old_true(std::string_view text) {
  return is_one_of(text, {"y", "Y", "yes", "Yes", "YES", "on", "On", "ON"});
}

bool is_old_false(std::string_view text) {
  return is_one_of(text, {"n", "N", "no", "No", "NO", "off", "Off", "OFF"});
}

bool append_yaml_1_2_number(std::string& json, std::string_view text) {
  if (text.starts_with("0x")) return append_integer(json, false, text.substr(2), 16);
  if (text.starts_with("0o")) return append_integer(json, false, text.substr(2), 8);
  return append_decimal(json, text);
}

// Also 0644, 0b101, -0x1F and 1_000.
bool append_yaml_1_1_number(std::string& json, std::string_view written) {
  std::string text(written);
  std::erase(text, '_');
  std::string_view rest = text;
  const bool negative = take(rest, '-');
  if (!negative) take(rest, '+');
  if (take_ignoring_case(rest, "0x")) return append_integer(json, negative, rest, 16);
  if (take_ignoring_case(rest, "0o")) return append_integer(json, negative, rest, 8);
  if (take_ignoring_case(rest, "0b")) return append_integer(json, negative, rest, 2);
  return (take(rest, '0') && append_integer(json, negative, rest, 8)) || append_decimal(json, text);
}

void refuse_infinity(std::string_view text) {
  const std::string_view magnitude = text.substr(text[0] == '-' || text[0] == '+' ? 1 : 0);
  if (is_one_of(magnitude, {".inf", ".Inf", ".INF"}) || is_one_of(text, {".nan", ".NaN", ".NAN"})) {
    throw std::invalid_argument(fmt::format("JSON has no number {}; quote it if it is a string", text));
  }
}

}  // namespace

Type append_plain_scalar(std::string& json, std::string_view text, bool yaml_1_1) {
  const auto append = [&json](std::string_view word, Type type) {
    json += word;
    return type;
  };
  if (!text.empty() && number_starts.has(text[0])) {
    if (yaml_1_1 ? append_yaml_1_1_number(json, text) : append_yaml_1_2_number(json, text))
      return Type::number;
    refuse_infinity(text);
  } else if (text.size() <= std::string_view("false").size()) {
    if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return append("null", Type::null);
    if (is_one_of(text, {"true", "True", "TRUE"}) || (yaml_1_1 && is_old_true(text))) {
      return append("true", Type::boolean);
    }
    if (is_one_of(text, {"false", "False", "FALSE"}) || (yaml_1_1 && is_old_false(text))) {
      return append("false", Type::boolean);
    }
  }
  append_quoted(json, text);
  return Type::string;
}

bool may_differ_in_yaml_1_1(std::string_view text) {
  if (text.empty()) return false;
  if (!number_starts.has(text[0])) return text.size() <= 3 && (is_old_true(text) || is_old_false(text));
  constexpr std::size_t longest_noted = 64;
  if (text.size() > longest_noted) return false;
  if (!take(text, '-')) take(text, '+');
  return (text.size() > 1 && text[0] == '0' && text[1] != '.') || text.find('_') != std::string_view::npos;
}

}  // namespace assay::cli
