// Quick proofs that a few strings differ, which spare most small containers a hash table.
#pragma once

#include <array>
#include <bit>
#include <string_view>

#include "json/kind.h"
#include "support/hash.h"

namespace assay::json {

// Strings that differ in length or at either end differ. False merely means "not shown".
template <bool padded>
class FewStrings {
 public:
  static constexpr std::size_t capacity = 12;

  bool add_distinct(std::string_view text) {
    const Ends ends = ends_of<padded>(text);
    const std::uint64_t mark = ends.first + std::rotl(std::uint64_t{ends.last}, 37) + text.size();
    for (std::size_t i = 0; i < count_; ++i) {
      if (marks_[i] == mark) return false;
    }
    marks_[count_++] = mark;
    return true;
  }

 private:
  std::array<std::uint64_t, capacity> marks_;
  std::size_t count_ = 0;
};

template <class View>
bool are_few_distinct_strings(View array) {
  FewStrings<View::strings_are_padded> strings;
  if (array.rough_size() > strings.capacity) return false;
  for (auto item = array.items(); item.more(); item.next()) {
    if (item.value().kind_bit() != bit(Kind::string) || !strings.add_distinct(item.value().string())) return false;
  }
  return true;
}

template <class View>
bool has_few_distinct_names(View object) {
  FewStrings<View::strings_are_padded> names;
  if (object.rough_size() > names.capacity) return false;
  for (auto member = object.members(); member.more(); member.next()) {
    if (!names.add_distinct(member.name())) return false;
  }
  return true;
}

}  // namespace assay::json
