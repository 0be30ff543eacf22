#include "support/budget.h"

#include <algorithm>

#include <fmt/format.h>

#include "support/platform.h"

namespace assay {
namespace {

constexpr Limits default_limits;

// What a call may use of its caller's stack, and what one slice may add before anyone looks.
constexpr std::size_t caller_stack = std::size_t{128} << 10;
constexpr std::size_t stack_margin = std::size_t{1} << 20;

constexpr std::int64_t steps_between_clock_reads = 2048;
constexpr std::uint64_t free_bytes = 10'000;
// By default this leaves four steps for a byte that nobody wrote, which ordinary work does not need.
constexpr std::uint64_t expanded_bytes_per_byte = 256;

}  // namespace

LimitReached::LimitReached(std::string_view what, std::string_view field)
    : std::runtime_error(fmt::format("{}; raise it with limits.{}", what, field)), limit(field) {}

Budget::Budget(Measure measure) : limits_(&default_limits), measure_(measure) {}

void Budget::next_slice() {
  granted_ += slice_steps - slice_;
  slice_ = slice_steps;
  check_stack();
  check_deadline();
  check_steps();
}

void Budget::check_stack() {
  const std::uintptr_t here = stack_position();
  if (here >= stack_top_) return;
  const std::size_t used = stack_top_ - here;
  if (!on_large_stack_) {
    if (used > caller_stack) throw StackExhausted{};
  } else if (used > limits_->stack) {
    throw LimitReached(fmt::format("the work needs more than the limit of {} bytes of stack", limits_->stack),
                       "stack");
  }
}

void Budget::check_deadline() {
  if (limits_->deadline.count() <= 0 || granted_ < next_clock_) return;
  const auto now = std::chrono::steady_clock::now();
  if (next_clock_ == 0) start_time_ = now;
  next_clock_ = granted_ + steps_between_clock_reads;
  if (std::chrono::duration_cast<std::chrono::milliseconds>(now - start_time_) >= limits_->deadline) {
    throw LimitReached(fmt::format("out of time: the deadline is {} ms", limits_->deadline.count()),
                       "deadline");
  }
}

// Bytes that nobody wrote, such as those that a YAML alias repeats, count for far less.
bool Budget::is_over() const {
  const std::uint64_t all = schema_bytes_ + input_bytes_;
  const std::uint64_t written = std::min(all, written_bytes_);
  const std::uint64_t bytes = written + (all - written) / expanded_bytes_per_byte + free_bytes;
  std::uint64_t allowed = 0;
  return !__builtin_mul_overflow(limits_->work, bytes, &allowed) && spent() > allowed;
}

void Budget::check_steps() {
  if (unmeasured_ != nullptr && (spent() > ordinary_steps() || is_over())) {
    const std::uint64_t enough = spent();
    input_bytes_ = measure_(*unmeasured_, enough);
    if (input_bytes_ < enough) unmeasured_ = nullptr;
  }
  laborious_ = laborious_ || spent() > ordinary_steps();
  if (is_over() || spent() > ceiling_) {
    throw LimitReached(
        fmt::format("the work passed its limit of {} steps for each byte of input", limits_->work), "work");
  }
}

void Budget::run_on_large_stack(const std::function<void()>& work) {
  struct Leave {
    bool& on_large_stack;
    ~Leave() { on_large_stack = false; }
  } const leave{on_large_stack_};
  on_large_stack_ = true;
  const std::size_t bytes = std::min(limits_->stack, SIZE_MAX - stack_margin) + stack_margin;
  const std::error_code error = run_on_thread(bytes, [&] {
    stack_top_ = stack_position();
    work();
  });
  if (!error) return;
  throw LimitReached(fmt::format(
      "the work nests deeply and the system gave no thread with a stack of {} bytes; lower limits.stack",
      bytes));
}

}  // namespace assay
