// What the library needs that differs between systems, processors and standard libraries. The rest of it is
// C++20 with the extensions that GCC and clang share. The programs' own needs are in kit/platform.h.
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>
#include <system_error>

namespace assay {

static_assert(sizeof(void*) == 8 && std::endian::native == std::endian::little,
              "assay needs a 64-bit, little-endian processor");

// Waits for the work, and rethrows what it throws. Returns the system's error if no thread could be started.
[[nodiscard]] std::error_code run_on_thread(std::size_t stack_bytes, const std::function<void()>& work);

// Hold this around calls that make another library, such as ICU, load or build something under locks of its
// own. A fork waits for it, so that the child inherits none of them locked.
std::mutex& fork_mutex();

// The double nearest to the decimal number that starts the text, in any locale. It may be zero or infinite.
double nearest_double(std::string_view text);

// Operators work on all 16 bytes at once. A comparison gives -1 where it holds and 0 elsewhere.
using SixteenBytes = signed char __attribute__((vector_size(16)));
using TwoWords = std::uint64_t __attribute__((vector_size(16)));

// Bit i says whether the comparison held for byte i.
inline std::uint64_t bits_of(SixteenBytes comparison) {
#ifdef __SSE2__
  return static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(comparison)));
#else
  // Each byte keeps a bit of its own, and the product adds the eight bytes up in the highest one.
  const auto gather = [](std::uint64_t half) {
    return (half & 0x8040201008040201) * 0x0101010101010101 >> 56;
  };
  const auto halves = std::bit_cast<TwoWords>(comparison);
  return gather(halves[0]) | gather(halves[1]) << 8;
#endif
}

}  // namespace assay
