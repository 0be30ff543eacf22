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

class TapeView;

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
  // An open-addressed set of indices, for entries that are kept elsewhere.
  class Seen {
   public:
    void reset(std::size_t capacity);
    // The index of an earlier entry with this hash for which `same` holds; else adds `index`.
    template <class Same>
    std::optional<std::size_t> find_or_add(std::uint64_t hash, std::size_t index, Budget& budget, Same same);

   private:
    struct Slot {
      std::uint32_t hash;
      std::uint32_t entry;  // the index plus one; zero if free
    };
    std::vector<Slot> slots_;
    std::size_t mask_ = 0;
  };

  bool equal_objects(Value a, Value b, Budget& budget);
  template <class View>
  std::optional<std::pair<std::size_t, std::size_t>> equal_items(View array, Budget& budget);
  std::optional<Member> repeated_name(TapeView object, Budget& budget);
  std::optional<Member> repeated_name_within(TapeView container, Budget& budget);

  Seen seen_;
  std::vector<const void*> entries_;
  std::vector<Member> members_;
};

}  // namespace assay::json
