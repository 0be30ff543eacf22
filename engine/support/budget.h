// The limits on one compilation or validation: steps, the deadline and the stack.
//
// Work calls `spend`, which is a subtraction and a branch. Steps are handed out in small slices, and only the
// end of a slice looks at the clock and the stack. So a recursive function must spend on every call.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "assay/options.h"

namespace assay {

// Unwinds to the public entry point, which makes the document undecided or the schema unusable. Being an
// exception, it cannot be taken for a verdict by `not`, `if` or a union on the way.
class LimitReached : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  // "<what>; raise it with limits.<field>".
  LimitReached(std::string_view what, std::string_view field);

  std::string_view limit;  // that field of `Limits`, whose name must be a literal; empty if none would help
};

// Unwinds to `Budget::run`, which starts the work again on a larger stack. Nothing else catches it.
struct StackExhausted {};

class Budget {
 public:
  // Gives the size of a parsed value, which is costly to learn. It may stop once it has seen `enough` bytes.
  using Measure = std::uint64_t (*)(Value input, std::uint64_t enough);

  // The default limits, for work that belongs to no schema.
  explicit Budget(Measure measure = nullptr);
  // `limits` must outlive the budget.
  explicit Budget(const Limits& limits, std::uint64_t schema_bytes = 0) { serve(limits, schema_bytes); }

  // Turns to the documents of another schema, whose size widens the budget of every call.
  void serve(const Limits& limits, std::uint64_t schema_bytes) {
    limits_ = &limits;
    schema_bytes_ = schema_bytes;
  }

  const Limits& limits() const { return *limits_; }

  // Runs one call's work with a full budget. If `work` recurses too deeply for the caller's stack it is
  // unwound and run again, from its start, on a thread with `Limits::stack`.
  // An `unmeasured` input is measured only as far as the work so far needs it to be large.
  template <class Work>
  [[gnu::always_inline]] auto run(std::uint64_t input_bytes, Work work, const Value* unmeasured = nullptr) {
    start(input_bytes, unmeasured);
    try {
      return work();
    } catch (const StackExhausted&) {
      decltype(work()) result{};
      run_on_large_stack([&result, work] { result = work(); });
      return result;
    }
  }

  // A step is a few nanoseconds of work.
  void spend(std::uint64_t steps = 1) {
    slice_ -= static_cast<std::int64_t>(steps);
    if (slice_ < 0) [[unlikely]] {
      next_slice();
    }
  }

  // Spends nothing, and returns false, if the slice would end. It lets a hot function make no calls.
  bool try_spend(std::uint64_t steps) {
    const std::int64_t left = slice_ - static_cast<std::int64_t>(steps);
    if (left < 0) return false;
    slice_ = left;
    return true;
  }

  // For input that turns up during the work, such as a document that a reference reaches.
  void add_input(std::uint64_t bytes) { input_bytes_ += bytes; }

  // See `Input::written_in`.
  void set_written_bytes(std::uint64_t bytes) { written_bytes_ = bytes; }

  std::uint64_t spent() const { return granted_ - slice_; }

  // True once the work is out of proportion to the input, which is when memoising starts to pay.
  bool laborious() const { return laborious_; }

  // The most that is in proportion to the input. Validation takes far less than a step for each byte.
  std::uint64_t ordinary_steps() const { return 2'000 + 2 * input_bytes_; }

  // For work that can be done without. Gives nothing if it takes about `steps` or reaches any limit.
  template <class Work>
  std::optional<bool> attempt(std::uint64_t steps, Work work) {
    struct Restore {
      std::uint64_t& ceiling;
      std::uint64_t outer;
      ~Restore() { ceiling = outer; }
    } const restore{ceiling_, ceiling_};
    ceiling_ = std::min(ceiling_, spent() + steps);
    try {
      return work();
    } catch (const LimitReached&) {
      return std::nullopt;
    }
  }

 private:
  static constexpr std::int64_t slice_steps = 128;

  static std::uintptr_t stack_position() {
    return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  }

  void start(std::uint64_t input_bytes, const Value* unmeasured) {
    slice_ = granted_ = slice_steps;
    input_bytes_ = input_bytes;
    unmeasured_ = unmeasured;
    next_clock_ = 0;
    laborious_ = false;
    stack_top_ = stack_position();
  }
  void next_slice();
  void check_stack();
  void check_deadline();
  void check_steps();
  bool is_over() const;
  void run_on_large_stack(const std::function<void()>& work);

  std::int64_t slice_ = slice_steps;
  std::int64_t granted_ = slice_steps;
  const Limits* limits_;
  std::uint64_t schema_bytes_ = 0;
  std::uint64_t input_bytes_ = 0;
  std::uint64_t written_bytes_ = UINT64_MAX;
  const Value* unmeasured_ = nullptr;
  Measure measure_ = nullptr;
  bool laborious_ = false;
  std::uint64_t ceiling_ = UINT64_MAX;  // of an attempt
  // The clock starts at the end of the first slice, so that a small document never reads it.
  std::int64_t next_clock_ = 0;
  std::chrono::steady_clock::time_point start_time_;
  std::uintptr_t stack_top_ = 0;  // zero before the first `run`
  bool on_large_stack_ = false;
};

}  // namespace assay
