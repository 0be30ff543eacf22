// Equality of JSON values as JSON Schema defines it, and the search for things that occur twice: equal items
// in an array, and repeated names in an object, of which a reader may keep the first or the last.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "assay/json.h"
#include "json/tape.h"
#include "support/budget.h"

namespace assay::json {

// Thrown where a result could depend on which of two members with one name a reader keeps.
struct RepeatedName {};

// Which of the members that share a name to keep.
enum class Keep : std::uint8_t { all, first, last };

// Compact JSON with exact numbers.
std::string write(Value value, Keep keep);

// Holds the scratch memory that comparing needs. All of it takes time about linear in the size of the values.
class Comparer {
 public:
  // If `a` repeats no name in any object, a match shows that `b` does not either. A mismatch means nothing
  // where either does.
  bool equal(const Value& a, const Value& b, Budget& budget);

  // The same for values that are equal.
  static std::uint64_t hash(Value value, Budget& budget);

  // The indices of the first item that equals an earlier one, and of that one: {earlier, later}.
  std::optional<std::pair<std::size_t, std::size_t>> find_equal_items(Value array, Budget& budget);

  // A quick proof that no two items are equal, for any reader of repeated names. False merely means "not
  // shown".
  bool has_distinct_items(TapeView array, Budget& budget);

  // The second member with a name that this object has twice.
  std::optional<Member> find_repeated_name(Value object, Budget& budget);
  // The same for any object in the value, at any depth.
  std::optional<Member> find_repeated_name_within(Value value, Budget& budget);

 private:
  struct Entry {
    std::uint64_t hash;
    const void* address;
  };

  // The indices of the first of `count` entries that is the `same` as an earlier one, and of that one.
  // `next` gives each in turn.
  template <class Next, class Same>
  std::optional<std::pair<std::size_t, std::size_t>> first_repeat(std::size_t count, Budget& budget,
                                                                  Next next, Same same);

  bool equal_views(TapeView a, TapeView b, Budget& budget);
  bool equal_arrays(TapeView a, TapeView b, Budget& budget);
  bool equal_objects(TapeView a, TapeView b, Budget& budget);
  bool equal_when_sorted(Value a, Value b, Budget& budget);

  std::vector<std::uint32_t> slots_;
  std::vector<Entry> entries_;
  std::vector<Member> members_;
};

}  // namespace assay::json
