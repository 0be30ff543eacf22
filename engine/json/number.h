// Exact numbers: a number means the digits that were written.
//
// Rounding to a double keeps order, so two numbers whose doubles differ compare as their doubles do. Only a
// tie needs the digits. A literal of up to 15 digits and a modest exponent is its double's shortest decimal
// form. Any other is called hard, and is fetched from the text by `Literals`, at the end of this file.
#pragma once

#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "assay/value.h"
#include "support/budget.h"
#include "support/hash.h"

namespace assay::json {

struct Tape;

struct Number {
  enum class Form : std::uint8_t { int64, uint64, real };  // uint64 only above the range of int64

  static Number of(std::int64_t value) {
    return {Form::int64, static_cast<std::uint64_t>(value), static_cast<double>(value)};
  }
  static Number of(std::uint64_t value) {
    return {value > INT64_MAX ? Form::uint64 : Form::int64, value, static_cast<double>(value)};
  }
  static Number of(double value, const Tape* tape = nullptr, std::uint64_t index = 0) {
    return {Form::real, index, value, tape};
  }

  std::int64_t int64() const { return static_cast<std::int64_t>(bits); }

  Form form = Form::int64;
  std::uint64_t bits = 0;      // the integer; for a real, its index on the tape
  double nearest = 0;          // infinite if the number is beyond a double's range
  const Tape* tape = nullptr;  // where a real's literal can be found
};

// The number that a JSON literal spells. A real of many digits also needs its entry in `Literals`.
Number read_number(std::string_view literal);

// Reading a long literal costs steps.
std::strong_ordering compare_digits(const Number& a, const Number& b, Budget* budget = nullptr);

inline std::strong_ordering compare(const Number& a, const Number& b, Budget* budget = nullptr) {
  if (a.nearest < b.nearest) return std::strong_ordering::less;
  if (a.nearest > b.nearest) return std::strong_ordering::greater;
  if (a.form == Number::Form::int64 && b.form == Number::Form::int64) return a.int64() <=> b.int64();
  return compare_digits(a, b, budget);
}

// What `type: integer` asks of a real.
enum class Integers : std::uint8_t {
  not_required,
  by_value,     // 1.0 and 1e2 are integers
  by_spelling,  // no fraction or exponent may be written, as in drafts 3 and 4
};

bool is_integer(const Number& number, Integers rule = Integers::by_value, Budget* budget = nullptr);

// The value of `multipleOf`, which must be above zero.
class Divisor {
 public:
  explicit Divisor(const Number& value);
  bool divides(const Number& number, Budget& budget) const;
  bool surely_divides_one() const;
  const Number& value() const { return value_; }

 private:
  Number value_;
  // Where it has few digits, the value is `units_` / `scale_`, a power of ten. Otherwise `units_` is zero.
  std::int64_t units_ = 0;
  double scale_ = 1;
};

inline bool is_multiple_of(const Number& number, const Number& divisor, Budget& budget) {
  return Divisor(divisor).divides(number, budget);
}

// A non-negative integer as a count, capped at the largest one.
std::uint64_t to_count(const Number& number);

// Adding zero turns -0.0 into 0.0.
inline std::uint64_t hash_double(double value) { return mix(std::bit_cast<std::uint64_t>(value + 0.0), 0); }

std::uint64_t hash_any(const Number& number, Budget& budget);

// The same for numbers that are equal. A 32-bit integer is its double, and hashes as that.
inline std::uint64_t hash(const Number& number, Budget& budget) {
  const bool is_small =
      number.form == Number::Form::int64 && number.int64() == static_cast<std::int32_t>(number.bits);
  return is_small ? hash_double(number.nearest) : hash_any(number, budget);
}

// A JSON literal with the exact value.
std::string to_string(const Number& number);

// A literal is hard if it has more than 15 digits or an exponent of more than two, and is no 64-bit integer.
bool is_hard_literal(std::string_view word);

// The hard literals of a document. Its text is not looked at until a literal is asked for, which for most
// documents is never.
class Literals {
 public:
  struct Entry {
    std::size_t index;  // on the tape
    std::string_view literal;
  };

  void reset(std::string_view text, const Tape& tape) {
    text_ = text;
    tape_ = &tape;
    collected_ = has_short_mantissas_ = false;
  }

  // For a tape that was not made from a text. The indices must rise, and the literal must outlive the tape.
  void add(std::size_t index, std::string_view literal) {
    settle();
    entries_.push_back({index, literal});
  }

  // Empty if the number at this index is not hard. It may also be if the double is exact all the same.
  std::string_view find(std::size_t index, double nearest) {
    return collected_ && entries_.empty() ? std::string_view() : search(index, nearest);
  }

  // Does now what `find` would do when first called. After it, `find` is safe on any thread.
  void settle();

  // Reads every literal, without first checking whether any can be hard.
  const std::vector<Entry>& collect();

 private:
  std::string_view search(std::size_t index, double nearest);

  std::string_view text_;
  const Tape* tape_ = nullptr;
  bool collected_ = false;
  bool has_short_mantissas_ = false;  // known before the exponents are looked at
  std::vector<Entry> entries_;
};

}  // namespace assay::json
