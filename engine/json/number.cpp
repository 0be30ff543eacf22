#include "json/number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "json/decimal.h"
#include "json/literals.h"
#include "json/tape.h"
#include "support/platform.h"

namespace assay::json {
namespace {

// Below this, a double holds every integer.
constexpr double exact_integers = 9007199254740992.0;

constexpr double exact_power_of_ten = 1e22;  // the largest
constexpr double few_digits = 1e15;          // below this, no two decimals share a double

// The whole number n of few digits for which n / scale has this double, if there is one. The product is off
// by far less than a half, and the division is correctly rounded, so neither step can mislead.
std::optional<std::int64_t> in_units(double value, double scale) {
  const auto units = static_cast<std::int64_t>(value * scale + std::copysign(0.5, value));
  if (static_cast<double>(units) / scale != value) return std::nullopt;
  return units;
}

// Empty unless the number's double fails to tell what was written.
std::string_view hard_literal(const Number& number) {
  if (number.tape == nullptr || number.tape->literals == nullptr) return {};
  return number.tape->literals->find(number.bits, number.nearest);
}

void spend_on(std::string_view literal, Budget* budget) {
  constexpr std::size_t digits_per_step = 4;
  if (budget != nullptr) budget->spend(literal.size() / digits_per_step);
}

// A literal with the number's exact value.
class Spelling {
 public:
  Spelling(const Number& number, Budget* budget) : text_(hard_literal(number)) {
    spend_on(text_, budget);
    if (!text_.empty()) return;
    char* const first = buffer_.data();
    char* const last = first + buffer_.size();
    switch (number.form) {
      case Number::Form::int64: text_ = {first, std::to_chars(first, last, number.int64()).ptr}; break;
      case Number::Form::uint64: text_ = {first, std::to_chars(first, last, number.bits).ptr}; break;
      case Number::Form::real:
        if (write_few_places(number.nearest)) break;
        // Left to choose, to_chars writes a large double's own digits, not the shortest ones.
        text_ = {first, std::abs(number.nearest) < exact_integers
                            ? std::to_chars(first, last, number.nearest).ptr
                            : std::to_chars(first, last, number.nearest, std::chars_format::scientific).ptr};
    }
  }
  Spelling(const Spelling&) = delete;

  std::string_view text() const { return text_; }
  Decimal decimal() const { return Decimal(text_); }

 private:
  // For numbers such as 19.99, which most are. It gives what to_chars does, in an eighth of the time.
  bool write_few_places(double value) {
    constexpr std::uint64_t million = 1'000'000;
    const double size = std::abs(value);
    const std::optional<std::uint64_t> units =
        size >= 0.001 && size < 1e5 ? in_units(size, million) : std::nullopt;
    if (!units) return false;
    char* const last = buffer_.data() + buffer_.size();
    buffer_[0] = '-';
    char* const point = std::to_chars(buffer_.data() + (value < 0 ? 1 : 0), last, *units / million).ptr;
    char* end = std::to_chars(point, last, million + *units % million).ptr;
    *point = '.';  // in place of the million's 1
    while (end[-1] == '0') --end;
    text_ = {buffer_.data(), end - 1 == point ? point : end};
    return true;
  }

  std::array<char, 32> buffer_;
  std::string_view text_;
};

bool is_spelt_as_integer(std::string_view literal) {
  return std::none_of(literal.begin(), literal.end(),
                      [](char c) { return c == '.' || c == 'e' || c == 'E'; });
}

}  // namespace

Number read_number(std::string_view literal) {
  const auto reads_as = [&](auto& value) {
    const auto [end, error] = std::from_chars(literal.data(), literal.data() + literal.size(), value);
    return error == std::errc() && end == literal.data() + literal.size();
  };
  if (std::int64_t value = 0; reads_as(value)) return Number::of(value);
  if (std::uint64_t value = 0; reads_as(value)) return Number::of(value);
  return Number::of(nearest_double(literal));
}

std::strong_ordering compare_digits(const Number& a, const Number& b, Budget* budget) {
  const auto is_its_double = [](const Number& number) {
    return number.form == Number::Form::real ? hard_literal(number).empty()
                                             : std::abs(number.nearest) < exact_integers;
  };
  if (a.nearest == b.nearest && is_its_double(a) && is_its_double(b)) return std::strong_ordering::equal;
  return Spelling(a, budget).decimal().compare(Spelling(b, budget).decimal());
}

bool is_integer(const Number& number, Integers rule, Budget* budget) {
  if (number.form != Number::Form::real || rule == Integers::not_required) return true;
  // An integer's nearest double is an integer too.
  if (number.nearest != std::floor(number.nearest)) return false;
  const std::string_view literal = hard_literal(number);
  spend_on(literal, budget);
  if (rule == Integers::by_spelling) return !literal.empty() && is_spelt_as_integer(literal);
  return literal.empty() || Decimal(literal).is_integer();
}

Divisor::Divisor(const Number& value) : value_(value) {
  if (!hard_literal(value).empty()) return;
  for (; scale_ <= exact_power_of_ten && value.nearest * scale_ < few_digits; scale_ *= 10) {
    if (const auto units = in_units(value.nearest, scale_)) {
      units_ = *units;
      return;
    }
  }
}

bool Divisor::surely_divides_one() const {
  return units_ != 0 && scale_ < few_digits && static_cast<std::int64_t>(scale_) % units_ == 0;
}

bool Divisor::divides(const Number& number, Budget& budget) const {
  if (units_ != 0 && scale_ == 1 && number.form == Number::Form::int64) return number.int64() % units_ == 0;
  if (units_ != 0 && std::abs(number.nearest) * scale_ < few_digits) {
    const std::optional<std::int64_t> units = in_units(number.nearest, scale_);
    if (!units || *units % units_ != 0) return false;
    if (hard_literal(number).empty()) return true;
  }
  return Spelling(number, &budget).decimal().is_multiple_of(Spelling(value_, &budget).decimal(), budget);
}

std::uint64_t to_count(const Number& number) {
  if (number.form != Number::Form::real) return number.bits;
  return number.nearest < exact_integers ? static_cast<std::uint64_t>(number.nearest) : UINT64_MAX;
}

// A number that equals its double's shortest form hashes as that double; any other, by its digits.
std::uint64_t hash_any(const Number& number, Budget& budget) {
  const bool as_double = std::isfinite(number.nearest) &&
                         std::is_eq(compare_digits(number, Number::of(number.nearest), &budget));
  return as_double ? hash_double(number.nearest) : Spelling(number, &budget).decimal().hash();
}

std::string to_string(const Number& number) {
  std::string text(Spelling(number, nullptr).text());
  // Drafts 3 and 4 tell 1.0 from 1.
  if (number.form == Number::Form::real && hard_literal(number).empty() && is_spelt_as_integer(text))
    text += ".0";
  return text;
}

}  // namespace assay::json
