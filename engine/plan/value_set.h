// A fixed set of numbered JSON values: an `enum`, or the values that a tag can have.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "assay/value.h"
#include "json/equality.h"
#include "json/kind.h"
#include "json/number.h"
#include "plan/name_table.h"

namespace assay::plan {

class ValueSet {
 public:
  static constexpr std::uint32_t missing = 0;

  // Numbers the distinct values from 1.
  ValueSet(std::span<const Value> values, Arena& arena, json::Comparer& comparer, Budget& budget);

  // Indexed by number; the first is a placeholder for `missing`.
  std::span<const Value> values() const { return values_; }

  const NameTable<Name>& strings() const { return strings_; }
  template <bool padded = false>
  [[gnu::always_inline]] std::uint32_t find_string(std::string_view text) const {
    return strings_.number_of(strings_.find<padded>(text));
  }
  std::uint32_t find(const json::Number& number, Budget& budget) const {
    const bool is_small = number.form == json::Number::Form::int64 && number.bits < small_integers_.size();
    return is_small ? small_integers_[number.bits] : search(number, budget);
  }
  // A miss means nothing if an object in the value repeats a name.
  std::uint32_t find(const Value& value, json::Comparer& comparer, Budget& budget) const;
  std::uint32_t find_container(const Value& value, json::Comparer& comparer, Budget& budget) const {
    if (containers_.size() != 1) return search(value, comparer, budget);
    // A single comparison can stop at the first difference, where a hash reads everything.
    const std::uint32_t only = containers_[0].index;
    return comparer.equal(values_[only], value, budget) ? only : missing;
  }

 private:
  std::uint32_t search(const json::Number& number, Budget& budget) const;
  std::uint32_t search(const Value& container, json::Comparer& comparer, Budget& budget) const;

  struct Numbered {
    json::Number number;
    std::uint32_t index;
  };
  struct Hashed {
    std::uint64_t hash;
    std::uint32_t index;
  };

  NameTable<Name> strings_;
  std::span<const Numbered> numbers_;              // in order
  std::span<const std::uint32_t> small_integers_;  // by value; a shortcut into the above
  std::span<const Hashed> containers_;             // in order of hash
  std::array<std::uint32_t, 3> literals_{};        // null, false, true
  std::span<const Value> values_;
};

}  // namespace assay::plan
