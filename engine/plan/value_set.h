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
  static constexpr std::uint32_t missing = NameTable::missing;

  // Numbers the distinct values from 1.
  ValueSet(std::span<const Value> values, Arena& arena, json::Comparer& comparer, Budget& budget);

  // Indexed by number; the first is a placeholder for `missing`.
  std::span<const Value> values() const { return values_; }

  const NameTable& strings() const { return strings_; }
  std::uint32_t find(const json::Number& number) const;
  // No object in the value may repeat a name.
  std::uint32_t find(Value value, json::Comparer& comparer, Budget& budget) const;

 private:
  struct Numbered {
    json::Number number;
    std::uint32_t index;
  };
  struct Hashed {
    std::uint64_t hash;
    std::uint32_t index;
  };

  NameTable strings_;
  std::span<const Numbered> numbers_;        // in order
  std::span<const Hashed> containers_;       // in order of hash
  std::array<std::uint32_t, 3> literals_{};  // null, false, true
  std::span<const Value> values_;
};

}  // namespace assay::plan
