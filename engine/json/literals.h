// The number literals of a document that a double cannot stand for.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace assay::json {

struct Tape;

// A literal is hard if it has more than 15 digits or an exponent of more than two, and is no 64-bit integer.
bool is_hard_literal(std::string_view word);

// The text is not looked at until a literal is asked for, which for most documents is never.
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
