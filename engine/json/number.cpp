#include "json/number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

#include <boost/multiprecision/cpp_int.hpp>

#include "json/syntax.h"
#include "json/tape.h"
#include "support/hash.h"
#include "support/platform.h"
#include "support/text.h"

namespace assay::json {
namespace {

// As many digits as always fit in 63 bits.
constexpr std::size_t word_digits = 18;

void drop_leading_zeros(std::string_view& digits) {
  while (digits.starts_with('0')) digits.remove_prefix(1);
}

std::int64_t drop_trailing_zeros(std::string_view& digits) {
  std::int64_t count = 0;
  for (; digits.ends_with('0'); ++count) digits.remove_suffix(1);
  return count;
}

// A literal taken apart, with no limit on its digits or its exponent.
//
// The value is the significant digits, read as an integer, times a power of ten. Nothing here expands that
// power, so 1e999999999 costs its length. A Decimal refers to the literal that it was made from.
class Decimal {
 public:
  explicit Decimal(std::string_view literal) {
    negative_ = take(literal, '-');
    whole_ = take_all(literal, digits);
    if (take(literal, '.')) fraction_ = take_all(literal, digits);
    if (take(literal, 'e') || take(literal, 'E')) {
      negative_exponent_ = !take(literal, '+') && take(literal, '-');
      exponent_ = literal;
    }
    drop_trailing_zeros(fraction_);
    shift_ = fraction_.empty() ? drop_trailing_zeros(whole_) : -static_cast<std::int64_t>(fraction_.size());
    drop_leading_zeros(whole_);
    if (whole_.empty()) drop_leading_zeros(fraction_);
  }

  bool is_integer() const { return size() == 0 || power_above(Decimal("1")) >= 0; }

  // `divisor` must be above zero.
  // With both numbers' trailing zeros in their powers, a * 10^k is a multiple of b only if k >= 0. Tens help
  // only with the twos and fives in b, of which it has fewer than four for each digit, so k can be capped.
  bool is_multiple_of(const Decimal& divisor, Budget& budget) const {
    if (size() == 0) return true;
    const std::int64_t power = power_above(divisor);
    if (power < 0) return false;
    const std::size_t zeros = std::min(static_cast<std::size_t>(power), 4 * divisor.size());
    if (size() + zeros < divisor.size()) return false;
    if (divisor.size() <= word_digits) return leaves_no_remainder<__uint128_t>(zeros, divisor, budget, 1);
    const std::uint64_t cost = 10 + divisor.size() / word_digits;
    return leaves_no_remainder<boost::multiprecision::cpp_int>(zeros, divisor, budget, cost);
  }

  std::strong_ordering compare(const Decimal& other) const {
    if (sign() != other.sign() || sign() == 0) return sign() <=> other.sign();
    const auto length = [](const Decimal& number) { return static_cast<std::int64_t>(number.size()); };
    std::strong_ordering magnitude = power_above(other) + length(*this) <=> length(other);
    for (std::size_t i = 0; std::is_eq(magnitude) && i < std::min(size(), other.size()); ++i) {
      magnitude = digit(i) <=> other.digit(i);
    }
    if (std::is_eq(magnitude)) magnitude = size() <=> other.size();
    return negative_ ? 0 <=> magnitude : magnitude;
  }

  std::uint64_t hash() const {
    // The power can be of any length. Were the modulus known, all its multiples would share a hash.
    const __int128_t modulus = hash_seed() | std::uint64_t{1} << 63 | 1;
    __int128_t power = 0;
    for (const char c : exponent_) power = (power * 10 + (c - '0')) % modulus;
    power = ((negative_exponent_ ? modulus - power : power) + modulus + shift_) % modulus;
    std::uint64_t hash = mix(static_cast<std::uint64_t>(power), sign());
    for (std::size_t i = 0; i < size(); ++i) hash = mix(hash, digit(i));
    return hash;
  }

 private:
  std::size_t size() const { return whole_.size() + fraction_.size(); }
  unsigned digit(std::size_t i) const {
    return (i < whole_.size() ? whole_[i] : fraction_[i - whole_.size()]) - '0';
  }
  int sign() const { return size() == 0 ? 0 : negative_ ? -1 : 1; }

  // This number's power of ten less the other's. Past any length of digits, it is only roughly right.
  // Subtracts the exponents from their leading digits down. A difference that has grown large only grows.
  std::int64_t power_above(const Decimal& other) const {
    constexpr std::int64_t beyond_any_length = std::int64_t{1} << 50;
    const auto signed_digit = [](const Decimal& number, std::size_t place) {
      if (place > number.exponent_.size()) return 0;
      const int digit = number.exponent_[number.exponent_.size() - place] - '0';
      return number.negative_exponent_ ? -digit : digit;
    };
    std::int64_t difference = 0;
    for (std::size_t place = std::max(exponent_.size(), other.exponent_.size());
         place > 0 && std::abs(difference) < beyond_any_length; --place) {
      difference = difference * 10 + signed_digit(*this, place) - signed_digit(other, place);
    }
    return difference + shift_ - other.shift_;
  }

  template <class Integer>
  bool leaves_no_remainder(std::size_t zeros, const Decimal& divisor, Budget& budget,
                           std::uint64_t cost) const {
    const auto modulus = divisor.remainder<Integer>(0, nullptr, budget, cost);
    return remainder(zeros, &modulus, budget, cost) == 0;
  }

  // The digits, followed by `zeros` zeros, modulo `modulus` if there is one. Each word of digits takes `cost`
  // steps.
  template <class Integer>
  Integer remainder(std::size_t zeros, const Integer* modulus, Budget& budget, std::uint64_t cost) const {
    Integer result = 0;
    const std::size_t length = size() + zeros;
    for (std::size_t i = 0; i < length;) {
      std::uint64_t word = 0;
      std::uint64_t scale = 1;
      for (const std::size_t end = std::min(length, i + word_digits); i < end; ++i) {
        word = word * 10 + (i < size() ? digit(i) : 0);
        scale *= 10;
      }
      result *= scale;
      result += word;
      if (modulus != nullptr) result %= *modulus;
      budget.spend(cost);
    }
    return result;
  }

  bool negative_ = false;
  std::string_view whole_;     // the significant digits before the point,
  std::string_view fraction_;  // and after it
  bool negative_exponent_ = false;
  std::string_view exponent_;  // its digits
  std::int64_t shift_ = 0;     // added to the exponent, gives the power of ten
};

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
  if (const auto value = read_integer<std::int64_t>(literal)) return Number::of(*value);
  if (const auto value = read_integer<std::uint64_t>(literal)) return Number::of(*value);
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

// Finding the hard literals of a text.
namespace {

constexpr std::size_t double_digits = 15;
constexpr std::size_t safe_exponent_digits = 2;

constexpr bool is_mantissa_character(char c) { return is_digit(c) || c == '.'; }

bool is_number(std::string_view word) { return word[0] == '-' || is_digit(word[0]); }

// Whether eight bytes are all from "." to "9".
bool is_mantissa_word(std::uint64_t word) {
  constexpr std::uint64_t each = 0x0101010101010101;
  return ((word + (0x80 - '.') * each) & ~(word + (0x7F - '9') * each) & 0x80 * each) == 0x80 * each;
}

// A run of 16 characters covers one of every 16 bytes, and the word that starts or ends there.
bool has_long_mantissa(std::string_view text) {
  const auto is_word = [&](std::size_t at) {
    return is_mantissa_word(load<std::uint64_t>(text.data() + at));
  };
  for (std::size_t at = double_digits; at < text.size(); at += double_digits + 1) {
    if (!is_mantissa_character(text[at])) continue;
    if (!is_word(at - 7) && (at + 8 > text.size() || !is_word(at))) continue;
    std::size_t first = at;
    std::size_t last = at;
    while (first > 0 && is_mantissa_character(text[first - 1])) --first;
    while (last + 1 < text.size() && last - first < double_digits && is_mantissa_character(text[last + 1]))
      ++last;
    if (last - first >= double_digits) return true;
  }
  return false;
}

bool has_long_negative_exponent(std::string_view text) {
  for (std::size_t at = text.find('-', 1); at != std::string_view::npos; at = text.find('-', at + 1)) {
    if (text[at - 1] != 'e' && text[at - 1] != 'E') continue;
    const std::string_view digits = text.substr(at + 1, safe_exponent_digits + 1);
    if (digits.size() > safe_exponent_digits && std::all_of(digits.begin(), digits.end(), is_digit))
      return true;
  }
  return false;
}

}  // namespace

bool is_hard_literal(std::string_view word) {
  if (!is_number(word)) return false;
  std::size_t mantissa = 0;
  std::size_t exponent = 0;
  std::size_t* digits = &mantissa;
  for (const char c : word) {
    if (c == 'e' || c == 'E') digits = &exponent;
    if (is_digit(c)) ++*digits;
  }
  if (mantissa <= double_digits && exponent <= safe_exponent_digits) return false;
  return read_number(word).form == Number::Form::real;
}

// A short literal with a long positive exponent is its double, or else simdjson refused it and the parser has
// collected it already.
void Literals::settle() {
  if (collected_) return;
  entries_.clear();
  if (has_long_mantissa(text_) || has_long_negative_exponent(text_)) collect();
  collected_ = true;
}

std::string_view Literals::search(std::size_t index, double nearest) {
  // Few digits are lost only where a double is subnormal, which spares most texts the search for exponents.
  if (!collected_ && std::isnormal(nearest)) {
    has_short_mantissas_ = has_short_mantissas_ || !has_long_mantissa(text_);
    if (has_short_mantissas_) return {};
  }
  settle();
  const auto entry = std::partition_point(entries_.begin(), entries_.end(),
                                          [&](const Entry& candidate) { return candidate.index < index; });
  return entry != entries_.end() && entry->index == index ? entry->literal : std::string_view();
}

const std::vector<Literals::Entry>& Literals::collect() {
  entries_.clear();
  Lexer lexer(text_);
  TapeView::root(*tape_).all_within([&](TapeView value) {
    if ((value.kind_bit() & number_kinds) == 0) return true;
    Token token = lexer.next();
    while (token.sort != Token::Sort::word || !is_number(token.text)) token = lexer.next();
    if (is_hard_literal(token.text)) entries_.push_back({value.index(), token.text});
    return true;
  });
  collected_ = true;
  return entries_;
}

}  // namespace assay::json
