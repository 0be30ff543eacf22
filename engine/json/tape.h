// Every value that the engine reads lies on a tape, laid out as simdjson's doc/tape.md says. simdjson writes
// the tape of a text, and assay/view.h that of any other library's value. No third file knows the layout.
//
//   {"a": [1.5], "b": true}
//
//   word   0     1       2      3       4   5     6     7      8   9     10
//   tag    r     {       "      [       d   1.5   ]     "      t   }     r
//   rest   ..    2, 10   -> a   1, 7              ..    -> b       ..    ..
//
// A word has its tag in the top byte. A container holds its size and the index past its end; a string, an
// offset into a buffer of (32-bit length, bytes), which is padded; a number is followed by its 64 bits.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "json/number.h"
#include "support/hash.h"

namespace assay::json {

// JSON types as finely as a parser tells them apart for free. `integer` is a number held in 64 bits and
// written without fraction or exponent; `real` is any other, 1.0 and 10^40 included.
enum class Kind : std::uint8_t { null, false_value, true_value, integer, real, string, array, object };
inline constexpr std::size_t kind_count = 8;

using Kinds = std::uint8_t;

constexpr Kinds bit(Kind kind) { return static_cast<Kinds>(1U << static_cast<unsigned>(kind)); }

inline constexpr Kinds all_kinds = 0xFF;
inline constexpr Kinds boolean_kinds = bit(Kind::false_value) | bit(Kind::true_value);
inline constexpr Kinds number_kinds = bit(Kind::integer) | bit(Kind::real);
inline constexpr Kinds container_kinds = bit(Kind::array) | bit(Kind::object);

inline constexpr std::uint64_t string_tag = std::uint64_t{'"'} << 56;

struct Tape {
  void point_at(const std::uint64_t* first_word, const std::uint8_t* string_buffer) {
    words = first_word;
    strings = reinterpret_cast<std::uintptr_t>(string_buffer) - string_tag;
  }

  const std::uint64_t* words = nullptr;
  std::uint64_t strings = 0;  // the buffer's address less a string's tag, so that adding the word is enough
  Literals* literals = nullptr;  // null if the text is not at hand
};

// A Value whose accessors are inline. Either converts to the other at no cost.
class TapeView {
 public:
  TapeView(const std::uint64_t* word, const Tape* tape) : word_(word), tape_(tape) {}
  // Not for `Value::of_string`, which lies on no tape.
  explicit TapeView(Value value)
      : word_(static_cast<const std::uint64_t*>(value.at_)),
        tape_(reinterpret_cast<const Tape*>(value.tape_)) {}
  operator Value() const {
    Value value;
    value.at_ = word_;
    value.tape_ = reinterpret_cast<std::uintptr_t>(tape_);
    return value;
  }
  static TapeView root(const Tape& tape) { return {tape.words + 1, &tape}; }

  Kind kind() const { return tables.kinds[tag()]; }
  Kinds kind_bit() const { return tables.kind_bits[tag()]; }

  std::string_view string() const {
    const auto* start = reinterpret_cast<const char*>(tape_->strings + *word_);
    return {start + sizeof(std::uint32_t), load<std::uint32_t>(start)};
  }

  Number number() const {
    if (tag() == 'l') return Number::of(static_cast<std::int64_t>(word_[1]));
    if (tag() == 'u') return Number::of(word_[1]);
    return Number::of(std::bit_cast<double>(word_[1]), tape_, index());
  }

  std::size_t size() const { return rough_size() < saturated_size ? rough_size() : count_children(); }
  // Too small for a container of over 16 million.
  std::size_t rough_size() const {
    return load<std::uint32_t>(reinterpret_cast<const char*>(word_) + 4) & saturated_size;
  }

  // The words that a container takes, its brackets included.
  std::size_t span() const { return static_cast<std::size_t>(past_container() - word_); }

  // The address that follows a container's last child.
  const void* items_end() const { return past_container() - 1; }

  class Items;
  class Members;
  Items items() const;
  Members members() const;

  // A document that the caller parsed may have left the cache. Asking for the start of its words and strings
  // together saves waiting for one after the other.
  [[gnu::always_inline]] void prefetch() const {
    constexpr std::size_t line = 64;
    for (std::size_t offset = 0; offset < 4 * line; offset += line) {
      __builtin_prefetch(reinterpret_cast<const char*>(tape_->strings + string_tag + offset));
      __builtin_prefetch(reinterpret_cast<const char*>(reinterpret_cast<std::uintptr_t>(word_) + offset));
    }
  }

  const void* address() const { return word_; }
  std::size_t index() const { return static_cast<std::size_t>(word_ - tape_->words); }
  TapeView at(const void* address) const { return {static_cast<const std::uint64_t*>(address), tape_}; }

  // Branches on the kind, so that the processor can run ahead without waiting for the word.
  const std::uint64_t* past_end() const { return past_end(kind_bit()); }
  const std::uint64_t* past_end(Kinds kind) const {
    if ((kind & (number_kinds | container_kinds)) == 0) [[likely]] {
      return word_ + 1;
    }
    if ((kind & number_kinds) != 0) return word_ + 2;
    return past_container();
  }

  // Calls `visit` with this value and all that are in it, names too, in the order of the text, while it
  // returns true.
  template <class Visit>
  bool all_within(Visit visit) const {
    for (const std::uint64_t *word = word_, *end = past_end(); word < end; ++word) {
      const Kinds kind = at(word).kind_bit();
      if (kind != 0 && !visit(at(word))) return false;
      if ((kind & number_kinds) != 0) ++word;
    }
    return true;
  }

  // simdjson 4 can be told to keep these as text, under a tag of their own that would be read as null.
  bool is_big_integer() const { return tag() == 'Z'; }

  static void set_number(std::uint64_t* words, std::size_t index, const Number& number) {
    const bool is_real = number.form == Number::Form::real;
    const std::uint64_t tag = is_real ? U'd' : number.form == Number::Form::int64 ? U'l' : U'u';
    words[index] = tag << 56;
    words[index + 1] = is_real ? std::bit_cast<std::uint64_t>(number.nearest) : number.bits;
  }

 private:
  static constexpr std::size_t saturated_size = 0xFFFFFF;
  // By tag. They share an address, and so a register.
  struct Tables {
    std::array<Kinds, 128> kind_bits;
    std::array<Kind, 128> kinds;
  };
  static constexpr Tables tables = [] {
    Tables made{};
    // Only a closing bracket has no kind, so that a tag from a later simdjson cannot end a loop early.
    made.kind_bits.fill(bit(Kind::null));
    made.kind_bits[']'] = made.kind_bits['}'] = 0;
    const auto add = [&](unsigned char tag, Kind kind) {
      made.kinds[tag] = kind;
      made.kind_bits[tag] = bit(kind);
    };
    add('n', Kind::null);
    add('f', Kind::false_value);
    add('t', Kind::true_value);
    add('l', Kind::integer);
    add('u', Kind::integer);
    add('d', Kind::real);
    add('"', Kind::string);
    add('[', Kind::array);
    add('{', Kind::object);
    return made;
  }();

  std::uint8_t tag() const { return reinterpret_cast<const std::uint8_t*>(word_)[7]; }
  const std::uint64_t* past_container() const { return tape_->words + static_cast<std::uint32_t>(*word_); }
  std::size_t count_children() const;

  const std::uint64_t* word_;
  const Tape* tape_;
};

// A cursor stops at the closing bracket. A caller that knows a kind which lies on the tape like the value's
// can tell `next`.
class TapeView::Items {
 public:
  explicit Items(TapeView container) : at_(container.word_ + 1, container.tape_) {}
  bool more() const { return at_.kind_bit() != 0; }
  void next() { next(at_.kind_bit()); }
  void next(Kinds like) { at_.word_ = at_.past_end(like); }
  // For an array, from a cursor that has reached its end.
  void next_after(Items inner) { at_.word_ = inner.at_.word_ + 1; }
  TapeView value() const { return at_; }
  TapeView take() {
    const TapeView taken = at_;
    next();
    return taken;
  }

 private:
  TapeView at_;
};

class TapeView::Members {
 public:
  explicit Members(TapeView object) : key_(object.word_ + 1, object.tape_) {}
  bool more() const { return key_.tag() == '"'; }
  void next() { next(value().kind_bit()); }
  void next(Kinds like) { key_.word_ = value().past_end(like); }
  TapeView key() const { return key_; }
  std::string_view name() const { return key_.string(); }
  TapeView value() const { return value_after(key_); }
  static TapeView value_after(TapeView key) { return {key.word_ + 1, key.tape_}; }
  static TapeView key_before(TapeView value) { return {value.word_ - 1, value.tape_}; }

 private:
  TapeView key_;
};

inline TapeView::Items TapeView::items() const { return Items(*this); }
inline TapeView::Members TapeView::members() const { return Members(*this); }

[[gnu::noinline, gnu::pure]] inline std::size_t TapeView::count_children() const {
  std::size_t count = 0;
  for (Items child = items(); child.more(); child.next()) ++count;
  return kind() == Kind::object ? count / 2 : count;
}

inline Kind kind_of(Value value) { return TapeView(value).kind(); }
inline Number number_of(Value value) { return TapeView(value).number(); }

inline bool has_true(Value object, std::string_view name) {
  const std::optional<Value> value = object.find(name);
  return value && value->type() == Type::boolean && value->boolean();
}

}  // namespace assay::json
