// Quick proofs that a container's items or names differ, which spare most small ones a hash table.
//
// Each gets a mark that is cheap to make and the same for equal things. If no two marks are alike, no two
// things are. An answer of false merely means "not shown".
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "json/tape.h"
#include "support/hash.h"

namespace assay::json {

class FewMarks {
 public:
  static constexpr std::size_t capacity = 32;

  // Whether it is new. The filter spares most marks the search.
  bool add(std::uint64_t mark) {
    const std::uint64_t bit = std::uint64_t{1} << ((mark * 0x9E3779B97F4A7C15) >> 58);
    if ((filter_ & bit) != 0) {
      for (std::size_t i = 0; i < count_; ++i) {
        if (marks_[i] == mark) return false;
      }
    }
    filter_ |= bit;
    marks_[count_++] = mark;
    return true;
  }

 private:
  std::array<std::uint64_t, capacity> marks_;
  std::size_t count_ = 0;
  std::uint64_t filter_ = 0;
};

inline std::uint64_t mark_of_text(std::string_view text) {
  const Ends ends = ends_of<true>(text);
  return ends.head + std::rotl(ends.tail, 29);
}

// Of an array it reads the first few items, down to `levels`. Of an object it says only that it is one.
template <int levels = 2>
[[gnu::always_inline]] inline std::uint64_t shallow_mark(TapeView value) {
  const Kinds kind = value.kind_bit();
  if (kind == bit(Kind::string)) return mark_of_text(value.string());
  // Adding zero turns -0.0 into 0.0.
  if ((kind & number_kinds) != 0) return std::bit_cast<std::uint64_t>(value.number().nearest + 0.0);
  std::uint64_t mark = kind;
  if constexpr (levels > 0) {
    if (kind != bit(Kind::array)) return mark;
    int left = 4;
    for (auto item = value.items(); item.more() && left-- > 0; item.next())
      mark = mix(mark, shallow_mark<levels - 1>(item.value()));
  }
  return mark;
}

// Records tend to differ in one member, such as a name, so an object is marked by its member of one name:
// that which stands at `position` in the first object. It must not be repeated; a repeat anywhere else cannot
// make two alike.
class ItemMarker {
 public:
  explicit ItemMarker(std::size_t position = 0) : position_(position) {}

  [[gnu::always_inline]] std::optional<std::uint64_t> mark(TapeView item) {
    std::uint64_t result = shallow_mark(item);
    if (item.kind_bit() != bit(Kind::object)) return result;
    if (item.rough_size() > FewMarks::capacity) return std::nullopt;
    if (key_.data() == nullptr) {
      if (item.rough_size() == 0) return result;
      if (item.rough_size() <= position_) return std::nullopt;
      auto member = item.members();
      for (std::size_t skipped = 0; skipped < position_; ++skipped) member.next();
      key_ = member.name();
    }
    if (key_.size() > longest_key) return std::nullopt;
    bool found = false;
    for (auto member = item.members(); member.more(); member.next()) {
      if (!same_text<true>(member.name(), key_)) continue;
      if (found) return std::nullopt;
      found = true;
      result = ~shallow_mark(member.value());
    }
    return result;
  }

 private:
  static constexpr std::size_t longest_key = 64;  // since comparing it costs no steps
  std::size_t position_;
  std::string_view key_;
};

inline bool has_few_distinct_items(TapeView array, std::size_t position = 0) {
  if (array.rough_size() > FewMarks::capacity) return false;
  FewMarks marks;
  ItemMarker marker(position);
  for (auto item = array.items(); item.more(); item.next()) {
    const std::optional<std::uint64_t> mark = marker.mark(item.value());
    if (!mark || !marks.add(*mark)) return false;
  }
  return true;
}

inline bool has_few_distinct_names(TapeView object) {
  if (object.rough_size() > FewMarks::capacity) return false;
  FewMarks marks;
  for (auto member = object.members(); member.more(); member.next()) {
    if (!marks.add(mark_of_text(member.name()))) return false;
  }
  return true;
}

}  // namespace assay::json
