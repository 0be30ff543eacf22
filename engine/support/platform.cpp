#include "support/platform.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cstdlib>
#include <future>
#include <new>

#include <fmt/format.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace assay {
namespace {

constinit std::mutex held_by_fork;
[[maybe_unused]] const int fork_handlers =
    pthread_atfork([] { held_by_fork.lock(); }, [] { held_by_fork.unlock(); }, [] { held_by_fork.unlock(); });

}  // namespace

std::error_code run_on_thread(std::size_t stack_bytes, const std::function<void()>& work) {
  using Task = std::packaged_task<void()>;
  Task task(std::cref(work));
  const auto run_task = [](void* argument) -> void* {
    (*static_cast<Task*>(argument))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread{};
  pthread_attr_init(&attributes);
  // macOS takes only whole pages.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t rounded_up = std::min(stack_bytes, SIZE_MAX - page) + page - 1;
  int error = pthread_attr_setstacksize(&attributes, rounded_up / page * page);
  if (error == 0) error = pthread_create(&thread, &attributes, run_task, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) return {error, std::generic_category()};
  pthread_join(thread, nullptr);
  task.get_future().get();
  return {};
}

std::mutex& fork_mutex() { return held_by_fork; }

double nearest_double(std::string_view text) {
// libc++ lacks this, which is much faster but gives nothing for a number out of range.
#ifdef __cpp_lib_to_chars
  if (double value = 0; std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc())
    return value;
#endif
  fmt::memory_buffer terminated;  // on the stack, unless the number is very long
  terminated.append(text);
  terminated.push_back('\0');
  locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  if (plain == nullptr) throw std::bad_alloc();
  const double value = strtod_l(terminated.data(), nullptr, plain);
  freelocale(plain);
  return value;
}

}  // namespace assay
