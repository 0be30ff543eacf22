#include "json/decimal.h"

#include <algorithm>
#include <cstdlib>

#include <boost/multiprecision/cpp_int.hpp>

#include "support/characters.h"
#include "support/hash.h"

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

}  // namespace

Decimal::Decimal(std::string_view literal) {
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

// Subtracts the exponents from their leading digits down. A difference that has grown large only grows.
std::int64_t Decimal::power_above(const Decimal& other) const {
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

bool Decimal::is_integer() const { return size() == 0 || power_above(Decimal("1")) >= 0; }

std::strong_ordering Decimal::compare(const Decimal& other) const {
  if (sign() != other.sign() || sign() == 0) return sign() <=> other.sign();
  const auto length = [](const Decimal& number) { return static_cast<std::int64_t>(number.size()); };
  std::strong_ordering magnitude = power_above(other) + length(*this) <=> length(other);
  for (std::size_t i = 0; std::is_eq(magnitude) && i < std::min(size(), other.size()); ++i) {
    magnitude = digit(i) <=> other.digit(i);
  }
  if (std::is_eq(magnitude)) magnitude = size() <=> other.size();
  return negative_ ? 0 <=> magnitude : magnitude;
}

std::uint64_t Decimal::hash() const {
  // The power can be of any length. Were the modulus known, all its multiples would share a hash.
  const __int128_t modulus = hash_seed() | std::uint64_t{1} << 63 | 1;
  __int128_t power = 0;
  for (const char c : exponent_) power = (power * 10 + (c - '0')) % modulus;
  power = ((negative_exponent_ ? modulus - power : power) + modulus + shift_) % modulus;
  std::uint64_t hash = mix(static_cast<std::uint64_t>(power), sign());
  for (std::size_t i = 0; i < size(); ++i) hash = mix(hash, digit(i));
  return hash;
}

template <class Integer>
Integer Decimal::remainder(std::size_t zeros, const Integer* modulus, Budget& budget,
                           std::uint64_t cost) const {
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

// With both numbers' trailing zeros in their powers, a * 10^k is a multiple of b only if k >= 0. Tens help
// only with the twos and fives in b, of which it has fewer than four for each digit, so k can be capped.
bool Decimal::is_multiple_of(const Decimal& divisor, Budget& budget) const {
  if (size() == 0) return true;
  const std::int64_t power = power_above(divisor);
  if (power < 0) return false;
  const std::size_t zeros = std::min(static_cast<std::size_t>(power), 4 * divisor.size());
  if (size() + zeros < divisor.size()) return false;
  const auto divides = [&]<class Integer>(std::uint64_t cost) {
    const auto modulus = divisor.remainder<Integer>(0, nullptr, budget, cost);
    return remainder(zeros, &modulus, budget, cost) == 0;
  };
  if (divisor.size() <= word_digits) return divides.operator()<__uint128_t>(1);
  return divides.operator()<boost::multiprecision::cpp_int>(10 + divisor.size() / word_digits);
}

}  // namespace assay::json
