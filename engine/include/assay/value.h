// A read-only view of a JSON value, whichever parser made it. Custom keywords receive these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace assay::json {
class TapeView;
}

#pragma GCC visibility push(default)
namespace assay {

enum class Type : std::uint8_t { null, boolean, number, string, array, object };

std::string_view to_string(Type type);

struct Member;

// Cheap to copy, and valid as long as the document is. Each accessor needs a value of its type.
class Value {
 public:
  template <class Element>
  class Range;

  Value() = default;  // null
  // Refers to the text.
  static Value of_string(std::string_view text);

  Type type() const;
  bool boolean() const;
  std::string_view string() const;
  double number() const;  // the nearest double; `to_json` gives the exact digits

  std::size_t size() const;  // of an array or an object
  Range<Value> items() const;
  Range<Member> members() const;
  std::optional<Value> find(std::string_view name) const;  // empty too if this is no object

  // Compact JSON. Past `max_bytes` the text is cut at a character and ends with "...".
  std::string to_json(std::size_t max_bytes = SIZE_MAX) const;

  // Differs between any two values of one document.
  const void* address() const { return at_; }

 private:
  friend class json::TapeView;
  static constexpr std::uint64_t null_word = std::uint64_t{'n'} << 56;

  // For a range, `at_` is a cursor.
  void read(Value& item) const { item = *this; }
  void read(Member& member) const;
  void skip(const Value& item);
  void skip(const Member& member);

  bool is_bare_string() const { return tape_ % 2 != 0; }

  const void* at_ = &null_word;
  std::uintptr_t tape_ = 0;  // the document's address; for `of_string`, twice the length plus one
};

struct Member {
  std::string_view name;
  Value value;
};

// The items or the members that are left, for a `for` loop. It is its own iterator.
template <class Element>
class Value::Range {
 public:
  using Iterator = Range;

  Range(Value cursor, const void* end) : cursor_(cursor), end_(end) { load(); }
  Iterator begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }

  const Element& operator*() const { return element_; }
  void operator++() {
    cursor_.skip(element_);
    load();
  }
  bool operator==(std::nullptr_t) const { return cursor_.at_ == end_; }
  bool operator!=(std::nullptr_t) const { return cursor_.at_ != end_; }

 private:
  void load() {
    if (cursor_.at_ != end_) cursor_.read(element_);
  }
  Value cursor_;
  const void* end_;
  Element element_;
};

}  // namespace assay
#pragma GCC visibility pop
