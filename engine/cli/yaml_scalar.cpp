// The core schema of YAML 1.2 (section 10.3.2). Numbers keep their digits: none passes through a double.
#include <fmt/format.h>

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <optional>
#include <stdexcept>

#include "cli/tree.h"
#include "support/text.h"

namespace assay::cli {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

// Removes up to `most` leading characters that are in the set, and gives them.
std::string_view take_leading(std::string_view& text, std::string_view set, std::size_t most = SIZE_MAX) {
  const std::string_view taken = text.substr(0, std::min(text.find_first_not_of(set), most));
  text.remove_prefix(taken.size());
  return taken;
}

// [-+]? ( \. [0-9]+ | [0-9]+ ( \. [0-9]* )? ) ( [eE] [-+]? [0-9]+ )?
std::optional<std::string> decimal_to_json(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  const bool negative = take_leading(text, "-+", 1) == "-";
  std::string_view whole = take_leading(text, digits);
  const bool point = !take_leading(text, ".", 1).empty();
  const std::string_view fraction = take_leading(text, digits);
  if (whole.empty() && fraction.empty()) return std::nullopt;
  const std::string_view exponent = text;
  if (!take_leading(text, "eE", 1).empty()) {
    take_leading(text, "-+", 1);
    if (take_leading(text, digits).empty()) return std::nullopt;
  }
  if (!text.empty()) return std::nullopt;

  take_leading(whole, "0");
  return fmt::format("{}{}{}{}{}", negative ? "-" : "", whole.empty() ? "0" : whole, point ? "." : "",
                     point && fraction.empty() ? "0" : fraction, exponent);
}

// 0o [0-7]+ | 0x [0-9a-fA-F]+
std::optional<std::string> radix_to_json(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x");
  if (!hexadecimal && !text.starts_with("0o")) return std::nullopt;
  text.remove_prefix(2);
  const std::string_view digits = take_leading(text, hexadecimal ? "0123456789abcdefABCDEF" : "01234567");
  if (digits.empty() || !text.empty()) return std::nullopt;
  // Changing the base takes quadratic time.
  if (digits.size() > 4096) {
    throw std::invalid_argument("this number has over 4096 digits; write it in decimal, or quote it");
  }
  return boost::multiprecision::cpp_int((hexadecimal ? "0x" : "0") + std::string(digits)).str();
}

}  // namespace

Tree::Node resolve_plain_scalar(std::string_view text) {
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return {Type::null, 0, "null"};
  if (is_one_of(text, {"true", "True", "TRUE"})) return {Type::boolean, 0, "true"};
  if (is_one_of(text, {"false", "False", "FALSE"})) return {Type::boolean, 0, "false"};
  if (auto number = decimal_to_json(text)) return {Type::number, 0, std::move(*number)};
  if (auto number = radix_to_json(text)) return {Type::number, 0, std::move(*number)};

  std::string_view magnitude = text;
  take_leading(magnitude, "-+", 1);
  if (is_one_of(magnitude, {".inf", ".Inf", ".INF"}) || is_one_of(text, {".nan", ".NaN", ".NAN"})) {
    throw std::invalid_argument(fmt::format("JSON has no number {}; quote it if it is a string", text));
  }
  return {Type::string, 0, std::string(text)};
}

}  // namespace assay::cli
