// Asks for huge pages in each large allocation. A large document spends half of its time on page faults
// without them. Only a release build does this, because sanitizers bring allocation functions of their own.
#ifdef ASSAY_HUGE_PAGES
#include <cstddef>
#include <cstdlib>
#include <new>

#include "kit/platform.h"

[[gnu::noinline]] void* operator new(std::size_t size) {
  constexpr std::size_t large = std::size_t{8} << 20;
  void* const memory = std::malloc(size == 0 ? 1 : size);
  if (memory == nullptr) throw std::bad_alloc();
  if (size >= large) assay::kit::ask_for_huge_pages(memory, size);
  return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
#endif
