// Equality of JSON values as JSON Schema defines it, and the search for equal items and repeated names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "assay/value.h"
#include "support/budget.h"

namespace assay::json {

// Holds the scratch memory that comparing needs. All of it takes time about linear in the size of the values.
class Comparer {
 public:
  // Neither value may hold an object with a repeated name.
  bool equal(Value a, Value b, Budget& budget);

  // The same for values that are equal.
  static std::uint64_t hash(Value value, Budget& budget);

  // The indices of the first item that equals an earlier one, and of that one: {earlier, later}.
  std::optional<std::pair<std::size_t, std::size_t>> find_equal_items(Value array, Budget& budget);

  // The second member with a name that this object has twice.
  std::optional<Member> find_repeated_name(Value object, Budget& budget);
  // The same for any object in the value, at any depth.
  std::optional<Member> find_repeated_name_within(Value value, Budget& budget);

 private:
  template <class View>
  friend class Comparison;
  struct Slot {
    std::uint32_t hash;
    std::uint32_t entry;  // from 1
  };
  std::vector<Slot> slots_;
  std::vector<const void*> entries_;
  std::vector<Member> members_;
};

}  // namespace assay::json
