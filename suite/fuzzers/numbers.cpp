// Two numbers: every keyword that reads them agrees with Boost's rationals. A third part adds to both
// exponents, which changes no comparison and reaches powers that no rational could hold.
#include <optional>

#include <re2/re2.h>
#include <boost/multiprecision/cpp_int.hpp>

#include "assay/assay.h"
#include "fuzzers/fuzzer.h"

namespace assay::fuzzers {
namespace {

using boost::multiprecision::cpp_int;
using boost::multiprecision::cpp_rational;

struct Literal {
  std::string text;
  std::string mantissa;
  int exponent = 0;
  cpp_rational value;
};

// Boost would read a leading zero as octal.
cpp_int read_integer(std::string_view text) {
  cpp_int value = 0;
  for (const char c : text) {
    if (c >= '0' && c <= '9') value = value * 10 + (c - '0');
  }
  return text.starts_with('-') ? cpp_int(-value) : value;
}

std::optional<Literal> read_literal(std::string_view text) {
  static const RE2 grammar(R"((-?(?:0|[1-9]\d*)(?:\.(\d+))?)(?:[eE]([-+]?0*\d{1,3}))?)");
  Literal literal;
  literal.text = text;
  std::string fraction;
  std::string exponent;
  if (!RE2::FullMatch(literal.text, grammar, &literal.mantissa, &fraction, &exponent)) return std::nullopt;
  literal.exponent = exponent.empty() ? 0 : std::stoi(exponent);
  const int power = literal.exponent - static_cast<int>(fraction.size());
  const cpp_int scale = pow(cpp_int(10), std::abs(power));
  const cpp_int digits = read_integer(literal.mantissa);
  literal.value = power < 0 ? cpp_rational(digits, scale) : cpp_rational(digits * scale);
  return literal;
}

Validator validator_for(std::string_view bound, bool is_positive) {
  return Validator(compile(fmt::format(
      R"({{"properties":{{"minimum":{{"minimum":{0}}},"maximum":{{"maximum":{0}}},
          "above":{{"exclusiveMinimum":{0}}},"below":{{"exclusiveMaximum":{0}}},"const":{{"const":{0}}},
          "enum":{{"enum":[null,[{0}],{0}]}},"multiple":{{"multipleOf":{1}}},"unique":{{"uniqueItems":true}},
          "integer":{{"type":"integer"}}}}}})",
      bound, is_positive ? bound : "1")));
}

void require_verdict(Validator& validator, std::string_view name, std::string_view value, bool valid) {
  const std::string document = fmt::format(R"({{"{}":{}}})", name, value);
  const Outcome expected = valid ? Outcome::valid : Outcome::invalid;
  require(validator.check(document) == expected, "the plan is exact:", document);
  require(validator.explain(document, {.plain_walk = true}).outcome == expected,
          "the walk is exact:", document);
}

void compare(Validator& validator, const Literal& a, const Literal& b) {
  require_verdict(validator, "minimum", a.text, a.value >= b.value);
  require_verdict(validator, "maximum", a.text, a.value <= b.value);
  require_verdict(validator, "above", a.text, a.value > b.value);
  require_verdict(validator, "below", a.text, a.value < b.value);
  require_verdict(validator, "const", a.text, a.value == b.value);
  require_verdict(validator, "enum", a.text, a.value == b.value);
  // A long array is hashed, and a short one compared pair by pair.
  for (const char* others : {"", R"("a","b","c","d","e","f","g","h","i","j","k","l","m","n","o","p",)"}) {
    require_verdict(validator, "unique", fmt::format("[{}{},{}]", others, a.text, b.text),
                    a.value != b.value);
  }
  if (b.value > 0) {
    require_verdict(validator, "multiple", a.text, denominator(cpp_rational(a.value / b.value)) == 1);
  }
}

}  // namespace

void fuzz(std::string_view input) {
  const Parts parts(input);
  std::optional<Literal> a = read_literal(parts[0]);
  std::optional<Literal> b = read_literal(parts[1]);
  if (!a || !b) return;
  const cpp_int shift = read_integer(parts[2]);
  if (shift != 0) {
    a->text = a->mantissa + "e" + cpp_int(a->exponent + shift).str();
    b->text = b->mantissa + "e" + cpp_int(b->exponent + shift).str();
  }
  Validator validator = validator_for(b->text, b->value > 0);
  compare(validator, *a, *b);
  if (shift == 0) require_verdict(validator, "integer", a->text, denominator(a->value) == 1);
}

}  // namespace assay::fuzzers
