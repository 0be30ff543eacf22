#include "kit/platform.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#endif

#include <cerrno>
#include <climits>
#include <cstdint>
#include <system_error>

namespace assay::kit {

#ifdef __APPLE__

std::array<int, 2> open_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return ends;
}

char** environment_variables() { return *_NSGetEnviron(); }

std::filesystem::path running_program() {
  std::array<char, PATH_MAX> path{};
  std::uint32_t size = path.size();
  if (_NSGetExecutablePath(path.data(), &size) != 0) return {};
  std::error_code unknown;
  return std::filesystem::canonical(path.data(), unknown);
}

#else

std::array<int, 2> open_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  return ends;
}

char** environment_variables() { return environ; }

std::filesystem::path running_program() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown);
}

#endif

void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20;
  // The start keeps its small pages, since much of what is allocated is only reserved.
  const std::size_t start = 2 * page - reinterpret_cast<std::uintptr_t>(memory) % page;
  if (size > start) madvise(static_cast<char*>(memory) + start, size - start, MADV_HUGEPAGE);
#endif
}

}  // namespace assay::kit
