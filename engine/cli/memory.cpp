// Asks Linux for huge pages in each large allocation. A large document spends half of its time on page faults
// without them. Only a release build does this, because sanitizers bring allocation functions of their own.
#include <sys/mman.h>

#if defined(ASSAY_HUGE_PAGES) && defined(MADV_HUGEPAGE)
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

[[gnu::noinline]] void* operator new(std::size_t size) {
  constexpr std::size_t page = std::size_t{2} << 20;
  void* const memory = std::malloc(size == 0 ? 1 : size);
  if (memory == nullptr) throw std::bad_alloc();
  // The start keeps its small pages, since much of what is allocated is only reserved.
  if (size >= 4 * page) {
    const std::size_t start = 2 * page - reinterpret_cast<std::uintptr_t>(memory) % page;
    madvise(static_cast<char*>(memory) + start, size - start, MADV_HUGEPAGE);
  }
  return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
#endif
