// A JSON number literal taken apart, with no limit on its digits or its exponent.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

#include "support/budget.h"

namespace assay::json {

// The value is the significant digits, read as an integer, times a power of ten. Nothing here expands that
// power, so 1e999999999 costs its length. A Decimal refers to the literal that it was made from.
class Decimal {
 public:
  explicit Decimal(std::string_view literal);

  bool is_integer() const;
  // `divisor` must be above zero.
  bool is_multiple_of(const Decimal& divisor, Budget& budget) const;
  std::strong_ordering compare(const Decimal& other) const;
  std::uint64_t hash() const;

 private:
  std::size_t size() const { return whole_.size() + fraction_.size(); }
  unsigned digit(std::size_t i) const {
    return (i < whole_.size() ? whole_[i] : fraction_[i - whole_.size()]) - '0';
  }
  int sign() const { return size() == 0 ? 0 : negative_ ? -1 : 1; }
  // This number's power of ten less the other's. Past any length of digits, it is only roughly right.
  std::int64_t power_above(const Decimal& other) const;
  // The digits, followed by `zeros` zeros, modulo `modulus`.
  template <class Integer>
  Integer remainder(std::size_t zeros, const Integer* modulus, Budget& budget, std::uint64_t cost) const;

  bool negative_ = false;
  std::string_view whole_;     // the significant digits before the point,
  std::string_view fraction_;  // and after it
  bool negative_exponent_ = false;
  std::string_view exponent_;  // its digits
  std::int64_t shift_ = 0;     // added to the exponent, gives the power of ten
};

}  // namespace assay::json
